"""A client written from docs/protocol.md alone, so that it can also say what no real one would."""

import os
import struct

import websocket

from harness import PATIENCE

HELLO, VIEW, EDIT, RESEND, COMMAND, UPLOAD, HOLDINGS, PRESENCE = range(1, 9)
WELCOME, INPUTS, PATCH, DROP, SYNCED, APPLIED, DURABLE, REFUSED, ERROR, REPLY = range(32, 42)
COLLEAGUES, LOCKS, PROGRESS = range(42, 45)


def framed(kind, body):
    """Messages and steps are framed alike."""
    return struct.pack("<BI", kind, len(body)) + body


def hello(version=1, name=b"tester", identity=None, attempt=0):
    return framed(HELLO, struct.pack("<HI16sI", version, 0, identity or os.urandom(16), attempt) + name)


def view(x=0.0, z=0.0, blades=1e9, ground=1e9):
    return framed(VIEW, struct.pack("<I5dB", 1, x, z, blades, ground, 1e9, 0))


def edit(batch, steps):
    return framed(EDIT, struct.pack("<Q", batch) + steps)


def command(batch, name, arguments):
    return framed(COMMAND, struct.pack("<QB", batch, len(name)) + name + arguments)


def upload(batch, left, piece):
    return framed(UPLOAD, struct.pack("<2Q", batch, left) + piece)


def dab(surface, x, z, channel=0, tool=0, value=0, flags=0, radius=2048, ends=1, points=1):
    brush = struct.pack("<4BI2H", channel, tool, value, flags, radius, 65535, 32768)
    point = struct.pack("<3iH", x * 1024, 0, z * 1024, 65535)
    return framed(1, struct.pack("<IQ", surface, 77) + brush + bytes([ends]) + point * points)


def texels(surface, channel, x, z, row, kind=0, width=None):
    end = x + (len(row) if width is None else width)
    return framed(2, struct.pack("<I2B4H", surface, channel, kind, x, z, end, z + 1) + row)


class Client:
    def __init__(self, daemon, level="a", greet=True, **options):
        self.socket = websocket.create_connection(f"ws://127.0.0.1:{daemon.port}/v1/levels/{level}/live",
                                                  timeout=PATIENCE, http_no_proxy=["127.0.0.1"], **options)
        self.unread = b""
        self.batch = 0
        if greet:
            self.send(hello())
            self.wait_for(WELCOME)

    def send(self, message):
        self.socket.send_binary(message)

    def edit(self, steps):
        self.batch += 1
        self.send(edit(self.batch, steps))

    def receive(self):
        self.unread = self.unread or self.socket.recv()
        kind, length = struct.unpack_from("<BI", self.unread)
        body, self.unread = self.unread[5:5 + length], self.unread[5 + length:]
        return kind, body

    def wait_for(self, *kinds):
        while True:
            kind, body = self.receive()
            if kind in kinds:
                return body
            assert kind not in (ERROR, REFUSED), body

    def close(self):
        self.socket.shutdown()
