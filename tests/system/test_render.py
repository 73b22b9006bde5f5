"""sward render and sward view, on live levels and on bakes, and the example game."""

import json
import os
import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from harness import BIN, PATIENCE, read_line
from PIL import Image, ImageGrab

pytestmark = pytest.mark.skipif(not (BIN / "sward-render").exists(), reason="built without the renderer")

FROM_ABOVE = ("--eye", "8,12,8.5", "--target", "8,0,8")


@pytest.fixture(autouse=True)
def quick_shaders(monkeypatch):
    """Most of the time would go into optimising shaders that draw a few small frames."""
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    monkeypatch.setenv("GALLIVM_PERF", "nopt")


@pytest.fixture
def plot(daemon):
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --size 16,16 --map-size 32,32 density=12")
    return daemon


# A floor of 8 m by 8 m, and a wall across it at x = 6.
YARD = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nf 1 2 3 4\nv 6 0 0\nv 6 0 8\nv 6 2 8\nv 6 2 0\nf 5 6 7 8\n"


@pytest.fixture
def yard(daemon):
    daemon.sward("level create a")
    daemon.sward("sector add a/s", daemon.file("yard.obj", YARD), "origin=100,50,100", "density=24")
    return daemon


def rendered(daemon, subject, *flags):
    daemon.sward("render -o picture.png --size 96,96", subject, *flags)
    with Image.open(daemon.folder / "picture.png") as picture:
        return np.array(picture.convert("RGB")).astype(int)


def test_a_bake_draws_as_its_level_does_and_a_damaged_one_gives_its_state(plot):
    plot.sward("paint a/g --channel dryness --value 1 --radius 3 5,8")
    plot.sward("bake a")
    plot.sward("fetch a baked")
    assert (rendered(plot, "baked", *FROM_ABOVE) == rendered(plot, "a", *FROM_ABOVE)).all()
    assert (rendered(plot, "./baked", "--pass", "depth") == rendered(plot, "a", "--pass", "depth")).all()

    (plot.folder / "baked/g.swardbake").unlink()
    assert "g.swardbake" in plot.refusal("render baked -o picture.png", status=14)
    assert "nowhere" in plot.refusal("render ./nowhere -o picture.png", status=10)
    shutil.rmtree(plot.folder / "baked/level")
    assert "without a surface" in plot.refusal("render a/g -o picture.png", status=2)
    assert "no whole bake" in plot.refusal("render baked -o picture.png", status=10)


def test_thinned_chunks_from_a_daemon_draw_as_the_whole_ones_of_a_bake(daemon):
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --size 64,16 density=16 chunk-size=4 detail-distance=1.5")
    daemon.sward("bake a")
    daemon.sward("fetch a baked")
    flags = ("--eye", "0,2,8", "--target", "20,0,8", "--pass", "normals")
    live, baked = (daemon.sward("render -o picture.png --size 8,8", each, *flags) for each in ("a", "baked"))
    assert live["blades_considered"] < baked["blades_considered"] / 4
    assert (rendered(daemon, "a", *flags) != rendered(daemon, "baked", *flags)).mean() < 0.002


def test_the_motion_pass_shows_the_wind_and_nothing_in_a_calm(plot):
    plot.sward("set a/g wind-speed=12")
    assert abs(rendered(plot, "a", "--pass", "motion", "--eye", "8,1,9", "--target", "8,0,7") - 128).max() > 8
    plot.sward("set a/g wind-speed=0")
    assert abs(rendered(plot, "a", "--pass", "motion", *FROM_ABOVE) - 128).max() <= 1


def test_a_lantern_and_a_torch_light_the_night(plot):
    plot.sward("set a sun-elevation=-10")
    lit = rendered(plot, "a", "--lantern", "4,1,8", "--torch", *FROM_ABOVE).sum(axis=2)
    assert min(lit[44:52, 6:14].mean(), lit[44:52, 44:52].mean()) > 2 * lit[44:52, 86:].mean()
    assert "0.05" in plot.refusal("render a -o picture.png --detail 0", status=2)


def test_a_trail_shows_where_someone_ran_and_nowhere_else(plot):
    flags = ("--pass", "normals", *FROM_ABOVE)
    apart = (rendered(plot, "a", "--trail", "8,0,8,16", *flags) != rendered(plot, "a", *flags)).any(axis=2)
    assert apart[:, 44:52].mean() > 0.1 and not apart[:, :16].any()
    assert "200 m" in plot.refusal("render a -o picture.png --trail 0,0,0,900", status=2)
    assert "no ground" in plot.run(*"render a -o picture.png --size 8,8 --trail 90,0,99,0".split(), *flags).stderr


def test_a_level_or_bake_of_sectors_alone_is_framed_whole(yard):
    yard.sward("paint a/s --channel density --value 1 --radius 2 103,50,104")
    yard.sward("bake a")
    yard.sward("fetch a baked")
    covered = rendered(yard, "a", "--pass", "depth").any(axis=2)
    assert covered.mean() > 0.1 and not (covered[[0, -1]].any() or covered[:, [0, -1]].any())
    assert (rendered(yard, "baked", "--pass", "depth").any(axis=2) == covered).all()


def test_a_sector_is_framed_before_a_terrain_once_grass_shows_on_it(yard):
    def framed_x():
        return yard.sward("render a -o picture.png --size 8,8 --pass depth")["target"][0]

    yard.sward("terrain add a/g --flat --size 16,16 density=4")
    assert framed_x() < 16
    yard.sward("paint a/s --channel density --value 1 --radius 2 103,50,104")
    assert framed_x() == pytest.approx(104, abs=0.5)
    yard.sward("set a/g origin=0,80,0 size=400,400")
    assert framed_x() > 150


@pytest.mark.parametrize("program", ["swardd", "swardd-import", "sward"])
def test_only_the_programs_that_draw_link_graphics_libraries(program):
    linked = subprocess.run(["ldd", BIN / program], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in linked
    for library in ("epoxy", "libGL", "EGL", "glfw", "X11", "wayland", "sward-render"):
        assert library not in linked


def test_a_game_that_draws_a_bake_links_no_network_library():
    linked = subprocess.run(["ldd", BIN / "example-ball"], capture_output=True, text=True, check=True).stdout
    assert "libsward-render" in linked
    for library in ("libsward.so", "websockets", "curl", "libssl"):
        assert library not in linked


def test_the_viewer_without_a_display_points_to_render(plot):
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = plot.run("view", "a", env=blind)
    assert done.returncode == 1 and "sward render" in done.stderr


class Screen:
    """A virtual display, with at most one viewer on it."""

    def __init__(self):
        self.server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp",
                                        "-noreset"], stdout=subprocess.PIPE, bufsize=0)
        self.env = {**os.environ, "DISPLAY": ":" + read_line(self.server.stdout).strip()}
        self.viewer = None

    def do(self, *words):
        return subprocess.run(["xdotool", *words], env=self.env, capture_output=True, text=True).stdout.strip()

    def open(self, daemon, *words):
        self.viewer = subprocess.Popen(daemon.command("view", *words, "--size", "160,120", "--json"), env=self.env,
                                       cwd=daemon.folder, stdout=subprocess.PIPE)
        self.do("mousemove", "60", "60")

    def await_title(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not self.do("search", "--name", pattern):
            assert self.viewer.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)

    def quit(self):
        self.do("key", "Escape")
        output = self.viewer.communicate(timeout=PATIENCE)[0]
        assert self.viewer.returncode == 0
        return json.loads(output)


def open_screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs xvfb and xdotool")
    made = Screen()
    yield made
    for process in filter(None, (made.viewer, made.server)):
        process.terminate()
        process.communicate()


screen = pytest.fixture(open_screen, name="screen")
other_screen = pytest.fixture(open_screen, name="other_screen")


def test_a_body_walks_and_stomps_in_a_colleagues_window_too_and_edits_nothing(plot, screen, other_screen):
    before = plot.sward("level show a")
    screen.open(plot, "a", "--eye", "2,2,8", "--target", "4,0,8")
    other_screen.open(plot, "a", "--still", "--pass", "depth", *FROM_ABOVE)
    screen.await_title("orbiting, drawing")
    screen.do("key", "Tab")
    screen.await_title("walking")
    other_screen.await_title("1 on foot")
    seen = other_screen.quit()
    assert seen["stomps_accepted"] == 1 and seen["tiles_awake"] > 0 and not seen["walking"]

    screen.do("keydown", "w", "sleep", "0.3", "keyup", "w", "key", "b", "key", "4", "key", "Tab")
    screen.await_title("orbiting")
    ended = screen.quit()
    assert 4 < ended["target"][0] <= 16 and ended["target"][2] == pytest.approx(8)
    assert ended["tiles_awake"] > 0 and ended["pass"] == "normals" and ended["blades_drawn"] > 0
    assert plot.sward("level show a")["surfaces"] == before["surfaces"]


def test_an_idle_viewer_with_the_wind_paused_draws_only_for_a_change(plot, screen):
    screen.open(plot, "a", "--still", "--pass", "depth", *FROM_ABOVE)
    screen.await_title("idle")
    plot.sward("paint a/g --channel density --value 0 --radius 30 8,8")
    time.sleep(1.5)
    screen.await_title("idle")
    plot.stop()
    screen.await_title("reconnecting")
    ended = screen.quit()
    assert ended["blades_considered"] == 0 and ended["frames"] <= 8


def test_a_bake_is_viewed_with_no_daemon_and_a_drag_orbits_it(plot, screen):
    plot.sward("bake a")
    plot.sward("fetch a baked")
    plot.stop()
    screen.open(plot, "baked", "--still", "--pass", "depth", "--eye", "8,3,14", "--target", "8,0,8")
    screen.await_title("idle")
    screen.do("mousedown", "1", "mousemove", "100", "60", "mouseup", "1", "key", "space")
    screen.await_title("drawing")
    ended = screen.quit()
    assert ended["blades_drawn"] > 0 and ended["target"] == [8, 0, 8] and ended["eye"][0] < 5


def test_a_body_walks_on_a_sectors_floor_and_stops_at_its_wall(yard, screen):
    screen.open(yard, "a", "--walk", "--pass", "depth", "--eye", "101,52,104", "--target", "105.3,51,104")
    screen.await_title("walking, drawing")
    screen.do("keydown", "shift", "keydown", "w", "sleep", "0.7", "keyup", "w", "keyup", "shift")
    x, y, _ = screen.quit()["target"]
    assert 105.3 <= x <= 105.76 and y == pytest.approx(51.6)


@pytest.fixture
def ball(yard):
    """The start of the example's command, on a bake of the yard whose daemon has stopped."""
    yard.sward("bake a")
    yard.sward("fetch a baked")
    yard.stop()
    return [BIN / "example-ball", yard.folder / "baked"]


def play(ball, save, beats):
    """The enrichment and the blades at each bar."""
    done = subprocess.run([*ball, save, str(beats), "--no-window"], capture_output=True, text=True, check=True)
    return [(float(share), int(blades)) for share, blades in re.findall(r"([\d.]+) % enriched, (\d+)", done.stdout)]


def test_the_ball_spreads_grass_and_a_save_brings_it_back(ball, tmp_path):
    save = tmp_path / "ball.save"
    bars = play(ball, save, 32)
    assert len(bars) == 9 and bars[0] == (0, 0)
    assert all(later[0] > earlier[0] + 0.5 and later[1] > earlier[1] for earlier, later in zip(bars, bars[1:]))
    assert play(ball, save, 0) == bars[-1:]

    save.write_bytes(save.read_bytes()[:-1])
    refused = subprocess.run([*ball, save, "0", "--no-window"], capture_output=True, text=True)
    assert refused.returncode == 1 and "saved mask" in refused.stderr
    lost = subprocess.run([ball[0], tmp_path / "nowhere", tmp_path / "new.save"], capture_output=True, text=True)
    assert lost.returncode == 1 and "cannot be played" in lost.stderr


def test_the_ball_and_its_grass_show_in_its_window(ball, screen, tmp_path):
    def shows_both():
        pixels = np.array(ImageGrab.grab(xdisplay=screen.env["DISPLAY"])).astype(int)
        red, green, blue = pixels.transpose(2, 0, 1)
        return (red > 2 * green).sum() > 20 and (green > np.maximum(red, blue) + 12).sum() > 100

    screen.viewer = subprocess.Popen([*ball, tmp_path / "ball.save"], env=screen.env, stdout=subprocess.PIPE)
    deadline = time.monotonic() + PATIENCE
    while not shows_both():
        assert screen.viewer.poll() is None and time.monotonic() < deadline
        time.sleep(0.1)
    screen.do("mousemove", "60", "60", "key", "Escape")
    assert b"saved" in screen.viewer.communicate(timeout=PATIENCE)[0]
    assert play(ball, tmp_path / "ball.save", 0)[0][1] > 0
