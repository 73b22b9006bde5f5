"""Usage, help, errors and output of `sward`."""

import os
import pty
import re
import shlex
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import BIN, PATIENCE, Watch
from image_files import hills, noise, png
from mesh_files import box, glb, obj

CAN_RENDER = (BIN / "sward-render").exists()


def commands(daemon):
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  +[A-Z]", daemon.run("--help").stdout, re.M)


def test_every_command_has_an_example_and_the_examples_work(daemon):
    for name in "hills.png", "hills-v2.png", "mask.png":
        daemon.file(name, png(noise(9, 9)))
    for name in "tower.glb", "tower-v2.glb", "rock.glb":
        daemon.file(name, glb(box()))
    daemon.file("wall.obj", obj(box()))
    daemon.file("roads.json", '[{"name": "lay-by", "density": 0}]')
    examples = {}
    for command in commands(daemon):
        if command not in ("render", "view"):
            text = daemon.run(*command.split(), "--help").stdout
            examples[command] = shlex.split(re.search(r"Example:\n  sward (.*)", text)[1])
    assert len(examples) > 30

    def order(command):
        last = ["sector remove", "preset remove", "species remove", "terrain remove", "level delete",
                "token create", "token list", "token revoke"]
        return last.index(command) + 1 if command in last else 0

    login = []
    for command in sorted(examples, key=order):
        if command == "map remove":
            daemon.sward("paint valley --preset lawn --radius 1 5,5")
        if command == "bake":
            daemon.sward("set valley/ground density=1")
        done = daemon.run(*examples[command], *login, *(["--until-idle", 0] if command == "watch" else []))
        assert done.returncode == 0 and done.stdout, (command, done.stderr)
        if command == "token create":
            login = ["--token", max(done.stdout.split(), key=len)]


@pytest.mark.parametrize("line, complaint", [
    ("pain a", 'did you mean "paint"'),
    ("sector list a", '"sward sector --help"'),
    ("level craete a", 'did you mean "level create"'),
    ("level show", "something is missing"),
    ("level show a b", "one argument too many"),
    ("level create ..", "dot"),
    ("watch a/g", "a level alone"),
    ("terrain add a --flat --size 1,1", "as in demo/hills"),
    ("terrain add a/h --size 1,1", "--heights FILE or --flat"),
    ("terrain add a/h --flat", "--size X,Z"),
    ("terrain add a/h --flat --size 64", "2 numbers"),
    ("terrain add a/h --flat --sise 1,1", "did you mean --size"),
    ("set a/g density", "KEY=VALUE"),
    ("paint a/g --channel density --value 0 1,1", "--radius"),
    ("paint a/g --channel density --value 1.5 --radius 1 1,1", "from 0 to 1"),
    ("paint a/g --channel density --value 0,5 --radius 1 1,1", "such as 0.5"),
    ("paint a/g --channel colour --value 0 --radius 1 1,1", "density, height, dryness or wind"),
    ("paint a/g --channel wind --radius 1 1,1", "--restore"),
    ("paint a/g --channel wind --restore --radius 1", "points"),
    ("watch a --near 1,1", "go together"),
    ("map export a/g map.jpg", "PNG"),
])
def test_wrong_usage_exits_with_2(daemon, line, complaint):
    assert complaint in daemon.refusal(line, status=2)


@pytest.mark.parametrize("line, complaint", [
    ("level show b", 'no level "b"'),
    ("set a/gg seed=1", 'did you mean "g"'),
    ("set a/g seed=1 densty=3", 'did you mean "density"'),
    ("set a/g seed=1 density=-1", "from 0 to"),
    ("set a/g seed=1.5", "whole number"),
    ("set a/g density=2000", "lower density or chunk-size"),
    ("set a/g height-range=9,1", "LOW,HIGH"),
    ("terrain add a/g --flat --size 1,1", "already"),
    ("terrain add a/h --flat --size 1,1 rotate=0,45,0", "cannot be rotated or scaled"),
    ("terrain heights a/g missing.png", "missing.png"),
    ("paint a/g --channel density --value 0 --radius 1 -9,-9", "lies from 0,0 to 64,64"),
    ("paint a/g --preset lwan --radius 1 9,9", 'did you mean "lawn"'),
    ("species remove a lawn", 'in preset "lawn"'),
    ("preset remove a meadow", "default-preset"),
    ("volume add a --shape box --at 0,0,0 --size 1,1,1", "would do nothing"),
    ("volume add a --shape path --dryness 1 0,0 1,1", "density and height only"),
])
def test_a_refusal_exits_with_1_and_changes_nothing(field, line, complaint):
    before = field.sward("level show a")
    assert complaint in field.refusal(line)
    assert field.sward("level show a") == before


def test_a_daemon_that_is_not_there_is_named(daemon):
    daemon.stop()
    for line in "level list", "watch a":
        assert f"127.0.0.1:{daemon.port}" in daemon.refusal(line)


def test_names_stay_text_in_routes_files_and_the_log(daemon):
    level, surface = "<img src=x onerror=alert(1)> 50%+?#", "Wiese 'ä'; DROP TABLE levels:*"
    daemon.sward("level create", level)
    daemon.sward("terrain add --flat --size 8,8", f"{level}/{surface}")
    daemon.sward("paint --channel density --value 0 --radius 1 --as %s%n", f"{level}/{surface}", "4,4")
    daemon.sward("level export", level, "out")
    daemon.sward("level import b out")
    assert list(daemon.contents("b")) == [surface]
    assert daemon.contents("b") == daemon.restart().contents(level)
    daemon.sward("level delete --as %s%n", level)
    assert f'%s%n deletes level "{level}"' in daemon.log()


def test_points_can_come_from_a_file_as_editors_save_it(field):
    paint = "paint --channel dryness --value 1 --radius 2 --strength 0.5"
    points = [f"{5 + i / 2},{5 + i % 7}" for i in range(100)]
    field.sward("level copy a b")
    field.sward(paint, "a/g", *points)
    field.sward(paint, "b/g", "--points", field.file("trail.csv", "\ufeffX, Z\r\n\r\n" + "\r\n".join(points)))
    assert field.contents("a") == field.contents("b")
    assert field.exported_map()[..., 2].max() == 128
    rows = (f'"a; b";"{point.split(",")[1]}";{point.split(",")[0]};' for point in points)
    field.sward(paint, "b/g", "--points", field.file("trail.csv", "# by hand\nnote;z;x\n" + "\n".join(rows)))
    field.sward(paint, "a/g", *points)
    assert field.contents("a") == field.contents("b")
    for wrong in "2;2", "2,2,0.5", "#DIV/0!,2", '"1,030",2':
        field.file("trail.csv", f"1,1\n{wrong}\n")
        assert "trail.csv, line 2" in field.refusal(paint, "a/g", "--points", "trail.csv")


def test_long_work_shows_a_progress_bar_on_a_terminal(field):
    field.sward("set a/g size=60000,60000")
    ours, theirs = pty.openpty()
    with subprocess.Popen(field.command("bake", "a", "--dry-run"), stderr=theirs) as bake:
        shown = b""
        while b"%" not in shown:
            shown += os.read(ours, 200)
        bake.terminate()
        bake.wait(PATIENCE)
    os.close(ours)
    os.close(theirs)
    assert re.search(rb"bake \[[#.]{30}\] +\d+ %", shown)


def test_the_benchmarks_run():
    done = subprocess.run([BIN / "sward-bench", "--quick"], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("target: at") >= 12


def rendered(daemon, level, *flags):
    daemon.sward("render -o picture.png --size 96,96", level, *flags)
    with Image.open(daemon.folder / "picture.png") as picture:
        return np.array(picture.convert("RGB")).astype(int)


@pytest.mark.skipif(not CAN_RENDER, reason="built without the renderer")
def test_a_stroke_reaches_a_watcher_and_shows_as_a_path_in_the_picture(daemon):
    daemon.file("hills.png", png(hills(33, 33, 0, 65535, "u2")))
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --heights hills.png --size 32,32 --height-range 0,2")
    watch = Watch(daemon, "a")
    daemon.sward("paint a/g --channel density --value 0 --radius 3 16,0 16,32")
    assert len(watch.finish()[0]) == 4

    picture = rendered(daemon, "a", "--eye", "16,25,17", "--target", "16,0,16")
    greenness = (picture[..., 1] - picture[..., 0]).mean(axis=0)
    assert greenness[44:52].max() < 0 < min(greenness[:20].min(), greenness[-20:].min())
    framed = rendered(daemon, "a")
    assert (framed[..., 1] > framed[..., 2] + 15).mean() > 0.25
    assert "forward" in daemon.refusal("render a -o picture.png --pass sideways", status=2)


@pytest.mark.skipif(not CAN_RENDER, reason="built without the renderer")
def test_a_left_handed_level_keeps_its_numbers_and_is_seen_mirrored(daemon):
    lopsided = np.zeros((5, 7), "u1")
    lopsided[1, 5] = 255
    daemon.file("peak.png", png(lopsided))
    pictures = []
    for level, flags in ("a", ""), ("b", "--left-handed"):
        daemon.sward(f"level create {level} {flags}")
        daemon.sward(f"terrain add {level}/g --heights peak.png --size 24,16 --height-range 0,9 density=4")
        daemon.sward(f"paint {level}/g --channel density --value 0 --radius 3 4,12")
        pictures.append(rendered(daemon, level, "--eye", "12,7,36", "--target", "12,2,8", "--pass", "depth"))
    assert daemon.contents("a") == daemon.contents("b")
    assert np.abs(pictures[0] - pictures[1][:, ::-1]).mean() < 1 < np.abs(pictures[0] - pictures[1]).mean()

    daemon.sward("level export b out")
    daemon.sward("level import c out")
    assert daemon.sward("level show c")["left-handed"] and daemon.contents("c") == daemon.contents("a")
