"""Several artists, and what can go wrong under them."""

import signal

import pytest

from browser import DRY, MARKUP, NEUTRAL, Browser, native_contents
from harness import Daemon


def test_the_page_comes_in_under_a_megabyte(page):
    assert 1e5 < page.bytes_loaded() < 1e6


def test_two_pages_paint_across_each_other_and_end_with_the_native_hash(page, other, daemon):
    untouched = native_contents(daemon)
    other.open(daemon.url, artist="Ben", channel=2, dryness=0.3, radius=3, strength=0.6)
    page.drag(page.spot(-90), page.spot(-50), release=False)
    other.drag(other.spot(-20, -80), other.spot(-20, -30), release=False)
    page.until(lambda: page.text("#tags [data-kind=colleague]") == "Ben")
    other.until(lambda: other.text("#colleagues b, #colleagues small") == "Ana|painting")
    for step in range(3):
        page.mouse("Moved", page.spot(30 * step), "left")
        other.mouse("Moved", other.spot(-20, 30 * step), "left")
    for each in page, other:
        each.mouse("Released", each.pointer, "left")
        each.settle()
    expected = native_contents(daemon)
    assert expected != untouched
    for each in page, other:
        each.until(lambda: each.contents() == expected)

    page.pick("mode", 2)
    other.until(lambda: other.text("#colleagues small") == "walking" and other.ask("stomp_counters")["Accepted"] == 1)
    assert other.ask("stomp_counters")["Tiles awake"] > 0
    page.click("[data-choice=stomp]")
    page.until(lambda: "0\tAccepted\n1\tInactive" in page.text("#counters"))
    page.key("Escape")
    other.leave()
    page.until(lambda: page.ask("team")["colleagues"] == [])


def test_a_restart_of_the_daemon_in_mid_stroke_loses_nothing(page, daemon):
    page.drag(page.spot(-110), page.spot(-60), release=False)
    daemon.end(9)
    page.mouse("Moved", page.spot(), "left")
    page.until(lambda: page.text("#connection").startswith("Offline") and page.text("#saving").endswith("not saved"))
    daemon.start("--listen", f"127.0.0.1:{daemon.port}")
    page.connect()
    page.mouse("Moved", page.spot(60), "left")
    page.mouse("Released", page.spot(60), "left")
    assert [page.painted(daemon, page.spot(right)) for right in (-110, -30, 60)] == [DRY] * 3
    assert page.contents() == native_contents(daemon)
    page.click("#undo")
    assert [page.painted(daemon, page.spot(right)) for right in (-110, 60)] == [NEUTRAL] * 2


def test_a_quiet_line_stays_connected_and_a_dead_one_is_told_and_replaced(page, daemon):
    def pass_seconds(count):
        return page.module("line", f"(Array({count}).fill().forEach(it.countSilence), it.isSilent())")

    assert pass_seconds(3)
    page.until(lambda: not pass_seconds(0))
    assert page.ask("state")["online"]
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.drag(page.spot())
        pass_seconds(1)
        page.until(lambda: page.text("#connection") != "Connected" and page.text("#saving").endswith("not saved"))
        pass_seconds(3)
        page.until(lambda: page.text("#connection").startswith("Offline"))
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    page.connect()
    assert page.painted(daemon, page.spot()) == DRY


def test_a_lock_is_shown_and_refuses_the_strokes_of_others(page, daemon):
    daemon.sward("lock add a --region 0,0,32,32 --as Ben")
    page.until(lambda: page.text("#tags [data-kind=lock]") == "Ben")
    page.drag(page.spot())
    page.until(lambda: "Ben" in page.text(".notice.error"))
    assert page.painted(daemon, page.spot()) == NEUTRAL
    page.click("#locks button")
    page.until(lambda: not page.text("#locks li"))

    page.key("r")
    page.drag(page.spot(-40, -20), page.spot(40, 40))
    page.click("#lock-add")
    page.until(lambda: page.text("#locks b") == "Ana")
    x0, z0, x1, z1 = daemon.sward("lock list a")["locks"][0]["region"]
    x, z = page.ground(page.spot(40, 40))
    assert x0 - 0.1 < x < x1 + 0.1 and z0 - 0.1 < z < z1 + 0.1 and x1 - x0 < 16
    page.click("#region-clear")
    daemon.sward("lock remove a --as Ana")


def test_the_picture_comes_back_after_a_lost_context(page, daemon):
    before = page.colour(page.spot())
    page.run("loser = document.getElementById('picture').getContext('webgl2').getExtension('WEBGL_lose_context');"
             "loser.loseContext()")
    page.until(lambda: "reset" in page.text("#cover-title"))
    daemon.sward("paint a/g --channel density --value 0 --radius 1 1,1")
    page.run("loser.restoreContext()")
    page.until(lambda: not page.shows("#cover"))
    page.settle()
    assert page.drawn()["blades"] > 0 and page.colour(page.spot()) == pytest.approx(before, abs=2)
    page.complaints()


@pytest.fixture
def guarded(tmp_path, request):
    running = Daemon(tmp_path).start()
    request.addfinalizer(running.stop)
    running.sward("level create", MARKUP)
    running.sward("terrain add --flat --size 8,8", f"{MARKUP}/{MARKUP}", "density=1")
    running.sward("snapshot create", MARKUP, MARKUP, "--as", MARKUP)
    running.sward("lock add --region 1,1,5,5", MARKUP, "--as", MARKUP)
    running.admin = running.sward("token create --role admin", MARKUP)["token"]
    return running


def test_tokens_roles_and_names_of_markup_without_webgl(guarded):
    viewer = guarded.sward("token create Vic --role viewer --token", guarded.admin)["token"]
    page = Browser("--disable-webgl2")
    try:
        page.visit(guarded.url)
        page.type("#token", "sward_wrong\n")
        page.until(lambda: "does not know" in page.text("#login-trouble"))
        page.type("#token", f"{viewer}\n")
        page.connect()
        assert "no WebGL 2" in page.text("#cover-title")
        assert not page.shows("nav, #brush, #undo, #bake, #terrain-add")
        page.key("b")
        assert page.choices()["tool"] == "look"
        page.until(lambda: page.text("#growth-form"))
        assert not page.find("#growth-form input").is_enabled()

        page.choose(radius=7.5, channel=1, height=0.25)
        page.run("window.isOld = true")
        page.visit(f"{page.driver.current_url}#token={guarded.admin}")
        page.until(lambda: page.driver.execute_script("return !window.isOld"))
        page.connect()
        page.until(lambda: page.shows("#brush"))
        assert "token" not in page.driver.current_url
        assert [page.find(field).get_property("value") for field in ("#radius", "#value")] == ["7.5", "0.25"]

        page.pick("tab", "history")
        page.click("#levels-open")
        for place in "#level-title", "#level-list b", "#charted", "#locks b", "#snapshots b", "#snapshots small":
            page.until(lambda: page.text(place).startswith(MARKUP))
        assert page.run("document.images.length") == 1 and page.complaints() == []

        guest = guarded.sward("token create Guest --level other --token", guarded.admin)["token"]
        page.visit(f"{guarded.url}/?level=mine#token={guest}")
        page.until(lambda: page.text("#cover-title") == "This level cannot be shown")
    finally:
        page.driver.quit()
