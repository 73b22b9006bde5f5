"""The add-on, installed from its zip into a Blender that has no settings of its own."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).parent


def run_blender(folder: Path, *command: object) -> None:
    # Debian's Blender takes its modules from the first Python on the path.
    environment = {**os.environ, "PATH": "/usr/bin:" + os.environ["PATH"], "BLENDER_USER_RESOURCES": str(folder),
                   "XDG_CONFIG_HOME": str(folder), "TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([*map(str, command)], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, timeout=300)
    assert done.returncode == 0, done.stdout


def test_the_add_on_without_a_window(tmp_path: Path) -> None:
    words = ["-q", "-p", "no:cacheprovider", "--tb=short", f"--basetemp={tmp_path}/cases", str(HERE / "in_blender.py")]
    run_blender(tmp_path, "blender", "--background", "--factory-startup", "--python-exit-code", 1, "--python-expr",
                f"import pytest; assert pytest.main({words}) == 0")
