import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "system"))
pytest.register_assert_rewrite("harness", "records")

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
