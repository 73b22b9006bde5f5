"""Real daemons, and the real command line, for the system tests."""

import http.client
import json
import os
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

BIN = Path(os.environ.get("SWARD_BIN", Path(__file__).parents[2] / "build/bin")).resolve()
PATIENCE = 60


def read_line(stream):
    """From an unbuffered pipe."""
    assert select.select([stream], [], [], PATIENCE)[0], "no output came"
    return stream.readline().decode()


class Daemon:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.process = None

    def start(self, *flags, programs=BIN, **options):
        with open(self.folder / "daemon.log", "ab") as log:
            command = [programs / "swardd", "--data", self.data, "--listen", "127.0.0.1:0", *map(str, flags)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, bufsize=0, **options)
        ready = read_line(self.process.stdout)
        assert ready.startswith(("listening on http://127.0.0.1:", "listening on https://127.0.0.1:")), self.log()
        self.url = ready.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        return self

    def end(self, how):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        self.process.stdout.close()
        self.process = None
        return status

    def stop(self):
        """A sanitizer's finding or a leak fails the test here."""
        assert self.end(signal.SIGTERM) == 0, self.log()
        assert "the loop was not empty" not in self.log()

    def restart(self, *flags, **options):
        self.stop()
        return self.start(*flags, **options)

    def crash(self, *flags):
        """Kills it, and starts the next on the same port."""
        self.end(signal.SIGKILL)
        return self.start("--listen", f"127.0.0.1:{self.port}", *flags)

    def log(self):
        return (self.folder / "daemon.log").read_text()

    def command(self, *words):
        return [BIN / "sward", *map(str, words), "--server", self.url]

    def run(self, *words, **options):
        done = subprocess.run(self.command(*words), capture_output=True, text=True, timeout=PATIENCE,
                              cwd=self.folder, **options)
        assert "Sanitizer" not in done.stderr
        return done

    def sward(self, line, *more):
        """Runs the words of `line` and then `more`, and gives the JSON of the last line printed."""
        done = self.run(*line.split(), *more, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    def refusal(self, line, *more, status=1):
        done = self.run(*line.split(), *more, "--json")
        assert done.returncode == status, done.stderr
        message = json.loads(done.stdout)["error"]["message"]
        assert message in done.stderr
        return message

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        text = response.read()
        connection.close()
        return response.status, json.loads(text) if text else None

    def contents(self, level="a"):
        return contents_of(self.sward("bake --dry-run", level))

    def blades(self, level="a"):
        return self.sward("bake --dry-run", level)["blades"]

    def surface(self, name="g", level="a"):
        return self.sward("level show", level)["surfaces"][name]

    def file(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def exported_map(self, *flags, target="a/g"):
        self.sward("map export", target, "exported.png", *flags)
        with Image.open(self.folder / "exported.png") as picture:
            return np.array(picture)


def contents_of(reply):
    return {name: surface["content"] for name, surface in reply["surfaces"].items()}


class Watch:
    """`sward watch`, once it has synced."""

    def __init__(self, daemon, *words):
        self.process = subprocess.Popen(daemon.command("watch", *words), stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE, bufsize=0)
        self.synced = json.loads(read_line(self.process.stdout))
        assert self.synced["event"] == "synced"

    def next_event(self, kind):
        while (event := json.loads(read_line(self.process.stdout)))["event"] != kind:
            pass
        return event

    def finish(self):
        """Gives the patches that it printed, and its contents."""
        self.process.terminate()
        output, complaints = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0, complaints
        *patches, done = map(json.loads, output.splitlines())
        assert done["event"] == "done"
        return patches, contents_of(done)
