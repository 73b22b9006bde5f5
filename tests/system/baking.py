"""What the tests of bakes share: a small level with some of everything, and a server that misbehaves."""

import functools
import http.client
import http.server
import json
import shutil
import threading

import numpy as np
import pytest

from harness import Daemon, PATIENCE

STATES = {"valid": 0, "missing-bake": 10, "stale": 11, "corrupt": 12, "unsupported-format": 13,
          "missing-payload": 14, "terrain-mismatch": 15, "settings-mismatch": 16, "gpu-stride-mismatch": 17}


def plant_valley(daemon):
    """Level "a", not followed: hills "g" of one species in 64 chunks, and a yard "y" of several in 4."""
    heights = np.random.default_rng(1).integers(0, 65536, (65, 65), np.uint16)
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --size 128,128 --height-range 0,2 --map-size 256,256 density=4 follow=off",
                 "--heights", daemon.file("hills.r16", heights.tobytes()))
    daemon.sward("terrain add a/y --flat --size 32,32 --origin 200,0,0 --map-size 64,64 density=4 follow=off")
    daemon.sward("species add a poppy form=flower")
    daemon.sward("preset add a poppies meadow-grass=3 poppy=1")
    daemon.sward("paint a/y --preset poppies --radius 9 216,16")
    daemon.sward("paint a/g --channel dryness --value 0.8 --radius 12 20,20 100,90")
    daemon.sward("volume add a --shape sphere --at 64,0,64 --size 20,20,20 --density 0.2")


@functools.cache
def valley_data(folder):
    folder.mkdir()
    daemon = Daemon(folder).start()
    try:
        plant_valley(daemon)
    finally:
        daemon.stop()
    return daemon.data


@pytest.fixture
def valley(tmp_path, tmp_path_factory):
    """A daemon on its own copy of that level, which is planted only once."""
    daemon = Daemon(tmp_path)
    shutil.copytree(valley_data(tmp_path_factory.getbasetemp() / "valley"), daemon.data)
    yield daemon.start()
    if daemon.process:
        daemon.stop()


@pytest.fixture
def fetched(valley):
    """The same, baked, and fetched into "out"."""
    valley.baked = valley.sward("bake a")
    valley.sward("fetch a out")
    return valley


def dab(daemon, x=40, z=100):
    daemon.sward(f"paint a/g --channel height --value 1.7 --radius 3 {x},{z}")


def verdict(daemon, folder="out", *flags):
    """The JSON of `sward validate`, whose exit code must be that of its state."""
    done = daemon.run("validate", folder, *flags, "--json")
    reply = json.loads(done.stdout)
    assert done.returncode == STATES[reply["state"]] and reply["message"], done.stderr
    return reply


def state(daemon, folder="out", *flags):
    return verdict(daemon, folder, *flags)["state"]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flip(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 0x10
    path.write_bytes(data)


class Relay(http.server.ThreadingHTTPServer):
    """Passes GETs on to a daemon. `tamper(path, body)` may change an answer; one that it shortens then stalls."""

    def __init__(self, daemon, tamper=lambda path, body: body, ranges=True, tls=None):
        relay = self
        self.stalled, self.released = threading.Event(), threading.Event()

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                upstream = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE)
                asked = {"Range": self.headers["Range"]} if ranges and self.headers["Range"] else {}
                upstream.request("GET", self.path, headers=asked)
                answer = upstream.getresponse()
                whole = answer.read()
                upstream.close()
                self.send_response(answer.status)
                self.send_header("Content-Length", len(whole))
                if answer.status == 206:
                    self.send_header("Content-Range", answer.headers["Content-Range"])
                self.end_headers()
                body = tamper(self.path, whole)
                self.wfile.write(body)
                if len(body) < len(whole):
                    relay.stalled.set()
                    relay.released.wait(PATIENCE)
                    self.close_connection = True

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def handle_error(self, *_):
        """Clients hang up on it, by design."""

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
