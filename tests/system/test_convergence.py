"""Whatever is done by whom, every copy ends equal to a bake from nothing."""

import os
import random
import subprocess

import pytest

from harness import BIN, PATIENCE, Watch, read_line
from image_files import hills, noise, png
from mesh_files import box, glb


def random_command(dice, daemon, number):
    x, z = dice.uniform(0, 64), dice.uniform(0, 64)
    return dice.choice([
        f"volume add a --shape sphere --at {x},5,{z} --size 14,40,9 --blend 2 --mode add --dryness 0.7",
        f"mesh set a crate at={x / 9},0,{z / 9} rotate={x},{z},0",
        f"mesh set a crate scale={dice.uniform(0.5, 2)} paintable=on",
        f"mesh copy a crate at={x / 9},1,0",
        f"volume set a road --at {x - 32},0,0",
        f"set a/g density={dice.uniform(4, 12)} max-slope={dice.uniform(25, 60)}",
        f"species set a meadow-grass height={dice.uniform(0.2, 1)}",
        f"preset set a meadow fern={dice.randrange(3)}",
        f"terrain add a/t{number} --flat --size 9,9 --origin {x},20,{z} --map-size 20,20",
        f"map import a/g {daemon.file('mask.png', png(noise(50, 70) | 128))} --channel density",
        f"terrain heights a/g {daemon.file('new.png', png(hills(40, 40, 0, dice.randrange(65536), 'u2')))}",
    ])


@pytest.mark.parametrize("seed, flags", [(1, []), (2, ["--threads", 1]), (3, ["--cache-mb", 0, "--tile-mb", 0])])
def test_several_clients_and_commands_at_once(daemon, seed, flags):
    daemon.restart(*flags)
    daemon.file("hills.png", png(hills(33, 33, 0, 65535, "u2")))
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --heights hills.png --size 64,64 --height-range 0,9 density=8")
    daemon.sward("volume add a --name road --shape path --width 3 --density 0 30,0 34,64")
    daemon.file("crate.glb", glb(box(6)))
    daemon.sward("sector add a/yard crate.glb origin=30,-3,30 density=8 texel-size=0.2")
    watch = Watch(daemon, "a")
    with subprocess.Popen([BIN / "crowd", daemon.url, "a", "4", str(seed)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as crowd:
        dice = random.Random(seed)
        for number in range(18):
            done = daemon.run(*random_command(dice, daemon, number).split())
            assert done.returncode == 0 or "painted or changed meanwhile" in done.stderr, done.stderr
        assert read_line(crowd.stdout) == "painted\n"
        copies = crowd.communicate(timeout=PATIENCE)[0].decode().splitlines()
    assert crowd.returncode == 0

    baked = daemon.contents()
    assert [sorted(copy.split()) for copy in copies] == [sorted(baked.values())] * 4
    assert watch.finish()[1] == baked
    assert daemon.restart().contents() == baked


def test_a_stroke_across_the_corner_of_four_chunks_patches_those_and_leaves_no_seam(field):
    watch = Watch(field, "a")
    assert watch.synced["blades"] == 64 * 64 * 16
    field.sward("paint a/g --channel density --value 0 --radius 3 30,30 34,34")
    patches, contents = watch.finish()
    assert sorted(patch["chunk"] for patch in patches) == [5, 6, 9, 10]
    assert all(patch["surface"] == "g" and patch["bytes"] < 500 and patch["blades"] < 4096 for patch in patches)
    assert contents == field.contents()


def test_a_watch_near_one_place_hears_nothing_of_another(field):
    watch = Watch(field, "a", "--near", "8,8", "--radius", 4)
    assert watch.synced["blades"] == 16 * 16 * 16
    field.sward("paint a/g --channel height --value 2 --radius 3 50,50")
    field.sward("paint a/g --channel wind --value 2 --radius 3 8,8")
    assert watch.finish()[0] == []


def test_every_kernel_and_number_of_threads_gives_one_hash(daemon):
    daemon.restart("--demo").sward("set demo/hills density=2")
    expected = daemon.contents("demo")
    kernels = ["scalar"] + (["sse2"] if os.uname().machine == "x86_64" else ["neon"])
    for kernel, threads in zip(kernels * 2, [1, 2, 3, 7]):
        daemon.restart("--threads", threads, env={**os.environ, "SWARD_ISA": kernel})
        assert f"{threads} workers on {kernel}" in daemon.log()
        assert daemon.contents("demo") == expected
