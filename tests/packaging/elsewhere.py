"""sward as others get it, outside the checkout."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np

from harness import Daemon

ROOT = Path(__file__).parents[2]


def run(*command, **environment):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=500,
                          env={**os.environ, **{name: str(value) for name, value in environment.items()}})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_game(folder, *options, targets=()):
    """Gives the build folder of a copy of game/."""
    source, built = shutil.copytree(Path(__file__).with_name("game"), folder / "game"), folder / "built"
    run("cmake", "-S", source, "-B", built, "-G", "Ninja", *options)
    run("cmake", "--build", built, "--parallel", len(os.sched_getaffinity(0)), "--target", "all", *targets)
    return built


class Elsewhere(Daemon):
    def __init__(self, folder, programs):
        super().__init__(folder)
        self.programs = programs

    def command(self, *words):
        return [self.programs / "sward", *super().command(*words)[1:]]

    def edit_with(self, editor):
        """The main job: it paints, its live blades are the daemon's, and it loads a bake."""
        self.sward("bake a")
        self.sward("fetch a out")
        self.sward("validate out --against a")
        blades = self.blades()
        baked, before, after = map(int, run(editor, self.url, "a", self.folder / "out").split())
        assert blades == baked == before > after == self.blades()
        self.sward("undo a --as editor")


@contextlib.contextmanager
def hill(folder, programs):
    """A daemon of those programs, with a level "a" of one chunk."""
    daemon = Elsewhere(folder, programs).start(programs=programs, cwd=folder)
    try:
        daemon.sward("level create a")
        daemon.sward("terrain add a/g --size 16,16 --height-range 0,2 --map-size 32,32 density=8 --heights",
                     daemon.file("hill.r16", np.linspace(0, 65535, 17 * 17).astype("<u2").tobytes()))
        yield daemon
    finally:
        daemon.stop()
