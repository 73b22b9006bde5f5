"""Bad files, bad requests and files that are too much end in an error that says what to do."""

import json
import subprocess

import numpy as np
import pytest

from image_files import (Refused, ascii_grid, by_pillow, exr, hills, is_sanitized, noise, png, program,
                         run_import, tga, tiff)

BYTES = hills(24, 20, 0, 255, "u1")
FLOATS = BYTES.astype("f4")
MIB = 1 << 20


def skip_if_memory_cannot_be_capped():
    if is_sanitized():
        pytest.skip("a sanitizer needs all of the address space")


WHOLE_FILES = {
    "a.png": png(BYTES),
    "strips.tif": tiff(FLOATS, tags={42113: "-9999.000000"}),
    "tiles.tif": tiff(FLOATS, tile=16, deflate=True),
    "directory-first.tif": by_pillow(BYTES, "TIFF"),
    "lines.exr": exr({"Y": FLOATS}),
    "tiles.exr": exr({"Y": FLOATS}, tile=16),
    "plain.tga": tga(BYTES),
    "run-length.tga": by_pillow(BYTES // 64, "TGA", compression="tga_rle")[:-26],
    "a.asc": ascii_grid(BYTES % 10).rstrip(),
    "a.r16": bytes(2 * 33 * 33),
    "a.hgt": bytes(2 * 1201 * 1201),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_file_that_is_cut_short_is_refused(name):
    content = WHOLE_FILES[name]
    run_import("heights", {name: content})
    for size in [0, 5, 17, 40, len(content) // 3, len(content) * 9 // 10, len(content) - 2, len(content) - 1]:
        with pytest.raises(Refused, match=f"^(malformed|invalid): {name}: "):
            run_import("heights", {name: content[:size]})


def test_a_png_with_a_flipped_bit_is_refused():
    content = bytearray(png(BYTES))
    content[len(content) // 2] ^= 1
    with pytest.raises(Refused, match="a.png: this PNG is cut short or damaged"):
        run_import("heights", {"a.png": content})


FOREIGN_FILES = {
    "JPEG": by_pillow(BYTES, "JPEG"),
    "BMP": by_pillow(BYTES, "BMP"),
    "GIF": by_pillow(BYTES, "GIF"),
    "DDS": by_pillow(np.dstack([BYTES] * 4), "DDS"),
    "WebP": b"RIFF\x24\0\0\0WEBPVP8 ",
    "PSD": b"8BPS\0\1" + bytes(20),
    "HDR": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n",
    "ZIP": b"PK\3\4" + bytes(28),
    "git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
    "no known format": b"Dear diary,",
}


@pytest.mark.parametrize("kind", ["heights", "control"])
@pytest.mark.parametrize("word", FOREIGN_FILES)
def test_another_format_is_refused_by_name(word, kind):
    with pytest.raises(Refused, match=f"^unsupported: disguised.png: .*{word}.*use PNG"):
        run_import(kind, {"disguised.png": FOREIGN_FILES[word]})


def files_that_claim(width, height):
    return {
        "a.png": png(BYTES.astype("u2"), claimed_size=(width, height)),
        "a.tif": tiff(FLOATS, deflate=True, tags={256: [width], 257: [height], 278: [height // 3 + 1]}),
        "a.exr": exr({"Y": FLOATS}, claimed_size=(width, height)),
        "a.asc": ascii_grid(BYTES, ncols=width, nrows=height),
    }


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.exr", "a.asc", "a.tga"])
def test_a_side_past_the_limit_is_refused_from_the_header(name):
    files = files_that_claim(16386, 60000) | {"a.tga": tga(BYTES, claimed_size=(16386, 60000))}
    with pytest.raises(Refused, match=f"^too-large: {name}: it is 16386 x 60000, and the limit is 16385"):
        run_import("heights", {name: files[name]}, memory_limit=64 * MIB)


def test_the_longest_side_is_accepted():
    assert run_import("heights", {"a.png": png(noise(2, 16385))})["width"] == 16385


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.exr", "a.asc"])
def test_running_out_of_memory_is_a_clear_error(name):
    skip_if_memory_cannot_be_capped()
    with pytest.raises(Refused, match=f"^no-memory: {name}: .* 64 MiB"):
        run_import("heights", {name: files_that_claim(16000, 16000)[name]}, memory_limit=64 * MIB)


@pytest.mark.parametrize("name, write", [("a.png", png), ("a.raw", np.ndarray.tobytes)])
def test_a_large_heightmap_needs_little_more_memory_than_its_samples(name, write):
    skip_if_memory_cannot_be_capped()
    ramp = np.arange(8193, dtype="u2")
    samples = ramp[:, None] + 3 * ramp
    imported = run_import("heights", {name: write(samples)}, memory_limit=samples.nbytes * 5 // 4)
    assert (imported["width"], imported["max"]) == (8193, 4 * 8192)


def test_running_out_of_time_is_a_clear_error():
    layers = [{"channel": n, "width": 2, "height": 2, "type": "u8", "fill": 0} for n in range(23)]
    with pytest.raises(Refused, match="^too-large: map: importing took more than the 1 s"):
        run_import("resample", {"map": b""}, layers=layers, resample=[16385, 16385], seconds=1)


def test_a_pack_that_cannot_be_written_is_an_error(tmp_path):
    with pytest.raises(Refused, match="^io: .*cannot write"):
        run_import("heights", {"a.png": png(BYTES)}, pack=str(tmp_path / "missing" / "pack"))


def test_a_refused_import_leaves_no_tiles(tmp_path):
    with pytest.raises(Refused):
        run_import("ground", {"a.png": png(BYTES), "b.png": b"?"}, living=[0], pack=str(tmp_path / "pack"))
    assert (tmp_path / "pack").read_bytes() == b""


def test_any_file_name_gives_a_readable_message():
    with pytest.raises(Refused, match="é+.*: the file is empty"):
        run_import("heights", {"\n" + "é" * 400 + ".png": b""})


@pytest.mark.parametrize("options, message", [
    ({"flip_row": True}, 'unknown key "flip-row"; did you mean "flip-rows"'),
    ({"channel": "colour"}, "density, height, dryness or wind"),
    ({"resample": [16386, 2]}, "too-large"),
    ({"resample": [0, 2]}, "empty"),
    ({"resample": "big"}, "a width and a height"),
    ({"invert": True}, "pass --channel too"),
])
def test_a_faulty_request_is_refused(options, message):
    with pytest.raises(Refused, match=message):
        run_import("control", {"a.png": png(BYTES)}, **options)


@pytest.mark.parametrize("text", [b"", b"[]", b"{}", b'{"kind": \xff'])
def test_anything_on_standard_input_gets_a_json_answer(text):
    done = subprocess.run(program(), input=text, capture_output=True)
    assert done.returncode == 1 and not done.stderr
    assert "request" in json.loads(done.stdout)["error"]["message"]


def test_help_says_who_runs_it():
    assert b"run by swardd" in subprocess.run([program(), "--help"], capture_output=True, check=True).stdout
