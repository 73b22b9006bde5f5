"""What levels, connections and fetches cost a daemon, and nginx in front of it: the figures of docs/scaling.md.

    /usr/bin/python3 tests/bench/sizing.py
"""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "system"))

from harness import Daemon, Watch  # noqa: E402
from image_files import hills, noise, png  # noqa: E402
from test_nginx import Studio  # noqa: E402
from wire import Client  # noqa: E402

LEVELS, IDLE, WATCHERS, FETCHES, AT_ONCE = 20, 500, 32, 100, 10


def resident_kb(daemon):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1])


def cpu_s(*pids):
    """Of all threads."""
    return sum(int(task.read_text().split()[0]) for pid in pids
               for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def plant(daemon, side_m):
    """With a height sample each metre, and texels of 0.5 m in which every tile differs."""
    daemon.sward("level create a")
    daemon.sward(f"terrain add a/g --size {side_m},{side_m} --height-range 0,20 follow=off --heights",
                 daemon.file("hills.png", png(hills(side_m + 1, side_m + 1, 0, 65535, "u2"))))
    daemon.sward("map import a/g", daemon.file("map.png", png(noise(2 * side_m, 2 * side_m, 4) // 4 + 128)))


def memory(stack, folder):
    daemon = Daemon(folder).start()
    stack.callback(daemon.stop)
    plant(daemon, 1024)
    one = resident_kb(daemon.restart())
    print(f"a daemon with one level of 1 km: {one / 1e3:.1f} MB, and {size_of(daemon.data) / 1e6:.1f} MB on disk")
    for number in range(LEVELS):
        daemon.sward(f"level copy a copy{number}")
    before = resident_kb(daemon.restart())
    print(f"each further level, unvisited: {(before - one) / LEVELS:.0f} kB")

    for _ in range(IDLE):
        stack.callback(Client(daemon).close)
    print(f"each websocket that looks at nothing: {(resident_kb(daemon) - before) / IDLE:.0f} kB")

    def watch(count, place):
        before = resident_kb(daemon)
        for number in range(count):
            stack.callback(Watch(daemon, *place(number), "--radius", 64).finish)
        return (resident_kb(daemon) - before) / count

    watch(1, lambda _: ("a", "--near", "512,512"))
    print(f"each further view of 64 m, in one place: {watch(WATCHERS, lambda _: ('a', '--near', '512,512')):.0f} kB")
    watch(WATCHERS, lambda at: (f"copy{at % LEVELS}", "--near", f"{96 + at % 6 * 160},{96 + at // 6 * 160}"))
    print(f"the daemon, with {WATCHERS} more views in other places and levels: {resident_kb(daemon) / 1e3:.0f} MB")


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def fetches(stack, folder):
    studio = Studio(stack, folder)
    plant(studio, 160)
    size = studio.sward("bake a")["size"]
    master = int((folder / "nginx.pid").read_text())
    workers = Path(f"/proc/{master}/task/{master}/children").read_text().split()
    print(f"a bake of {size / 1e6:.1f} MB; {FETCHES} fetches, {AT_ONCE} at a time")

    def measure(what, source, fresh):
        before = studio.bytes_served(), cpu_s(studio.one.process.pid), cpu_s(*workers)
        for _ in range(0, FETCHES, AT_ONCE):
            if fresh:
                shutil.rmtree(folder / "farm", ignore_errors=True)
            farm = [subprocess.Popen(source.command("fetch", "a", folder / f"farm/{number}", "--token", studio.token),
                                     stdout=subprocess.DEVNULL) for number in range(AT_ONCE)]
            assert not any([machine.wait() for machine in farm])
        served, daemon_s, nginx_s = (now - then for then, now in zip(
            before, (studio.bytes_served(), cpu_s(studio.one.process.pid), cpu_s(*workers))))
        rate = f", or {FETCHES * size / nginx_s / 1e6:.0f} MB a CPU second" if fresh and source is studio else ""
        print(f"{what}: the daemon sent {served / size:.2f} bakes in {daemon_s:.3f} CPU s;",
              f"nginx took {nginx_s:.3f}{rate}")

    measure("from the daemon, without TLS", studio.one, True)
    measure("through nginx, with TLS", studio, True)
    measure("the same, into folders that are current", studio, False)


for part in memory, fetches:
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as opened:
        part(opened, Path(scratch))
