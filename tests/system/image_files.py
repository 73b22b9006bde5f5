"""Files as artists' tools write them, as bytes, and a way to put them through swardd-import.

Pixels are arrays of [row, column] or [row, column, channel].
"""

import ctypes
import ctypes.util
import functools
import io
import itertools
import json
import os
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

DENSITY, HEIGHT, DRYNESS, WIND, PRESETS, TERRAIN, COVER, GROUND_0 = range(8)
TILE = 64
DTYPES = {"u8": "u1", "u16": "<u2", "i16": "<i2", "f32": "<f4"}


def hills(width, height, low, high, dtype):
    """A smooth terrain without symmetry that spans exactly low..high."""
    z, x = np.mgrid[0:1:height * 1j, 0:1:width * 1j]
    shape = np.sin(5 * x + 1) * np.cos(3 * z) + x * z + 0.3 * np.sin(17 * x * z)
    values = low + (shape - shape.min()) / np.ptp(shape) * (high - low)
    return (values if np.dtype(dtype).kind == "f" else values.round()).astype(dtype)


def noise(*shape, dtype="u1"):
    return np.random.default_rng(7).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def by_pillow(pixels, format, palette=None, **options):
    image = Image.fromarray(pixels)
    if palette is not None:
        image.putpalette(palette.tobytes())
    out = io.BytesIO()
    image.save(out, format, **options)
    return out.getvalue()


def png_chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(pixels, chunks=b"", interlaced=False, claimed_size=None):
    pixels = np.atleast_3d(pixels)
    height, width, channels = pixels.shape
    stored = pixels.astype(pixels.dtype.newbyteorder(">"))
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    passes = [stored[y::dy, x::dx] for x, y, dx, dy in adam7] if interlaced else [stored]
    rows = b"".join(b"\0" + row.tobytes() for part in passes if part.size for row in part)
    header = struct.pack(">IIBBBBB", *(claimed_size or (width, height)), pixels.itemsize * 8,
                         [0, 4, 2, 6][channels - 1], 0, 0, interlaced)
    return b"".join([b"\x89PNG\r\n\x1a\n", png_chunk(b"IHDR", header), chunks,
                     png_chunk(b"IDAT", zlib.compress(rows, 0)), png_chunk(b"IEND", b"")])


def tiff(pixels, order="<", tile=None, planar=False, deflate=False, tags=None):
    """`tags` adds or replaces tags by number: text, or a list of floats or of integers."""
    pixels = np.atleast_3d(pixels)
    height, width, bands = pixels.shape
    planes = np.split(pixels, bands, axis=2) if planar else [pixels]
    if tile:
        planes = [np.pad(p, ((0, -height % tile), (0, -width % tile), (0, 0))) for p in planes]
    rows, columns = (tile, tile) if tile else (8, width)
    blocks = [p[y:y + rows, x:x + columns].astype(p.dtype.newbyteorder(order)).tobytes()
              for p in planes for y in range(0, height, rows) for x in range(0, width, columns)]
    blocks = [zlib.compress(block) if deflate else block for block in blocks]
    sizes = [len(block) for block in blocks]
    offsets = list(itertools.accumulate([8] + sizes[:-1]))

    fields = {256: [width], 257: [height], 258: [pixels.itemsize * 8] * bands, 259: [8 if deflate else 1],
              262: [2 if bands >= 3 else 1], 277: [bands], 284: [2 if planar else 1],
              339: ["uif".index(pixels.dtype.kind) + 1] * bands}
    if tile:
        fields.update({322: [tile], 323: [tile], 324: offsets, 325: sizes})
    else:
        fields.update({273: offsets, 278: [rows], 279: sizes})
    fields.update(tags or {})

    directory_at = 8 + sum(sizes)
    entries, overflow = b"", b""
    for tag, values in sorted(fields.items()):
        if isinstance(values, str):
            kind, count, body = 2, len(values) + 1, values.encode() + b"\0"
        else:
            kind, code = (12, "d") if isinstance(values[0], float) else (3, "H")
            kind, code = (4, "I") if kind == 3 and max(values) > 65535 else (kind, code)
            count, body = len(values), struct.pack(f"{order}{len(values)}{code}", *values)
        if len(body) > 4:
            body_at = directory_at + 6 + 12 * len(fields) + len(overflow)
            overflow, body = overflow + body, struct.pack(order + "I", body_at)
        entries += struct.pack(order + "HHI4s", tag, kind, count, body)
    return b"".join([b"II" if order == "<" else b"MM", struct.pack(order + "HI", 42, directory_at), *blocks,
                     struct.pack(order + "H", len(fields)), entries, bytes(4), overflow])


def geo_keys(keys):
    """The TIFF tag that holds GeoTIFF keys, from their numbers and values."""
    return {34735: [1, 1, 0, len(keys)] + [n for key in sorted(keys) for n in (key, 0, 1, keys[key])]}


def exr(channels, tile=None, bottom_up=False, corner=(0, 0), compression=0, claimed_size=None):
    """`channels` maps names to arrays. Blocks are stored plainly, which every compression permits."""
    def attribute(name, kind, body):
        return name + b"\0" + kind + b"\0" + struct.pack("<i", len(body)) + body

    names = sorted(channels)
    height, width = channels[names[0]].shape
    claimed_width, claimed_height = claimed_size or (width, height)
    window = struct.pack("<4i", *corner, corner[0] + claimed_width - 1, corner[1] + claimed_height - 1)
    types = ["uint32", "float16", "float32"]
    listing = b"".join(name.encode() + b"\0" + struct.pack("<i4xii", types.index(channels[name].dtype), 1, 1)
                       for name in names)
    header = b"".join([
        b"v/1\x01", struct.pack("<I", 0x202 if tile else 2),
        attribute(b"channels", b"chlist", listing + b"\0"),
        attribute(b"compression", b"compression", bytes([compression])),
        attribute(b"dataWindow", b"box2i", window),
        attribute(b"displayWindow", b"box2i", window),
        attribute(b"lineOrder", b"lineOrder", bytes([bottom_up])),
        attribute(b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        attribute(b"screenWindowCenter", b"v2f", bytes(8)),
        attribute(b"screenWindowWidth", b"float", struct.pack("<f", 1)),
        attribute(b"tiles", b"tiledesc", struct.pack("<IIB", tile, tile, 0)) if tile else b"", b"\0"])

    rows, columns = (tile, tile) if tile else (1, width)
    blocks = []
    for top, left in itertools.product(range(0, height, rows), range(0, width, columns)):
        body = b"".join(channels[name][y, left:left + columns].tobytes()
                        for y in range(top, min(top + rows, height)) for name in names)
        place = [left // tile, top // tile, 0, 0] if tile else [corner[1] + top]
        blocks.append(struct.pack(f"<{len(place) + 1}i", *place, len(body)) + body)
    direction = -1 if bottom_up else 1
    blocks = blocks[::direction]
    offsets = list(itertools.accumulate([len(header) + 8 * len(blocks)] + [len(b) for b in blocks[:-1]]))
    return header + struct.pack(f"<{len(blocks)}Q", *offsets[::direction]) + b"".join(blocks)


def tga(pixels, top_down=True, right_to_left=False, comment=b"", claimed_size=None):
    """Without compression or a footer."""
    pixels = np.atleast_3d(pixels)
    height, width, channels = pixels.shape
    stored = pixels[::1 if top_down else -1, ::-1 if right_to_left else 1]
    stored = stored[..., [2, 1, 0, 3][:channels]] if channels >= 3 else stored
    descriptor = 0x20 * top_down | 0x10 * right_to_left | 8 * (channels % 2 == 0)
    header = struct.pack("<BBB9xHHBB", len(comment), 0, 2 if channels >= 3 else 3,
                         *(claimed_size or (width, height)), channels * 8, descriptor)
    return header + comment + stored.tobytes()


def ascii_grid(samples, **keys):
    height, width = samples.shape
    header = {"ncols": width, "nrows": height, "xllcorner": 5000, "yllcorner": 4000, "cellsize": 10} | keys
    lines = [f"{key} {value}" for key, value in header.items()] + [" ".join(map(str, row)) for row in samples]
    return "".join(line + "\n" for line in lines).encode()


def program():
    return Path(os.environ["SWARD_BIN"]) / "swardd-import"


def is_sanitized():
    code = program().read_bytes()
    return b"__asan_init" in code or b"__tsan_init" in code


@functools.cache
def zstd():
    library = ctypes.CDLL(ctypes.util.find_library("zstd"))
    library.ZSTD_decompress.restype = ctypes.c_size_t
    library.ZSTD_decompress.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t]
    return library


def packed_tiles(pack):
    """Each tile's bytes, with its length."""
    at = 0
    while at < len(pack):
        end = at + 4 + struct.unpack_from("<I", pack, at)[0]
        yield pack[at:end]
        at = end


class Imported:
    """A report and its pack. A string indexes the report, and a channel gives that layer's samples."""

    def __init__(self, report, pack):
        self.report, self.pack = report, pack
        self.layers = {layer["channel"]: layer for layer in report["layers"]}
        self.warnings, self.guesses = "\n".join(report["warnings"]), "\n".join(report["guesses"])

    def __getitem__(self, key):
        return self.report[key] if isinstance(key, str) else self.samples(key)

    def samples(self, channel):
        layer = self.layers[channel]
        width, height, dtype = layer["width"], layer["height"], np.dtype(DTYPES[layer["type"]])
        rows, columns = height + -height % TILE, width + -width % TILE
        padded = np.full((rows, columns * dtype.itemsize), layer["fill"], "u1")
        tile = np.empty((TILE, TILE * dtype.itemsize), "u1")
        for packed in packed_tiles(self.pack):
            its_channel, x, z = struct.unpack_from("<BHH", packed, 4)
            if its_channel == channel:
                frame = packed[25:]
                assert zstd().ZSTD_decompress(tile.ctypes.data, tile.size, frame, len(frame)) == tile.size
                assert (tile != layer["fill"]).any(), "a tile of nothing but fill was written"
                padded[z * TILE:(z + 1) * TILE, x * tile.shape[1]:(x + 1) * tile.shape[1]] = tile
        for padding in padded[height:], padded[:, width * dtype.itemsize:]:
            assert (padding == layer["fill"]).all()
        return padded.view(dtype)[:height, :width]

    def control_map(self):
        return np.dstack([self[channel] for channel in (DENSITY, HEIGHT, DRYNESS, WIND)])


class Refused(Exception):
    """Reads as "code: message"."""


def run_import(kind, files, **options):
    """Imports `files`, a dict from the user's names to bytes. An option's underscores stand for hyphens."""
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder, "pack")
        request = {"kind": kind, "files": [], "pack": str(pack), "memory-limit": 1 << 30, "seconds": 20}
        request.update({key.replace("_", "-"): value for key, value in options.items()})
        for number, (name, content) in enumerate(files.items()):
            path = Path(folder, str(number))
            path.write_bytes(content)
            request["files"].append({"path": str(path), "name": name})

        done = subprocess.run(program(), input=json.dumps(request).encode(), capture_output=True, timeout=60)
        assert done.stderr.decode() == "", done.stderr.decode()
        answer = json.loads(done.stdout)
        assert done.returncode == ("error" in answer)
        if "error" in answer:
            raise Refused("{code}: {message}".format(**answer["error"]))
        return Imported(answer, pack.read_bytes())
