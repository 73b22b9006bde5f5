"""Heights and maps on their way through the daemon and back."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from harness import Watch
from image_files import hills, noise, png, tiff

SAMPLES = Path(os.environ.get("SWARD_SAMPLES") or "no samples").resolve()
NEUTRAL = [255, 128, 0, 128]


def test_heights_are_reported_in_samples_and_metres(field):
    ramp = png(np.tile(np.arange(30000, 30256, dtype="u2"), (3, 1)))
    reply = field.sward("terrain add a/h --size 80,9 --height-range 0,655.35 --heights", field.file("r.png", ramp))
    assert (reply["width"], reply["height"]) == (256, 3)
    assert (reply["min"], reply["max"]) == (pytest.approx(300), pytest.approx(302.55))
    assert field.sward("terrain heights a/h r.png")["height-range"] == [0, 655.35]

    guessed = field.run("terrain", "add", "a/i", "--size", "80,9", "--heights", "r.png")
    assert "--height-range" in guessed.stderr and field.surface("i")["height-range"] == [0, 10]
    metres = field.sward("terrain heights a/h", field.file("m.tif", tiff(hills(9, 9, -12.5, 900, "f4"))))
    assert (metres["min"], metres["max"], metres["height-range"]) == (-12.5, 900, None)


def test_column_0_row_0_is_the_corner_at_the_origin_and_holes_grow_nothing(field):
    corner = np.zeros((5, 5), "u1")
    corner[0, 4] = 255
    field.sward("terrain heights a/g --height-range 0,9", field.file("corner.png", png(corner)))
    field.sward("set a/g min-altitude=0.01")
    assert field.sward("watch a --near 56,8 --radius 1 --until-idle 0")["blades"] == field.blades() > 1000
    field.sward("terrain heights a/g corner.png --flip-rows")
    assert field.sward("watch a --near 56,56 --radius 1 --until-idle 0")["blades"] > 1000

    field.sward("set a/g min-altitude=none")
    assert field.sward("terrain heights a/g corner.png --flip-rows --nodata 255")["holes"] == 1
    assert field.blades() == pytest.approx(64 * 64 * 16 * 15 / 16, abs=100)


def test_new_heights_keep_the_painting_and_patch_only_the_chunks_they_move(field):
    heights = hills(65, 65, 0, 60000, "u2")
    field.sward("terrain heights a/g --height-range 0,9", field.file("hills.png", png(heights)))
    field.sward("paint a/g --channel density --value 0.3 --radius 30 20,20")
    painted, blades = field.exported_map(), field.blades()
    watch = Watch(field, "a")
    heights[20:28, 36:44] += 5000
    field.sward("terrain heights a/g", field.file("hills.png", png(heights)))
    patches, contents = watch.finish()
    assert [patch["chunk"] for patch in patches] == [6]
    assert (contents, field.blades()) == (field.contents(), blades)
    assert_array_equal(field.exported_map(), painted)


def test_a_control_map_comes_back_byte_for_byte(field):
    assert (field.exported_map() == NEUTRAL).all()
    texels = noise(77, 333, 4)
    texels[3, 5] = [200, 128, 50, 0]
    field.sward("map import a/g", field.file("map.png", png(texels)))
    assert_array_equal(field.restart("--tile-mb", 0).exported_map(), texels)
    assert_array_equal(field.exported_map("--flip-rows"), texels[::-1])

    texels[..., 3] = 255
    assert "wind" in field.sward("map import a/g", field.file("map.png", png(texels)))["warnings"][0]


def test_masks_go_into_their_own_channels_at_the_size_of_the_first(field):
    first = noise(40, 50)
    before = field.sward("map import a/g --channel density", field.file("first.png", png(first)))["map"]
    field.file("second.png", png(np.full((9, 9), 55, "u1")))
    after = field.sward("map import a/g --channel dryness --invert second.png")["map"]
    assert_array_equal(field.exported_map()[..., 0], first)
    assert (field.exported_map()[..., 1:] == [128, 200, 128]).all()
    assert after["id"] == before["id"]
    assert [name for name, now in after["revisions"].items() if now != before["revisions"][name]] == ["dryness"]


def test_a_refused_import_changes_nothing(field):
    field.sward("paint a/g --channel density --value 0 --radius 5 9,9")
    before = field.sward("level show a")
    assert "cut.png" in field.refusal("map import a/g", field.file("cut.png", png(noise(200, 200, 4))[:-9000]))
    assert "JPEG" in field.refusal("terrain heights a/g", field.file("photo.png", b"\xff\xd8\xff\xe0" + bytes(99)))
    assert "byte 99" in field.refusal("map import a/g --layer presets",
                                      field.file("p.png", png(np.full((2, 2), 99, "u1"))))
    assert field.sward("level show a") == before


def test_a_resized_map_is_the_same_picture_under_the_same_id(field):
    field.sward("paint a/g --channel dryness --value 1 --radius 12 --hardness 0 20,40")
    field.sward("paint a/g --preset lawn --radius 12 40,20")
    painted, presets, before = field.exported_map(), field.exported_map("--layer", "presets"), field.surface()["map"]
    assert field.sward("map resize a/g 384,256")["map"]["id"] == before["id"]
    shrunk = field.exported_map().reshape(128, 2, 128, 3, 4).mean(axis=(1, 3))
    assert np.abs(shrunk - painted).max() < 2
    field.restart().sward("map resize a/g 256,256 --layer presets")
    assert_array_equal(field.exported_map("--layer", "presets")[::2, ::2], presets)


def test_a_linked_map_refuses_brushes_follows_its_file_and_can_be_copied(field):
    texels = np.full((128, 128, 4), NEUTRAL, "u1")
    texels[:, :8, 0] = 0
    linked = field.sward("map import a/g --linked", field.file("map.png", png(texels)))["map"]
    assert "sward map copy" in field.refusal("paint a/g --channel density --value 0 --radius 1 9,9")

    watch = Watch(field, "a")
    texels[120, 120, 1] = 255
    texels[3, 3, 3] = 7
    assert field.sward("map import a/g", field.file("map.png", png(texels)))["map"]["linked"]
    assert [patch["chunk"] for patch in watch.finish()[0]] == [15]
    assert_array_equal(field.exported_map(), texels)

    field.sward("terrain add a/h --flat --size 9,9")
    copy = field.sward("map copy a/g a/h")["map"]
    assert field.surface()["map"]["id"] == linked["id"] != copy["id"]
    assert copy["revisions"] == field.surface()["map"]["revisions"] and not copy["linked"]
    assert field.sward("map copy a/g")["map"]["id"] not in (linked["id"], copy["id"])
    field.sward("paint a --channel density --value 0 --radius 1 9,9")


def test_the_default_ground_is_grass_whose_dead_share_is_the_dryness(field):
    field.sward("paint a/g --channel dryness --value 0.8 --radius 12 20,40")
    field.sward("paint a/g --channel density --value 0 --radius 12 40,40")
    field.sward("volume add a --shape box --at 9,0,9 --size 9,9,9 --mode add --dryness 1")
    dryness = field.exported_map()[..., 2]
    assert_array_equal(field.exported_map("--layer", "ground"), np.dstack([255 - dryness, dryness, 0 * dryness]))


def test_splat_maps_set_cover_and_dryness_and_follow_it_in_their_own_layout(field):
    weights = np.random.default_rng(1).multinomial(255, [0.1, 0.2, 0.1, 0.1, 0.2, 0.1, 0.2], (64, 64)).astype("u1")
    field.file("one.png", png(weights[..., :4]))
    field.file("two.png", png(weights[..., 4:]))
    field.sward("map import a/g one.png two.png --layer ground --living r,2r --dead g")
    grass = weights[..., [0, 1, 4]].sum(axis=2)
    assert field.blades() == pytest.approx(64 * 64 * 16 * grass.mean() / 255, rel=0.02)
    assert np.abs(field.exported_map()[..., 2] - 255.0 * weights[..., 1] / grass).max() <= 0.5

    def exported():
        field.sward("map export a/g 1.png 2.png --layer ground")
        return np.dstack([np.array(Image.open(field.folder / name)) for name in ("1.png", "2.png")])

    assert_array_equal(exported(), weights)
    blades = field.blades()
    field.sward("paint a/g --channel dryness --value 1 --radius 12 20,20")
    field.sward("paint a/g --channel dryness --restore --radius 12 45,45")
    painted = exported()
    assert_array_equal(painted[..., [0, 1, 4]].sum(axis=2), grass)
    assert_array_equal(painted[..., [2, 3, 5, 6]], weights[..., [2, 3, 5, 6]])
    assert np.abs(painted[..., 1] - grass * (field.exported_map()[..., 2] / 255)).max() <= 0.51
    assert (painted[20, 20, 1], painted[45, 45, 1], field.blades()) == (grass[20, 20], 0, blades)


@pytest.mark.skipif(not SAMPLES.exists(), reason="SWARD_SAMPLES names no folder")
def test_real_heightmaps_and_maps_grow_grass(field):
    for known in json.loads((SAMPLES / "heights.json").read_text()):
        reply = field.sward("terrain heights a/g", SAMPLES / "heights" / known["file"])
        assert (reply["width"], reply["height"]) == (known["width"], known["height"])
        assert reply["max-sample"] == pytest.approx(known["max"])
        assert (field.blades() == 64 * 64 * 16) == (reply["holes"] == 0)
    for path in (SAMPLES / "maps").iterdir():
        if field.surface()["map"]:
            field.sward("map remove a/g")
        field.sward("map import a/g --channel density --from r", path)
        with Image.open(path) as picture:
            assert_array_equal(field.exported_map()[..., 0], np.array(picture.convert("RGBA"))[..., 0])


def test_new_heights_keep_the_range_and_holes_that_were_given(field):
    field.file("unit.tif", tiff(hills(9, 9, 0, 1, "f4")))
    field.sward("terrain heights a/g unit.tif --height-range 0,40")
    assert field.sward("terrain heights a/g unit.tif")["max"] == 40
    field.file("holed.png", png(hills(9, 9, 0, 255, "u1")))
    field.sward("terrain heights a/g holed.png --nodata 0")
    assert field.sward("terrain heights a/g holed.png")["nodata"] == 0


def test_an_import_that_would_lose_painting_says_so(field):
    field.sward("paint a/g --channel dryness --value 1 --radius 5 16,16")
    assert "--channel density" in field.refusal("map import a/g", field.file("mask.png", png(noise(9, 9))))
    ground = "map import a/g --layer ground --living r --dead g " + field.file("splat.png", png(noise(9, 9, 3)))
    assert "has been replaced" in field.sward(ground)["warnings"][-2]
    dryness = field.exported_map()
    assert "not the file" in field.sward(ground, "--flip-rows")["warnings"][-1]
    assert_array_equal(field.exported_map(), dryness)


def test_a_large_brush_through_many_points_is_painted_whole(field):
    field.sward("terrain add a/h --flat --size 256,256 --map-size 2048,2048")
    field.sward("paint a/h --channel wind --value 0 --radius 80", *(f"{110 + i},128" for i in range(36)))
    assert not field.exported_map(target="a/h")[1024, 600:1450, 3].any()
