"""Each input does what the page's list says."""

import math
import signal

import pytest

from browser import ALT, CTRL, DRY, META, NEUTRAL, SHIFT

LAWN, MARSH = 2, 5


def test_a_drag_paints_under_a_ring_that_follows_the_pointer(page, daemon):
    page.drag(page.spot(-60), page.spot(), page.spot(40))
    assert page.painted(daemon, page.spot(-20)) == DRY
    assert page.painted(daemon, page.spot(0, -90)) == NEUTRAL
    assert math.dist(page.middle("path[data-kind=brush]"), page.spot(0, -90)) < 4


@pytest.mark.parametrize("modifiers, name, was, becomes", [
    (CTRL, "radius", 2, 1.79), (META, "radius", 2, 1.79), (ALT, "strength", 1, 0.95), (SHIFT, "value", 1, 0.95)])
def test_the_wheel_with_a_key_turns_the_brush_and_not_the_camera(page, modifiers, name, was, becomes):
    def shown():
        return float(page.find(f"#{name}").get_property("value"))
    camera = page.ask("camera")
    page.wheel(-1, modifiers)
    page.until(lambda: shown() == becomes)
    page.wheel(1, modifiers)
    page.until(lambda: shown() == was)
    assert page.ask("camera") == camera


def test_height_reads_up_to_twice_and_each_channel_keeps_its_value(page, daemon):
    page.key("2")
    page.type("#value", "5")
    assert (page.find("#value").get_property("value"), page.text("#value-unit")) == ("2", "×")
    page.drag(page.spot())
    assert page.painted(daemon, page.spot()) == [255, 255, 0, 128]
    page.pick("channel", 2)
    assert (page.find("#value").get_property("value"), page.text("#value-unit")) == ("1", "")


def test_z_restores_neutral_even_from_the_middle_of_a_stroke(page, daemon):
    daemon.sward("paint a/g --channel dryness --value 1 --radius 100 16,16")
    page.drag(page.spot(-110), page.spot(-20), release=False)
    page.key("z", "keyDown")
    page.mouse("Moved", page.spot(60), "left")
    page.mouse("Released", page.spot(60), "left")
    page.key("z", "keyUp")
    assert (page.painted(daemon, page.spot(-110)), page.painted(daemon, page.spot(40))) == (DRY, NEUTRAL)


def test_escape_leaves_painting_for_the_tool_before(page):
    page.pick("tool", "region")
    page.key("b")
    assert page.shows("#brush")
    page.key("Escape")
    assert page.choices()["tool"] == "region" and not page.shows("#brush")


def test_the_camera_moves_as_in_unity_and_never_paints(page, daemon):
    def moved_by(action):
        before = page.ask("camera")
        action()
        after = page.until(lambda: page.ask("camera") != before and page.ask("camera"))
        return {name for name in ("eye", "pivot") if math.dist(before[name], after[name]) > 0.01}

    def hold(key):
        before = page.ask("camera")
        page.key(key, "keyDown")
        page.until(lambda: page.ask("camera") != before)
        page.key(key, "keyUp")
        ahead = [to - at for at, to in zip(before["eye"], before["pivot"])]
        x, _, z = [to - at for at, to in zip(before["eye"], page.ask("camera")["eye"])]
        turn = math.atan2(z, x) - math.atan2(ahead[2], ahead[0])
        return round(math.degrees(turn) / 90) % 4

    there_and_here = page.spot(), page.spot(20, 5)
    history = daemon.sward("history a")
    assert moved_by(lambda: page.drag(*there_and_here, modifiers=ALT)) == {"eye"}
    assert moved_by(lambda: page.drag(*there_and_here, button="right")) == {"pivot"}
    assert moved_by(lambda: page.drag(*there_and_here, button="middle")) == {"eye", "pivot"}
    assert moved_by(lambda: page.wheel(1)) == {"eye"} and page.ask("camera")["distance"] < 20
    pointed = page.ground(page.spot())
    page.key("f")
    assert page.ask("camera")["pivot"][::2] == pointed
    assert [hold(key) for key in "wdsa"] == [0, 1, 2, 3]
    page.drag(page.spot(20, 5), page.spot(-20, -5), modifiers=ALT)
    page.settle()
    assert daemon.sward("history a") == history


def test_keys_make_the_preset_brush_fill_erase_and_pick(page):
    def dab(at, preset, modifiers=0):
        page.choose(preset=preset)
        page.drag(at, modifiers=modifiers)
        page.settle()
        return page.ask("under")["preset"]

    page.key("5")
    at = page.spot()
    assert dab(at, LAWN) == LAWN
    assert dab(at, MARSH, SHIFT) == LAWN
    assert dab(at, MARSH, CTRL | SHIFT) == LAWN
    assert dab(at, LAWN, CTRL | SHIFT) == 0
    assert dab(at, MARSH, SHIFT) == MARSH
    page.key(" ", "keyDown")
    assert (dab(at, LAWN), page.choices()["preset"]) == (MARSH, MARSH)
    page.key(" ", "keyUp")
    assert dab(at, LAWN, CTRL) == 0


@pytest.mark.parametrize("command", [CTRL, META])
def test_undo_and_redo_leave_what_others_painted(page, daemon, command):
    page.drag(page.spot())
    page.settle()
    daemon.sward("paint a/g --channel wind --value 2 --radius 100 --as Ben 16,16")
    page.key("z", modifiers=command)
    assert page.painted(daemon, page.spot()) == [255, 128, 0, 255]
    page.key("Z", modifiers=command | SHIFT)
    assert page.painted(daemon, page.spot()) == [255, 128, 255, 255]


def test_a_question_mark_lists_the_inputs(page):
    page.key("?", modifiers=SHIFT)
    assert page.shows("#help") and "Restores neutral" in page.text("#help")
    page.key("Escape")
    page.until(lambda: not page.shows("#help"))
    assert page.choices()["tool"] == "paint"


def test_a_pen_paints_as_hard_as_it_is_pressed(page, daemon):
    page.drag(page.spot(), pointerType="pen", force=0.25)
    assert page.painted(daemon, page.spot())[2] == pytest.approx(64, abs=2)


def test_colour_answers_before_the_daemon_does_and_closing_then_asks_first(page, daemon):
    def would_ask():
        return page.run("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def redness():
        red, green, _ = page.colour(page.spot())
        return red - green

    before = redness()
    assert not would_ask()
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.drag(page.spot())
        page.until(lambda: redness() > before + 20)
        page.until(lambda: page.text("#saving") != "Saved")
        assert would_ask()
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    page.until(lambda: page.text("#saving") == "Saved")


def test_the_map_paints_with_the_same_brush_and_shows_the_channel(page, daemon):
    page.key("m")
    page.settle()
    at = page.spot(-100)
    (x, z), (right_x, right_z) = page.ground(at), page.ground((at[0] + 30, at[1]))
    assert right_x > x and right_z == z
    before = page.colour(at).sum()
    page.drag(at)
    assert page.painted(daemon, at) == DRY and page.colour(at).sum() > before + 200
    pixel = f"document.getElementById('chart-dryness').getContext('2d').getImageData({x * 4}, {z * 4}, 1, 1).data[0]"
    page.until(lambda: page.run(pixel) == 255)


def test_the_overlay_tints_only_what_is_not_neutral(page, daemon):
    x, z = page.ground(page.spot())
    daemon.sward(f"paint a/g --channel wind --value 0 --radius 2 --hardness 1 {x},{z}")
    page.key("4")
    page.settle()
    calm, neutral = page.colour(page.spot()), page.colour(page.spot(-150))
    page.key("o")
    page.until(lambda: page.colour(page.spot())[2] > calm[2] + 20)
    assert page.colour(page.spot(-150)) == pytest.approx(neutral, abs=3)


def test_nothing_is_drawn_while_nothing_changes(page):
    frames = page.drawn()["frames"]
    page.ground(page.spot(30))
    page.settle()
    assert page.drawn()["frames"] == frames
    page.click("[data-choice=animate]")
    page.until(lambda: page.drawn()["frames"] > frames + 1)
    page.click("[data-choice=animate]")
    page.settle()


def test_detail_falls_while_frames_are_slow_and_rises_when_they_are_quick(page):
    def after(frames, milliseconds):
        page.module("quality", f"Array({frames}).fill({milliseconds}).forEach(it.noteFrame)")
        return page.module("quality", "it.quality().name")
    assert [after(1000, 8), after(1, 900), after(50, 16), after(4, 130), after(20, 200)] == [
        "high", "high", "high", "medium", "lowest"]


def test_every_control_has_a_label_and_the_keyboard_reaches_the_brush(page):
    for tab in "surface", "volumes", "history":
        page.pick("tab", tab)
    page.until(lambda: page.text("#light-form"))
    assert page.run("""[...document.querySelectorAll('input, select, button')].filter((it) => !(it.ariaLabel ||
        [...it.labels].some((label) => label.textContent.trim()) || it.matches('button') && it.textContent))
        .map((it) => it.outerHTML)""") == []
    page.find("#view").send_keys("\t")
    page.driver.switch_to.active_element.send_keys("\ue014\t\ue012")
    assert (page.choices()["channel"], page.choices()["wind"]) == (3, 1.49)
