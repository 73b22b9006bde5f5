import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "system"))
pytest.register_assert_rewrite("harness", "records")

import mesh_files  # noqa: E402
from harness import Daemon  # noqa: E402


@pytest.fixture
def daemon(tmp_path: Path) -> Iterator[Daemon]:
    running = Daemon(tmp_path).start()
    yield running
    if running.process:
        running.stop()


@pytest.fixture
def hill(daemon: Daemon) -> Daemon:
    """Level "a", whose terrain "g" is 32 m by 24 m from (100, 5, -40). It has flowers, and a dry corner."""
    x, z = np.meshgrid(np.linspace(0, 32, 33), np.linspace(0, 24, 13))
    daemon.file("hill.r32", (2 * np.sin(x / 7) + z / 6).astype("<f4").tobytes())
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --heights hill.r32 --raw-size 33,13 --size 32,24 --origin 100,5,-40 --map-size 64,48",
                 "density=4", "default-preset=wildflowers")
    daemon.sward("paint a/g --channel dryness --value 1 --radius 8 --hardness 0.9 100,-40")
    return daemon


@pytest.fixture
def token(hill: Daemon) -> str:
    """Ana's. The daemon now needs one, and has the certificate "own.pem"."""
    made = hill.sward("token create ana")["token"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "own.pem"],
                   cwd=hill.folder, check=True, capture_output=True)
    hill.restart("--tls-cert", hill.folder / "own.pem", "--tls-key", hill.folder / "key.pem")
    return made


@pytest.fixture
def ruin(daemon: Daemon) -> Daemon:
    """Level "a", whose sector "s" at (10, 2, -6) is overgrown all over. It has a level cube "box" of 2 m, with a
    texture of 2 x 1 texels, and a copy "tilted" that is turned and stretched."""
    picture = io.BytesIO()
    Image.fromarray(np.array([[[200, 90, 60], [120, 120, 130]]], np.uint8)).save(picture, "PNG")
    daemon.file("box.glb", mesh_files.glb(mesh_files.box(), texture=picture.getvalue()))
    daemon.sward("level create a")
    daemon.sward("sector add a/s box.glb origin=10,2,-6 density=16")
    daemon.sward("mesh copy a box tilted at=6,1,-2 rotate=20,35,-50 scale=1,1.5,0.5")
    daemon.sward("paint a/s --channel density --value 1 --radius 12 --hardness 1 12,3,-6")
    return daemon
