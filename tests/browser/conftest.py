import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "system"))
pytest.register_assert_rewrite("browser", "harness")

from browser import Browser  # noqa: E402
from harness import Daemon  # noqa: E402

BRUSH = dict(tool="paint", mode=0, preview=0, channel=2, density=0, dryness=1, radius=2, strength=1, hardness=0.9)


def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


first = pytest.fixture(chromium, scope="session", name="first")
second = pytest.fixture(chromium, scope="session", name="second")


@pytest.fixture(scope="session")
def daemon(tmp_path_factory, request):
    """With level "a", whose flat terrain "g" is 32 m square with 4 texels to the metre, and its snapshot "new"."""
    running = Daemon(tmp_path_factory.mktemp("daemon")).start()
    request.addfinalizer(running.stop)
    running.sward("level create a")
    running.sward("terrain add a/g --flat --size 32,32 --map-size 128,128 density=2 detail-distance=400")
    running.sward("paint a/g --channel wind --restore --radius 1 0,0")
    running.sward("snapshot create a new")
    return running


@pytest.fixture(scope="session")
def opened(first, daemon):
    first.devtools("Network.clearBrowserCache")
    yield first.open(daemon.url, artist="Ana")
    first.leave()


@pytest.fixture
def page(opened, daemon):
    """Ana's page, on the level as it was new. Loading a page is slow, so the tests share one."""
    daemon.sward("snapshot restore a new")
    opened.run("document.getElementById('notices').replaceChildren()")
    opened.choose(tab="team", overlay=False, atlas=False, sways=False, **BRUSH)
    opened.module("engine", "it.call('look_at', 16, 0, 16, 20)")
    opened.settle()
    yield opened
    assert opened.complaints() == []


@pytest.fixture
def other(second):
    yield second
    assert second.complaints() == []
    second.leave()
