import pytest

pytest.register_assert_rewrite("harness")

from harness import Daemon  # noqa: E402


@pytest.fixture
def daemon(tmp_path):
    running = Daemon(tmp_path).start()
    yield running
    if running.process:
        running.stop()


@pytest.fixture
def field(daemon):
    """A daemon with level "a", whose flat terrain "g" is 64 m square."""
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --size 64,64 --map-size 128,128 density=16")
    return daemon
