"""For sward-bench: opens the demo in a new Chromium, and prints the bytes that came, and the seconds from asking for
the page until it had blades and until the GPU had finished drawing them.

    figures.py PROGRAMS SCRATCH
"""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "system"))

from browser import Browser  # noqa: E402
from harness import Daemon  # noqa: E402

# A browser that an artist uses has finished starting up.
WARM_UP = "new Promise((resolve) => setTimeout(resolve, 2000))"


def measure(daemon):
    browser = Browser(size=(1280, 720))
    try:
        browser.run(WARM_UP)
        browser.visit(f"{daemon.url}/?level=demo")
        drawn = browser.module("view", """new Promise((resolve) => setInterval(
            () => it.drawn.grassAt && resolve(it.drawn), 100))""")
        print("figures:", browser.bytes_loaded(), drawn["grassAskedAt"] / 1000, drawn["grassAt"] / 1000)
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[2]) as folder:
        running = Daemon(Path(folder)).start("--demo", programs=Path(sys.argv[1]).resolve())
        try:
            measure(running)
        finally:
            running.stop()
