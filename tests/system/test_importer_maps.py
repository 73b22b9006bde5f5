"""Control maps, masks, preset maps and splat maps are data: their bytes arrive as they were saved."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from image_files import (COVER, DENSITY, DRYNESS, GROUND_0, HEIGHT, PRESETS, WIND, Refused, by_pillow, exr,
                         noise, packed_tiles, png, png_chunk, run_import, tga, tiff)

RGBA = noise(67, 130, 4)
RGB, GREY = RGBA[..., :3], RGBA[..., 0]
PALETTE = noise(256, 3)


def control(name, content, **options):
    return run_import("control", {name: content}, **options)


def mask(pixels, **options):
    return control("mask.png", png(pixels), channel="density", **options)


WITH_ALPHA = {
    "plain.png": png(RGBA),
    "interlaced.png": png(RGBA, interlaced=True),
    "16-bit.png": png(RGBA.astype("u2") * 257),
    "top-down.TGA": tga(RGBA, comment=b"painted"),
    "bottom-up.tga": tga(RGBA, top_down=False),
    "right-to-left.tga": tga(RGBA, right_to_left=True),
    "run-length.tga": by_pillow(RGBA, "TGA", compression="tga_rle"),
    "a TGA with a footer.dat": by_pillow(RGBA, "TGA"),
    "lzw.tif": by_pillow(RGBA, "TIFF", compression="tiff_lzw"),
    "premultiplied.tif": tiff(RGBA, tags={338: [1]}),
    "planar.tif": tiff(RGBA, planar=True, tile=48),
    "float.tif": tiff(RGBA.astype("f4") / 255),
}

WITHOUT_ALPHA = {
    "rgb.png": (png(RGB), RGB),
    "rgb.tga": (tga(RGB), RGB),
    "rgb.tif": (tiff(RGB), RGB),
    "palette.png": (by_pillow(GREY, "PNG", PALETTE), PALETTE[GREY]),
    "palette.tga": (by_pillow(GREY, "TGA", PALETTE, compression="tga_rle"), PALETTE[GREY]),
    "palette.tif": (by_pillow(GREY, "TIFF", PALETTE), PALETTE[GREY]),
}


@pytest.mark.parametrize("name", WITH_ALPHA)
def test_a_control_map_keeps_all_four_bytes(name):
    imported = control(name, WITH_ALPHA[name])
    assert_array_equal(imported.control_map(), RGBA)
    assert [layer["fill"] for layer in imported["layers"]] == [255, 128, 0, 128]
    assert not imported.warnings and not imported.guesses


@pytest.mark.parametrize("name", WITHOUT_ALPHA)
def test_a_missing_alpha_is_neutral_wind(name):
    content, colours = WITHOUT_ALPHA[name]
    imported = control(name, content)
    assert_array_equal(imported.control_map(), np.dstack([colours, np.full_like(GREY, 128)]))
    assert not imported.warnings


@pytest.mark.parametrize("name, write", [("a.png", png), ("a.tga", tga), ("a.tif", tiff)])
def test_colour_under_zero_alpha_is_kept(name, write):
    texels = np.full((3, 3, 4), (200, 128, 50, 0), "u1")
    assert_array_equal(control(name, write(texels)).control_map(), texels)


@pytest.mark.parametrize("interlaced", [False, True])
def test_a_single_texel_that_is_neither_grey_nor_opaque_is_kept(interlaced):
    texels = np.dstack([GREY, GREY, GREY, np.full_like(GREY, 255)])
    texels[41, 77] = (1, 2, 3, 4)
    assert_array_equal(control("a.png", png(texels, interlaced=interlaced)).control_map(), texels)


def test_gamma_is_not_applied_to_a_mask():
    content = png(np.full((4, 4), 128, "u1"), png_chunk(b"gAMA", struct.pack(">I", 100000)))
    assert (control("grey.png", content, channel="dryness")[DRYNESS] == 128).all()


def test_a_transparent_colour_is_alpha():
    content = png(np.array([[(1, 2, 3), (4, 5, 6)]], "u1"), png_chunk(b"tRNS", struct.pack(">3H", 1, 2, 3)))
    assert control("keyed.png", content)[WIND].tolist() == [[0, 255]]


def test_opaque_alpha_is_imported_with_a_warning():
    imported = control("opaque.png", png(np.dstack([RGB, np.full_like(GREY, 255)])))
    assert (imported[WIND] == 255).all()
    assert "opaque.png: its alpha is 255 everywhere, which doubles the wind" in imported.warnings


def test_a_neutral_map_has_no_tiles():
    imported = control("neutral.png", png(np.full((70, 70, 4), (255, 128, 0, 128), "u1")))
    assert imported.pack == b"" and len(imported.layers) == 4 and not imported.warnings


@pytest.mark.parametrize("layers", [[0, 1, 2], [2, 0, 2, 1]], ids=["RGB", "RGBA"])
def test_a_splat_map_given_as_a_control_map_is_pointed_out(layers):
    weights = np.dstack([GREY, 255 - GREY, 0 * GREY])[..., layers]
    assert "looks like a splat map" in control("splat.png", png(weights)).warnings


def test_flipping_rows_flips_every_channel():
    assert_array_equal(control("a.png", png(RGBA), flip_rows=True).control_map(), RGBA[::-1])


@pytest.mark.parametrize("word, channel", [("density", DENSITY), ("height", HEIGHT), ("dryness", DRYNESS),
                                           ("wind", WIND)])
def test_a_mask_delivers_its_own_channel_and_no_other(word, channel):
    imported = control("mask.png", png(GREY), channel=word)
    assert list(imported.layers) == [channel]
    assert_array_equal(imported[channel], GREY)


@pytest.mark.parametrize("index, letter", enumerate("rgba"))
def test_any_channel_of_an_image_can_be_the_mask_and_be_inverted(index, letter):
    assert_array_equal(mask(RGBA, invert=True, **{"from": letter})[DENSITY], 255 - RGBA[..., index])


def test_a_mask_drawn_in_red_only_is_read_from_red():
    imported = control("mask.png", png(np.dstack([GREY, 0 * GREY, 0 * GREY])), channel="dryness")
    assert_array_equal(imported[DRYNESS], GREY)
    assert "red only" in imported.guesses and "--from" in imported.guesses


@pytest.mark.parametrize("pixels", [GREY, np.dstack([GREY, 0 * GREY, 0 * GREY])], ids=["grey", "red"])
def test_a_mask_given_as_a_whole_map_becomes_its_density(pixels):
    imported = control("mask.png", png(pixels))
    assert_array_equal(imported[DENSITY], GREY)
    assert (imported.control_map()[..., 1:] == (128, 0, 128)).all()
    assert "--channel" in imported.guesses


def test_a_mask_whose_channel_cannot_be_guessed_is_refused():
    with pytest.raises(Refused, match="mask.png: .* differ; pass --from"):
        mask(RGB)
    with pytest.raises(Refused, match="mask.png: it has no alpha"):
        mask(RGB, **{"from": "a"})


def test_a_mask_that_may_be_in_the_alpha_is_pointed_out():
    assert "pass --from a" in mask(np.dstack([0 * GREY, GREY])).warnings


@pytest.mark.parametrize("name, content", [
    ("bits.png", by_pillow(GREY > 127, "PNG")),
    ("bits.tif", by_pillow(GREY > 127, "TIFF", compression="group4")),
    ("white-is-zero.tif", tiff(np.where(GREY > 127, 0, 255).astype("u1"), tags={262: [0]})),
], ids=lambda value: value if isinstance(value, str) else "")
def test_white_is_255_however_it_is_stored(name, content):
    assert_array_equal(control(name, content, channel="density")[DENSITY], (GREY > 127) * 255)


def test_a_deep_mask_is_rounded_with_a_warning():
    words = noise(20, 20, dtype="u2")
    imported = mask(words)
    assert_array_equal(imported[DENSITY], np.round(words / 257))
    assert "loses detail" in imported.warnings


def test_floats_outside_0_to_1_are_clamped_with_a_warning():
    imported = control("mask.tif", tiff(np.array([[-1, 0.2, 7, np.nan]], "f4")), channel="density")
    assert imported[DENSITY].tolist() == [[0, 51, 255, 0]] and "clamped" in imported.warnings


@pytest.mark.parametrize("name, content, message", [
    ("a.exr", exr({"Y": GREY.astype("f4")}), "OpenEXR files are read as heights only"),
    ("a.raw", bytes(64), "RAW files are read as heights only"),
    ("signed.tif", tiff(GREY.astype("i2")), "no agreed scale"),
    ("print.tif", tiff(RGBA, tags={262: [5]}), "CMYK"),
], ids=["EXR", "RAW", "signed", "CMYK"])
def test_a_file_that_cannot_be_a_map_is_refused(name, content, message):
    with pytest.raises(Refused, match=f"unsupported: {name}: .*{message}"):
        control(name, content)


def blend_weights(old, new):
    """The matrix from `old` texels to `new` ones that span the same footprint."""
    if new >= old:
        centres = np.clip((np.arange(new) + 0.5) * old / new - 0.5, 0, old - 1)
        return np.maximum(0, 1 - abs(centres[:, None] - np.arange(old)))
    edges, texels = np.arange(new + 1)[:, None] * old / new, np.arange(old)
    return np.maximum(0, np.minimum(edges[1:], texels + 1) - np.maximum(edges[:-1], texels)) * new / old


@pytest.mark.parametrize("width, height", [(130, 67), (131, 68), (129, 66), (333, 20), (7, 200), (1, 1)])
def test_resampling_is_bilinear_going_up_and_by_area_going_down(width, height):
    imported = mask(GREY, resample=[width, height])
    exact = blend_weights(67, height) @ GREY @ blend_weights(130, width).T
    assert_allclose(imported[DENSITY], exact, rtol=0, atol=0.500001)
    assert ("loses detail" in imported.warnings) == (width < 130 or height < 67)
    assert (imported["width"], imported["height"]) == (130, 67)


def test_a_513_mask_on_a_512_map_is_aligned_at_all_four_edges():
    frame = np.pad(np.zeros((511, 511), "u1"), 1, constant_values=200)
    result = mask(frame, resample=[512, 512])[DENSITY]
    assert_array_equal(result, result[::-1, ::-1])
    assert result[0, 256] == result[256, 0] == 200 and result[1, 256] == 0


@pytest.mark.parametrize("size", [[16385, 3], [3, 5]])
def test_a_constant_mask_stays_constant_at_any_size(size):
    assert (mask(np.full((77, 333), 254, "u1"), resample=size)[DENSITY] == 254).all()


def test_resizing_a_pack_gives_the_same_picture_resampled():
    painted = RGBA.copy()
    painted[:, :64] = (255, 128, 0, 128)
    before = control("a.png", png(painted))
    reversed_pack = b"".join(list(packed_tiles(before.pack))[::-1])
    after = run_import("resample", {"map": reversed_pack}, layers=before["layers"], resample=[200, 50])
    assert_array_equal(after.control_map(), control("a.png", png(painted), resample=[200, 50]).control_map())


def test_resizing_a_preset_map_invents_no_preset():
    before = run_import("presets", {"p.png": png(GREY)})
    after = run_import("resample", {"map": before.pack}, layers=before["layers"], resample=[260, 201])
    assert_array_equal(after[PRESETS], GREY.repeat(3, axis=0).repeat(2, axis=1))


def test_a_pack_that_is_damaged_or_misdescribed_is_refused():
    before = mask(GREY)
    wrong_hash = before.pack[:9] + bytes(16) + before.pack[25:]
    narrower = [{**before["layers"][0], "width": 64}]
    for pack, layers, message in [(before.pack[:-1], before["layers"], "cut short"),
                                  (wrong_hash, before["layers"], "corrupt"),
                                  (before.pack, narrower, "does not fit its layer")]:
        with pytest.raises(Refused, match=message):
            run_import("resample", {"map": pack}, layers=layers, resample=[8, 8])


INDICES = np.array([[0, 9, 9], [200, 3, 0]], "u1")


@pytest.mark.parametrize("name, content, options", [
    ("grey.png", png(INDICES), {}),
    ("green.png", png(np.dstack([255 - INDICES, INDICES, INDICES // 2])), {"from": "g"}),
    ("palette.png", by_pillow(INDICES, "PNG", PALETTE), {}),
    ("palette.tga", by_pillow(INDICES, "TGA", PALETTE), {}),
    ("palette.tif", by_pillow(INDICES, "TIFF", PALETTE), {}),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_preset_map_holds_indices_and_lists_them(name, content, options):
    imported = run_import("presets", {name: content}, **options)
    assert_array_equal(imported[PRESETS], INDICES)
    assert imported["values"] == [0, 3, 9, 200]


def test_a_16_bit_preset_map_is_refused():
    with pytest.raises(Refused, match="save it with 8 bits"):
        run_import("presets", {"p.png": png(INDICES.astype("u2"))})


def test_splat_maps_are_kept_and_give_cover_and_dryness():
    first, second = RGBA // 2, RGB[::-1] // 2
    first[0, 0] = second[0, 0, 1] = 0
    files = {"0.png": png(first), "1.tga": tga(second), "2.png": png(GREY)}
    imported = run_import("ground", files, living=[0, 5], dead=[3], dryness_size=[0, 0])

    stored = dict(enumerate(np.dstack([first, second]).transpose(2, 0, 1))) | {8: GREY}
    assert set(imported.layers) == {GROUND_0 + n for n in stored} | {COVER, DRYNESS}
    for n, weights in stored.items():
        assert_array_equal(imported[GROUND_0 + n], weights)
    dead = first[..., 3].astype(int)
    grass = dead + first[..., 0] + second[..., 1]
    assert_array_equal(imported[COVER], np.minimum(grass, 255))
    assert_array_equal(imported[DRYNESS], np.floor(255 * dead / np.maximum(grass, 1) + 0.5))


def test_ground_gives_dryness_only_when_asked_and_at_the_size_asked():
    files = {"splat.png": png(np.full((9, 9, 3), (150, 50, 55), "u1"))}
    assert DRYNESS not in run_import("ground", files, living=[0], dead=[]).layers
    assert_array_equal(run_import("ground", files, living=[0], dead=[1], dryness_size=[4, 70])[DRYNESS],
                       np.full((70, 4), 64))


@pytest.mark.parametrize("second, living, dead, message", [
    (RGB, [0], [7], "b.png: it is PNG, 8-bit RGB, so there is no layer 2a; .*--dead"),
    (RGB, [9], [], "no layer 3g in 2 files"),
    (RGB, [1], [1], "layer g is in both --living and --dead"),
    (RGB, [], [], "pass --living"),
    (RGB[1:], [0], [], "b.png: it is 130 x 66, but a.png is 130 x 67"),
])
def test_ground_layers_that_do_not_add_up_are_refused(second, living, dead, message):
    with pytest.raises(Refused, match=message):
        run_import("ground", {"a.png": png(RGBA), "b.png": png(second)}, living=living, dead=dead)
