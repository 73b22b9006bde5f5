"""deploy/swardd.service, as far as it can be checked without a running systemd."""

import contextlib
import os
import re
import shutil
import signal
import subprocess

import pytest

from baking import plant_valley
from elsewhere import ROOT, run
from harness import BIN, Daemon, Watch, read_line
from image_files import noise, png
from mesh_files import glb, quad
from servers import wait_until
from test_access import make_certificate, swardd

pytestmark = pytest.mark.skipif(not (shutil.which("systemd-analyze") and shutil.which("strace")),
                                reason="needs systemd-analyze and strace")
UNIT = (ROOT / "deploy/swardd.service").read_text()


def settings(name):
    return " ".join(re.findall(f"(?m)^{name}=(.*)", UNIT)).split()


def calls_in(name):
    if not name.startswith("@"):
        return {name}
    members = re.findall(r"(?m)^ +([@\w-]+)$", run("systemd-analyze", "syscall-filter", name))
    return set().union(*map(calls_in, members))


def test_systemd_accepts_it_and_finds_it_well_confined(tmp_path):
    unit = tmp_path / "swardd.service"
    unit.write_text(UNIT.replace("ExecStart=", f"ExecStart={BIN}/"))
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True)
    assert verified.returncode == 0 and "swardd" not in verified.stderr, verified.stderr
    run("systemd-analyze", "security", "--offline=yes", "--threshold=15", unit)


class Traced(Daemon):
    @contextlib.contextmanager
    def running(self):
        """With TLS and a token. strace -D leaves the daemon as the child, so that it gets the signals."""
        self.certificate, key = make_certificate(self.folder, "grass")
        self.token = swardd(self, "token", "create", "admin")
        with open(self.folder / "daemon.log", "wb") as log:
            self.process = subprocess.Popen(
                ["strace", "-D", "-f", "-o", self.folder / "trace", BIN / "swardd", "--data", self.data, "--listen",
                 "127.0.0.1:0", "--tls-cert", self.certificate, "--tls-key", key],
                stdout=subprocess.PIPE, stderr=log, bufsize=0)
        exited = re.compile(rf"(?m)^{self.process.pid} +\+\+\+ exited")
        try:
            self.url = read_line(self.process.stdout).split()[-1]
            yield self
        finally:
            self.stop()
        wait_until(lambda: exited.search((self.folder / "trace").read_text()), "strace did not finish")

    def command(self, *words):
        return [*super().command(*words), "--ca-file", self.certificate, "--token", self.token]


def test_a_daemon_at_work_does_nothing_that_it_forbids(tmp_path):
    with Traced(tmp_path).running() as daemon:
        plant_valley(daemon)
        watch = Watch(daemon, "a", "--near", "0,0", "--radius", 8)
        daemon.sward("map import a/g", daemon.file("map.png", png(noise(64, 64, 4))))
        daemon.sward("sector add a/s", daemon.file("floor.glb", glb(quad())))
        daemon.process.send_signal(signal.SIGHUP)
        for line in "undo a", "snapshot create a b", "bake a", "fetch a out", "token create Ana", "level copy a b":
            daemon.sward(line)
        watch.finish()
        daemon.sward("level delete a")
    trace = (tmp_path / "trace").read_text()

    allowed, denied = (set().union(*(calls_in(name.lstrip("~")) for name in settings("SystemCallFilter")
                                     if name.startswith("~") == denies)) for denies in (False, True))
    made = set(re.findall(r"(?m)^\d+ +(\w+)\(", trace))
    if os.geteuid() == 0:
        made.discard("fchown")  # SQLite calls it only for root
    assert {"execve", "prlimit64", "listen"} <= made and not made - (allowed - denied)
    assert set(re.findall(r"socket(?:pair)?\((\w+)", trace)) <= set(settings("RestrictAddressFamilies"))
    assert not re.search(r"PROT_WRITE\|PROT_EXEC|mprotect\(.*PROT_EXEC", trace)
    written = re.findall(r'"(/[^"]*)", O_(?:WRONLY|RDWR)', trace)
    assert {path for path in written if not path.startswith((str(daemon.data), "/tmp/", "/var/tmp/"))} <= {os.devnull}
    assert not re.findall(r'"/proc/(?!self|\d)[^"]*', trace)
