"""A link for a library that has none, as on Windows. Blender's Python has no websocket, so this is one (RFC 6455)."""

import base64
import ctypes
import hashlib
import http.client
import os
import queue
import select
import socket
import ssl
import struct
import threading
import time
import urllib.parse
from typing import NamedTuple, Union

import numpy as np

from . import native

CONTINUATION, BINARY, CLOSE, PING, PONG = 0, 2, 8, 9, 10
MESSAGE_MAX_BYTES = 128 << 20
WAITING_MESSAGES_MAX = 64
SILENT_S = 20  # the replica asks for a pulse every second
APPLY_S = 0.004
DAEMON_PORT = 7420
REFUSALS = {401: "it needs a token that it knows", 403: "it turns this client away; the token may be for another level"}


class Address(NamedTuple):
    """The last two may be empty."""
    server: str
    level: str
    token: str
    ca_file: str


class Refusal(Exception):
    """Trying again would not help."""


def frame(opcode: int, payload: bytes) -> bytes:
    size, mask = len(payload), os.urandom(4)
    length = (bytes([128 + size]) if size < 126 else struct.pack(">BH", 254, size) if size < 65536
              else struct.pack(">BQ", 255, size))
    masked = np.frombuffer(payload, np.uint8) ^ np.frombuffer(mask * (size // 4 + 1), np.uint8, size)
    return bytes([128 + opcode]) + length + mask + masked.tobytes()


class Connection(threading.Thread):
    """One attempt. `inbox` gets the messages, and last of all the exception that ended it."""

    def __init__(self, address: Address, delay_s: float) -> None:
        super().__init__(daemon=True)
        self.address, self.delay_s = address, delay_s
        self.inbox: queue.SimpleQueue[Union[bytes, Exception]] = queue.SimpleQueue()
        self.outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.closing = threading.Event()
        self.unread, self.unsent, self.message = bytearray(), bytearray(), bytearray()
        self.start()

    def run(self) -> None:
        try:
            if not self.closing.wait(self.delay_s):
                with self.dial() as stream:
                    self.upgrade(stream)
                    self.serve(stream)
        except (OSError, ValueError, http.client.HTTPException, Refusal) as cause:
            self.inbox.put(cause)

    def dial(self) -> socket.socket:
        server = self.address.server
        self.url = urllib.parse.urlsplit(server if "://" in server else "//" + server)
        if not self.url.hostname or self.url.scheme not in ("", "http", "https", "ws", "wss"):
            raise Refusal("it is not of the form http://HOST:PORT")
        secure = self.url.scheme in ("https", "wss")
        port = self.url.port or (443 if secure else 80 if self.url.scheme else DAEMON_PORT)
        stream = socket.create_connection((self.url.hostname, port), SILENT_S)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if not secure:
            return stream
        authorities = ssl.create_default_context(cafile=self.address.ca_file or None)
        return authorities.wrap_socket(stream, server_hostname=self.url.hostname)

    def upgrade(self, stream: socket.socket) -> None:
        key = base64.b64encode(os.urandom(16))
        request = http.client.HTTPConnection(self.url.netloc)
        request.sock = stream
        request.request("GET", f"/v1/levels/{urllib.parse.quote(self.address.level, safe='')}/live", headers={
            "Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": key.decode(), "Sec-WebSocket-Protocol": "sward",
            **({"Authorization": f"Bearer {self.address.token}"} if self.address.token else {})})

        # Unbuffered, since messages may follow at once.
        with stream.makefile("rb", buffering=0) as answer:
            status = int(answer.readline(1024)[9:12] or 0)
            headers = http.client.parse_headers(answer)  # type: ignore[arg-type]
        if status in REFUSALS:
            raise Refusal(REFUSALS[status])
        proof = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
        if status != 101 or headers["Sec-WebSocket-Accept"] != proof.decode():
            raise OSError(f"it answered HTTP {status}, and not with a websocket")

    def serve(self, stream: socket.socket) -> None:
        stream.setblocking(False)
        heard_s = time.monotonic()
        while not self.closing.is_set():
            while not self.outbox.empty():
                self.unsent += frame(BINARY, self.outbox.get())
            if self.inbox.qsize() > WAITING_MESSAGES_MAX:
                self.closing.wait(0.01)
                heard_s = time.monotonic()
            elif self.exchange(stream):
                heard_s = time.monotonic()
            elif time.monotonic() - heard_s > SILENT_S:
                raise OSError("it has fallen silent")

    def exchange(self, stream: socket.socket) -> bool:
        """Returns whether the daemon showed life, by sending or by taking more of a long message."""
        _, writable, _ = select.select([stream], [stream] if self.unsent else [], [], 0.01)
        try:
            if writable:
                del self.unsent[:stream.send(self.unsent[:1 << 16])]
            arrived = stream.recv(1 << 20)
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return bool(writable and self.unsent)
        if not arrived:
            raise OSError("it closed the connection")
        self.unread += arrived
        while self.take_frame():
            pass
        return True

    def take_frame(self) -> bool:
        if len(self.unread) < 2:
            return False
        start = {126: 4, 127: 10}.get(self.unread[1], 2)
        size = int.from_bytes(self.unread[2:start], "big") if start > 2 else self.unread[1]
        if len(self.message) + size > MESSAGE_MAX_BYTES:
            raise Refusal("it sent a message that is too large")
        if len(self.unread) < start + size:
            return False
        (is_final, opcode), payload = divmod(self.unread[0], 128), bytes(self.unread[start:start + size])
        del self.unread[:start + size]
        if opcode == CLOSE:
            raise OSError("it closed the connection")
        if opcode == PING:
            self.unsent += frame(PONG, payload)
        if opcode in (BINARY, CONTINUATION):
            self.message += payload
            if is_final:
                self.inbox.put(bytes(self.message))
                self.message.clear()
        return True


class Link:
    """As sward/link.h: once it has been online, it connects again by itself."""

    def __init__(self, library: native.Library, replica: ctypes.c_void_p, address: Address) -> None:
        self.library, self.replica, self.address = library, replica, address
        self.was_online = False
        self.connection = Connection(address, 0)

    def send_outgoing(self) -> None:
        size = ctypes.c_size_t()
        while outgoing := self.library.replica_take_outgoing(self.replica, size):
            self.connection.outbox.put(ctypes.string_at(outgoing, size.value))

    def poll(self, timeout_ms: int) -> None:
        self.send_outgoing()
        try:
            self.take(self.connection.inbox.get(timeout=timeout_ms / 1000))
            deadline_s = time.monotonic() + APPLY_S
            while time.monotonic() < deadline_s:
                self.take(self.connection.inbox.get_nowait())
        except queue.Empty:
            pass
        self.send_outgoing()

    def take(self, arrived: Union[bytes, Exception]) -> None:
        if isinstance(arrived, Exception):
            passing = not isinstance(arrived, (Refusal, ssl.SSLCertVerificationError))
            self.recover(f"cannot connect to {self.address.server}: {arrived}", passing)
            return
        try:
            self.library.replica_receive(self.replica, arrived, len(arrived))
            self.was_online = True
            self.connection.delay_s = 0
        except native.SwardError as cause:
            self.recover(str(cause), cause.may_pass)

    def recover(self, why: str, may_pass: bool) -> None:
        self.close()
        if not (self.was_online and may_pass):
            raise native.SwardError(why)
        self.library.replica_disconnected(self.replica, native.Error(native.Status.NETWORK, why[:120].encode()))
        self.connection = Connection(self.address, min(2 * self.connection.delay_s + 0.05, 2))

    def close(self) -> None:
        self.connection.closing.set()
