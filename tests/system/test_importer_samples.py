"""Files from real projects, in the folder that SWARD_SAMPLES names, against what other decoders read;
and its meshes as sectors."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from image_files import COVER, DENSITY, GROUND_0, TERRAIN, run_import

SAMPLES = os.environ.get("SWARD_SAMPLES")
pytestmark = pytest.mark.skipif(not SAMPLES, reason="SWARD_SAMPLES is not set")


def for_each_file(*patterns):
    paths = sorted(path for pattern in patterns for path in Path(SAMPLES).glob(pattern)) if SAMPLES else []
    return pytest.mark.parametrize("path", paths, ids=[path.name for path in paths])


def import_sample(kind, path, **options):
    return run_import(kind, {path.name: path.read_bytes()}, **options)


@for_each_file("heights/*")
def test_a_real_heightmap_has_its_known_samples(path):
    listing = json.loads(Path(SAMPLES, "heights.json").read_text())
    known = next(entry for entry in listing if entry["file"] == path.name)
    imported = import_sample("heights", path)
    samples = imported[TERRAIN]
    assert samples.shape == (known["height"], known["width"])
    assert imported.layers[TERRAIN]["type"] == known["kind"]

    corners = np.array(known["corners"], float)
    if known["kind"] == "f32":
        corners[(corners == known["nodata"]) | (corners == -32768)] = np.nan
    else:
        assert imported["nodata"] == known["nodata"]
    assert_array_equal(samples[[0, 0, -1, -1], [0, -1, 0, -1]], corners)

    # The listing counts this file's untagged voids as samples.
    lowest = -10 if path.name == "gazebo_dem_unfinished.tif" else known["min"]
    holes = {"gazebo_dem_unfinished.tif": 282, "landlab_hugo_site.asc": 2028, "rioxarray_dem_3m.tif": 52119}
    assert (imported["min"], imported["max"]) == (lowest, known["max"])
    assert imported["holes"] == holes.get(path.name, 0)
    assert "noise" not in imported.warnings


@for_each_file("maps/*")
def test_a_real_map_keeps_its_bytes(path):
    expected = np.atleast_3d(Image.open(path))
    imported = import_sample("ground", path, living=[0])
    assert len(imported.layers) == expected.shape[2] + 1
    assert_array_equal(np.dstack([imported[GROUND_0 + n] for n in range(expected.shape[2])]), expected)
    assert_array_equal(imported[COVER], expected[..., 0])


@for_each_file("maps/*")
def test_only_real_splat_maps_look_like_splat_maps(path):
    imported = import_sample("control", path)
    assert ("splat map," in imported.warnings) == (path.name in ("hterrain_splat.png", "jme_alphamap.png"))
    assert_array_equal(imported[DENSITY], np.atleast_3d(Image.open(path))[..., 0])


@for_each_file("pngsuite/*.png")
def test_every_kind_of_png_reads_as_pillow_reads_it(path):
    picture = Image.open(path)
    if picture.mode.startswith("I"):
        assert_array_equal(import_sample("heights", path)[TERRAIN], picture)
        return

    imported = import_sample("ground", path, living=[0])
    has_alpha = "A" in picture.mode or "transparency" in picture.info
    assert (GROUND_0 + 3 in imported.layers) == has_alpha
    # Pillow drops the low byte of 16-bit colour instead of rounding, and applies a transparent colour
    # rightly only at 8 bits.
    bits = int(path.stem[-2:]) if path.stem[-2:].isdigit() else 8
    expected = np.asarray(picture.convert("RGBA"))
    for n in range(4):
        if GROUND_0 + n in imported.layers and (n < 3 or bits == 8 or picture.mode not in ("L", "RGB")):
            assert_allclose(imported[GROUND_0 + n].astype(int), expected[..., n], rtol=0, atol=bits == 16)


@for_each_file("meshes/*.glb", "meshes/*.gltf", "meshes/*.obj", "meshes/*.fbx")
def test_a_real_mesh_is_a_sector_as_it_is(daemon, path):
    daemon.sward("level create a")
    added = daemon.sward("sector add a/s", path.resolve())
    assert all("if it is in centimetres" in warning for warning in added["warnings"]) and daemon.blades() == 0
    [mesh] = added["meshes"]
    span = daemon.sward("map export a/s world.png --layer world")
    low, size = np.array(span["low"]), np.subtract(span["high"], span["low"])
    world = np.array(Image.open(daemon.folder / "world.png"))  # Pillow keeps the upper 8 bits
    on_mesh = world[..., 3] > 0
    places = low + (world[on_mesh][:, :3] + 0.5) / 256 * size

    def paint(centre, radius):
        daemon.sward("paint a/s --channel density --value 1 --hardness 1 --radius", radius, ",".join(map(str, centre)))
        mask = daemon.exported_map(target="a/s")[..., 0]
        assert not mask[~on_mesh].any()
        return mask[on_mesh]

    across = np.linalg.norm(size)
    centre, radius, slack = places[len(places) // 2], across / 6, across / 256
    mask, away = paint(centre, radius), np.linalg.norm(places - centre, axis=1)
    assert (mask[away < radius - slack] == 255).all() and not mask[away > radius + slack].any()
    assert 0 < mask.mean() < 255

    assert (paint(low + size / 2, across) == 255).all()
    density = 64 if mesh["area"] < 1e4 else 1
    daemon.sward(f"set a/s density={density}")
    assert daemon.blades() == pytest.approx(mesh["area"] * density, rel=0.02)
