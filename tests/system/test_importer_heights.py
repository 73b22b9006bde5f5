"""Heightmaps of every format keep their samples, and say what was guessed."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from image_files import (TERRAIN, Refused, ascii_grid, by_pillow, exr, geo_keys, hills, noise, png, png_chunk,
                         run_import, tga, tiff)

BYTES = hills(70, 37, 0, 255, "u1")
WORDS = hills(70, 37, 100, 65000, "u2")
SIGNED = hills(70, 37, -400, 8000, "i2")
FLOATS = hills(70, 37, -12.5, 900.25, "f4")
HALVES = FLOATS.astype("f2")


def heights(name, content, **options):
    return run_import("heights", {name: content}, **options)


def as_rgba(grey):
    return np.dstack([grey, grey, grey, np.full_like(grey, np.iinfo(grey.dtype).max)])


FORMATS = {
    "8-bit.png": (png(BYTES), BYTES),
    "16-bit.png": (png(WORDS), WORDS),
    "interlaced.png": (png(WORDS, interlaced=True), WORDS),
    "rgba.png": (png(as_rgba(WORDS)), WORDS),
    "palette.png": (by_pillow(255 - BYTES, "PNG", np.arange(256, dtype="u1")[::-1].repeat(3)), BYTES),
    "grey.tga": (tga(BYTES), BYTES),
    "8-bit.tif": (tiff(BYTES), BYTES),
    "big-endian.tif": (tiff(WORDS, order=">"), WORDS),
    "lzw.tif": (by_pillow(WORDS, "TIFF", compression="tiff_lzw"), WORDS),
    "planar.tif": (tiff(as_rgba(WORDS), planar=True), WORDS),
    "signed.tif": (tiff(SIGNED), SIGNED),
    "tiled.tif": (tiff(FLOATS, tile=32, deflate=True), FLOATS),
    "half.tif": (tiff(HALVES, order=">"), HALVES.astype("f4")),
    "double.tif": (tiff(FLOATS.astype("f8"), order=">"), FLOATS),
    "int32.tif": (tiff(SIGNED.astype("i4")), SIGNED.astype("f4")),
    "turned.tif": (tiff(WORDS[::-1, ::-1], tile=16, tags={274: [3]}), WORDS),
    "float.exr": (exr({"Y": FLOATS}), FLOATS),
    "half.exr": (exr({c: HALVES for c in "RGBA"}), HALVES.astype("f4")),
    "red.exr": (exr({"R": FLOATS, "G": np.zeros_like(FLOATS), "B": np.zeros_like(FLOATS)}), FLOATS),
    "layered.exr": (exr({f"View.Combined.{c}": FLOATS for c in "RGB"}), FLOATS),
    "tiled.exr": (exr({"depth": FLOATS}, tile=32), FLOATS),
    "bottom-up.exr": (exr({"Y": FLOATS}, bottom_up=True, corner=(-5, 9)), FLOATS),
    "grid.asc": (ascii_grid(FLOATS), FLOATS),
}


@pytest.mark.parametrize("name", FORMATS)
def test_samples_and_their_type_are_kept(name):
    content, expected = FORMATS[name]
    imported = heights(name, content)
    assert imported[TERRAIN].dtype == expected.dtype
    assert_array_equal(imported[TERRAIN], expected)
    assert (imported["width"], imported["height"]) == (70, 37)
    assert (imported["min"], imported["max"], imported["holes"]) == (expected.min(), expected.max(), 0)
    assert imported["elevation"] == (expected.dtype.kind != "u")
    assert not imported.warnings and not imported.guesses


@pytest.mark.parametrize("name", ["16-bit.png", "signed.tif", "float.exr", "grid.asc"])
def test_content_counts_for_more_than_the_extension(name):
    content, expected = FORMATS[name]
    assert_array_equal(heights("hills.raw", content)[TERRAIN], expected)


@pytest.mark.parametrize("flip, raised_at", [(False, [0, 0]), (True, [2, 0])])
def test_a_raised_corner_stays_at_the_origin_unless_rows_are_flipped(flip, raised_at):
    samples = np.zeros((3, 5), "u2")
    samples[0, 0] = 9000
    assert np.argwhere(heights("corner.png", png(samples), flip_rows=flip)[TERRAIN]).tolist() == [raised_at]


def test_a_shallow_16_bit_ramp_is_not_terraced():
    imported = heights("ramp.png", png(np.tile(np.arange(30000, 30256, dtype="u2"), (2, 1))))
    assert len(np.unique(imported[TERRAIN])) == 256
    assert imported["format"] == "PNG, 16-bit grey"


def test_gamma_is_not_applied_to_heights():
    content = png(np.full((4, 4), 128, "u1"), png_chunk(b"gAMA", struct.pack(">I", 100000)))
    assert (heights("grey.png", content)[TERRAIN] == 128).all()


def test_a_coloured_picture_is_refused():
    pixels = as_rgba(BYTES)
    pixels[-1, -1, 2] ^= 1
    with pytest.raises(Refused, match="photo.png: its red, green and blue differ"):
        heights("photo.png", png(pixels))


def test_a_single_row_is_refused():
    with pytest.raises(Refused, match="at least 2 x 2"):
        heights("row.png", png(BYTES[:1]))


def test_transparency_is_ignored_with_a_warning():
    imported = heights("cut.png", png(np.dstack([BYTES, BYTES])))
    assert_array_equal(imported[TERRAIN], BYTES)
    assert "transparency" in imported.warnings


SQUARES = {
    "full range": hills(129, 129, 0, 65535, "u2"),
    "shallow": hills(129, 129, 0, 1500, "u2"),
    "ramp": np.tile(np.arange(30000, 30256, dtype="u2"), (256, 1)),
    "metres": hills(129, 129, -20, 300, "f4"),
    "whole metres": hills(128, 128, 0, 300, "f4").round(),
    "normalised": hills(64, 64, 0, 1, "f4"),
}


@pytest.mark.parametrize("order, word", [("<", "little"), (">", "big")])
@pytest.mark.parametrize("terrain", SQUARES)
def test_a_raw_gives_the_same_terrain_in_either_byte_order(terrain, order, word):
    samples = SQUARES[terrain]
    imported = heights("hills.RAW", samples.astype(samples.dtype.newbyteorder(order)).tobytes())
    assert_array_equal(imported[TERRAIN], samples)
    assert f"taken as {word}-endian; pass --byte-order" in imported.guesses
    assert "--raw-size" in imported.guesses and "--raw-type" in imported.guesses
    assert "noise" not in imported.warnings


@pytest.mark.parametrize("side, low, high", [(257, 0, 255), (256, 0, 255), (256, 60, 70)])
def test_an_8_bit_raw_is_not_taken_for_deeper_samples(side, low, high):
    samples = hills(side, side, low, high, "u1")
    imported = heights("hills.raw", samples.tobytes())
    assert_array_equal(imported[TERRAIN], samples)
    assert "taken as 8-bit samples (u8); pass --raw-type" in imported.guesses


def test_a_raw_widened_from_8_bits_is_not_taken_for_big_endian():
    samples = hills(65, 65, 0, 255, "u2") << 8
    assert_array_equal(heights("hills.r16", samples.tobytes())[TERRAIN], samples)


def test_flags_override_every_guess():
    imported = heights("hills.bin", WORDS.tobytes(), raw_size=[37, 70], raw_type="u16", byte_order="big")
    assert_array_equal(imported[TERRAIN], WORDS.byteswap().reshape(70, 37))
    assert not imported.guesses


def test_an_oblong_raw_needs_its_size():
    with pytest.raises(Refused, match="hills.r32: 10360 bytes fit no square.*--raw-size"):
        heights("hills.r32", FLOATS.tobytes())
    with pytest.raises(Refused, match="do not fit 70 x 38.*--raw-size"):
        heights("hills.r32", FLOATS.tobytes(), raw_size=[70, 38])
    assert_array_equal(heights("hills.r32", FLOATS.tobytes(), raw_size=[70, 37])[TERRAIN], FLOATS)


def test_an_oblong_raw_with_the_length_of_a_square_is_called_noise():
    imported = heights("wide.raw", hills(128, 64, 0, 65535, "u2").tobytes())
    assert "looks like noise; check --raw-size" in imported.warnings


def test_an_r16_of_bytes_is_refused_with_the_flag_that_reads_it():
    with pytest.raises(Refused, match="fit 257 x 257 at 8 bits, not 16; pass --raw-type u8"):
        heights("hills.r16", bytes(257 * 257))


def test_raw_flags_on_another_format_are_reported_as_ignored():
    assert "--byte-order were ignored" in heights("hills.png", png(WORDS), byte_order="big").warnings


def test_an_srtm_tile_is_big_endian_metres_with_voids():
    samples = hills(1201, 1201, -50, 3000, "i2")
    samples[5, 6:9] = -32768
    imported = heights("N44W072.HGT", samples.astype(">i2").tobytes())
    assert_array_equal(imported[TERRAIN], samples)
    assert [imported[key] for key in ("min", "holes", "nodata", "elevation")] == [-50, 3, -32768, True]
    assert not imported.warnings and not imported.guesses


def test_every_kind_of_float_hole_becomes_one_nan():
    samples = FLOATS.copy()
    samples[0, :7] = [np.nan, -np.nan, np.inf, -np.inf, -32768, -9999, np.finfo("f4").min]
    imported = heights("dem.tif", tiff(samples, tags={42113: "-9999"}))
    assert (imported[TERRAIN][0, :7].view("u4") == 0x7FC00000).all()
    assert [imported[key] for key in ("min", "max", "holes", "nodata")] == [-12.5, 900.25, 7, None]


def test_tagged_and_untagged_integer_holes_become_one_value():
    samples = SIGNED.copy()
    samples[0, :2] = [-9999, -32768]
    imported = heights("dem.tif", tiff(samples, tags={42113: "-9999"}))
    assert imported[TERRAIN][0, :2].tolist() == [-9999, -9999]
    assert [imported[key] for key in ("min", "holes", "nodata")] == [-400, 2, -9999]


def test_the_tiles_that_a_sparse_geotiff_leaves_out_are_holes():
    tags = {42113: "-9999", 325: [0, 512], **geo_keys({1024: 1})}
    imported = heights("dem.tif", tiff(SIGNED[:16, :32], tile=16, tags=tags))
    assert imported["holes"] == 256
    assert_array_equal(imported[TERRAIN][:, 16:], SIGNED[:16, 16:32])


def test_the_nodata_flag_overrides_the_tag():
    imported = heights("dem.tif", tiff(np.array([[0, 7], [7, 9]], "u2"), tags={42113: "0"}), nodata=7)
    assert [imported[key] for key in ("min", "holes", "nodata")] == [0, 2, 7]


def test_a_nodata_that_no_sample_can_hold_is_reported():
    imported = heights("hills.png", png(WORDS), nodata=-1)
    assert imported["nodata"] is None and "--nodata -1 matches nothing" in imported.warnings


def test_an_untagged_minus_9999_is_pointed_out():
    assert "pass --nodata -9999" in heights("dem.tif", tiff(np.array([[-9999, 1], [2, 3]], "i2"))).warnings


def test_nothing_but_holes_is_refused():
    with pytest.raises(Refused, match="every sample is a hole"):
        heights("sea.tif", tiff(np.full((2, 2), np.nan, "f4")))


def test_floats_that_disagree_with_the_presence_of_a_range_are_pointed_out():
    normalised, metres = exr({"Y": hills(8, 8, 0, 1, "f4")}), exr({"Y": FLOATS})
    assert "look normalised" in heights("stamp.exr", normalised).warnings
    assert not heights("stamp.exr", normalised, has_range=True).warnings
    assert "leave the range out" in heights("dem.exr", metres, has_range=True).warnings


def test_lost_precision_is_reported():
    assert "lost precision" in heights("fine.tif", tiff(hills(8, 8, 1000, 1001, "f8"))).warnings


def test_the_span_of_a_wide_integer_becomes_0_to_1_for_a_range():
    imported = heights("wide.tif", tiff(np.array([[0, 2**31], [2**30, 2**32 - 1]], "u4")), has_range=True)
    assert imported[TERRAIN].tolist() == [[0, 0.5], [0.25, 1]]
    assert [imported[key] for key in ("min", "max", "elevation")] == [0, 1, False]


@pytest.mark.parametrize("keys, cell_size", [
    ({1024: 1, 3076: 9001}, [2, 3]),
    ({1024: 1, 3076: 9002}, pytest.approx([0.6096, 0.9144])),
    ({1024: 2}, None),
], ids=["metres", "feet", "degrees"])
def test_a_geotiff_is_elevation_and_gives_its_cell_size_in_metres(keys, cell_size):
    imported = heights("dem.tif", tiff(BYTES, tags={33550: [2.0, 3.0, 0.0], **geo_keys(keys)}))
    assert imported["elevation"] and imported.report.get("cell-size") == cell_size


@pytest.mark.parametrize("tags, warning", [
    (geo_keys({4099: 9002}), "in feet"),
    ({42112: '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'}, "of 0.1"),
])
def test_geotiff_heights_in_other_units_are_pointed_out(tags, warning):
    assert warning in heights("dem.tif", tiff(SIGNED, tags=tags)).warnings


@pytest.mark.parametrize("content, message", [
    (exr({"Y": FLOATS}, compression=8), "unsupported: .*save it with ZIP"),
    (exr({"U": FLOATS, "V": FLOATS}), "none of its 2 channels"),
    (exr({"Y": noise(4, 4, dtype="u4")}), "integer or subsampled"),
], ids=["DWA", "no heights", "integers"])
def test_an_exr_that_cannot_be_read_says_why(content, message):
    with pytest.raises(Refused, match=message):
        heights("odd.exr", content)


GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\nNODATA_value -9999\n1.5 2 3\n4 -9999 6.25\n"


@pytest.mark.parametrize("content", [
    GRID.encode(),
    GRID.encode("utf-8-sig"),
    GRID.encode("utf-16"),
    b"\xfe\xff" + GRID.encode("utf-16-be"),
    GRID.upper().replace("\n", "\r\n\r\n").encode(),
    ("\n\n" + GRID.replace(" ", "\t  ").rstrip()).encode(),
    GRID.replace("2 3\n4", "2\n3 4").encode(),
    GRID.replace("corner", "center").replace("cellsize 2.5", "dx 2.5\ndy 2.5").encode(),
    GRID.replace("-9999", "nan").replace("6.25", "+0.625E1").encode(),
    GRID.replace(".", ",").encode(),
], ids=["plain", "BOM", "UTF-16", "UTF-16BE", "CRLF", "spaces", "wrapped", "dx", "nan", "decimal commas"])
def test_an_ascii_grid_is_read_however_it_was_saved(content, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    imported = heights("site.txt", content)
    assert_array_equal(imported[TERRAIN], [[1.5, 2, 3], [4, np.nan, 6.25]])
    assert imported["cell-size"] == [2.5, 2.5]
    assert bool(imported.warnings) == (b"," in content)


@pytest.mark.parametrize("old, new, message", [
    ("cellsize", "celsize", 'line 5: "celsize" is not a key.*did you mean "cellsize"'),
    ("nrows 2\n", "", "no whole number for nrows"),
    ("nrows 2", "nrows 2.5", "no whole number for nrows"),
    ("nrows 2", "nrows", "line 2: nrows must be followed by a number"),
    ("nrows 2", "ncols 2", "line 2: ncols is given twice"),
    (" 6.25", "", "ends after 5 of its 3 x 2 samples"),
    ("6.25", "6.25 7", 'line 8: "7" follows the last'),
    ("6.25", "6.25m", 'line 8: "6.25m" is not a number'),
    ("1.5 2 3", "1, 2, 3", 'line 7: "1," is not a number'),
])
def test_a_faulty_ascii_grid_is_refused_with_the_place(old, new, message):
    with pytest.raises(Refused, match="site.asc: .*" + message):
        heights("site.asc", GRID.replace(old, new).encode())


def test_an_ascii_grid_with_its_sides_swapped_is_pointed_out():
    assert "swap ncols and nrows" in heights("site.asc", ascii_grid(BYTES, ncols=37, nrows=70)).warnings


def test_an_ascii_grid_in_degrees_has_no_cell_size():
    content = ascii_grid(BYTES, xllcorner=-72, yllcorner=44, cellsize=0.000833)
    assert "cell-size" not in heights("site.asc", content).report
