"""A reader that follows docs/bake-formats.md, on frozen bakes and on a fresh one."""

import csv
import ctypes
import json
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from baking import fetched, valley  # noqa: F401
from harness import BIN

# flake8: noqa: F811

FROZEN = Path(__file__).parents[1] / "frozen"
CONTENTS = {1: "9465ffaeccd2c7881128ff0b97b14d08", 2: "9465ffaeccd2c7881128ff0b97b14d08",
            3: "8436613dc505a0c18c613179b34e34d6"}

PACKED = np.dtype([("id", "<u4"), ("root", "<f4", 3), ("height", "<u2"), ("width", "<u2"), ("facing", "<u2"),
                   ("lean_direction", "<u2"), ("lean", "u1"), ("dryness", "u1"), ("tint", "u1"), ("zero", "u1"),
                   ("vectors", "i1", 4)])
PLAIN = np.dtype([("id", "<u4"), ("root", "<f4", 3), ("height", "<f4"), ("width", "<f4"), ("facing", "<f4"),
                  ("lean", "<f4"), ("lean_direction", "<f4"), ("dryness", "<f4"), ("tint", "<f4"),
                  ("vectors", "i1", 4)])
UNITS = {"height": 1 / 4096, "width": 1 / 32768, "facing": 360 / 65536, "lean": 1 / 2, "lean_direction": 360 / 65536,
         "dryness": 1 / 255, "tint": 1 / 255}


class Hash(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
xxh3.restype, xxh3.argtypes = Hash, [ctypes.c_char_p, ctypes.c_size_t]


def H(data):
    return bytes(xxh3(data, len(data)))


def N(number):
    return number.to_bytes(16, "little")


def digits(value):
    return value[::-1].hex()


def table_hash(table):
    h = N(0)
    for at in range(0, len(table), 65536):
        h = H(h + H(table[at:at + 65536]))
    return h


def pack(plain):
    packed = np.zeros(len(plain), PACKED)
    for name in PLAIN.names:
        packed[name] = np.rint(plain[name] / UNITS[name]) if name in UNITS else plain[name]
    assert all((plain[name] == (packed[name] * unit).astype("f4")).all() for name, unit in UNITS.items())
    return packed


def run_hash(records, species, candidates):
    h = N(species)
    for part in np.split(records, np.searchsorted(records["id"], [candidates // n for n in (64, 16, 4)])):
        h = H(h + H(part.tobytes()))
    return h


def read_payload(data):
    """Gives what the metadata should say, and {(chunk, species): records}."""
    magic, version, record_size, stride, algorithm, species_count, run_count, chunks, zero, blades, head_size, size = \
        struct.unpack_from("<8s8I3Q", data)
    content, terrain, settings, painting, placement, species_hash, table, checksum = \
        struct.unpack_from("16s" * 8, data, 64)
    table_at = 192 + 32 * species_count
    assert (magic, zero, checksum) == (b"SWARDBAK", 0, H(data[:176]))
    assert (head_size, size) == (table_at + 64 * run_count, head_size + record_size * blades) and size == len(data)
    assert placement == H(H(terrain + settings) + painting)
    assert (species_hash, table) == (H(data[192:table_at]), table_hash(data[table_at:head_size]))

    runs, chunk_hashes, at = {}, {}, head_size
    for chunk, species, count, candidates, expected, *box, zero in struct.iter_unpack("<4I16s6fQ",
                                                                                      data[table_at:head_size]):
        records = pack(np.frombuffer(data, PLAIN, count, at)) if version == 1 else np.frombuffer(data, PACKED, count, at)
        assert (run_hash(records, species, candidates), zero) == (expected, 0)
        assert box == [*records["root"].min(0), *records["root"].max(0)]
        runs[chunk, species] = records
        chunk_hashes[chunk] = H(chunk_hashes.get(chunk, N(0)) + expected)
        at += count * record_size
    total = sum(int.from_bytes(H(N(chunk) + h), "little") for chunk, h in chunk_hashes.items())
    assert content == N(total % 2**128) and list(runs) == sorted(runs, key=lambda key: key[::-1])

    for species, material, _, first, length, count, capacity in struct.iter_unpack("<IIQ4I", data[192:table_at]):
        section = [len(runs[key]) for key in list(runs)[first:first + length] if key[1] == species]
        assert (len(section), sum(section), sum(-(-n // 64) * 64 for n in section)) == (length, count, capacity)
        assert species != 1 or material == int.from_bytes(H(b"meadow-grass")[:4], "little")
    return {"format": version, "gpu_stride": stride, "algorithm": algorithm, "chunks": chunks, "blades": blades,
            "size": size, "content": digits(content), "checksum": digits(checksum)}, runs


def read_level_file(data):
    """Gives its checksum."""
    magic, version, count, head_size, size, table, checksum = struct.unpack_from("<8sIIQQ16s16s", data)
    assert (magic, version, head_size, size) == (b"SWARDLVL", 1, 64 + 32 * count, len(data))
    assert (table, checksum) == (table_hash(data[64:head_size]), H(data[:48]))
    pieces, at = list(struct.iter_unpack("<16sQQ", data[64:head_size])), head_size
    for expected, offset, length in pieces:
        assert (offset, H(data[offset:offset + length])) == (at, expected)
        at += length
    tiles = [digits(piece[0]) for piece in pieces[1:]]
    assert at == size and tiles == sorted(set(tiles))
    return digits(checksum)


def sward(*words):
    return subprocess.run([BIN / "sward", *map(str, words), "--server", "127.0.0.1:1"], capture_output=True, text=True, check=True).stdout


def check_surface(folder, name):
    metadata = json.loads((folder / f"{name}.json").read_text())
    described, runs = read_payload((folder / metadata["payload"]).read_bytes())
    assert described.items() <= metadata.items()

    columns, *rows = csv.reader(sward("inspect", folder / metadata["payload"], "--blades").splitlines())
    assert ",".join(columns) == "chunk,id,species,x,y,z,height,width,facing,lean,lean_direction,dryness"
    expected = np.vstack([np.column_stack([np.full(len(run), chunk), run["id"], np.full(len(run), species), run["root"],
                                           *(run[column] * UNITS[column] for column in columns[6:])])
                          for (chunk, species), run in sorted(runs.items())])
    assert np.abs(np.array(rows, float) - expected).max() < 1e-6
    return described


@pytest.mark.parametrize("version", CONTENTS)
def test_a_frozen_bake_reads_as_documented_and_is_still_valid(version):
    folder = FROZEN / f"format-{version}"
    described = check_surface(folder, "g")
    assert (described["format"], described["content"]) == (version, CONTENTS[version])

    manifest, h = json.loads((folder / "bake.manifest").read_text()), N(0)
    checksums = {"g.json": digits(H((folder / "g.json").read_bytes())), "g.swardbake": described["checksum"],
                 "level.swardlevel": read_level_file((folder / "level.swardlevel").read_bytes())}
    for name, checksum in sorted(checksums.items()):
        size = (folder / name).stat().st_size
        assert manifest["files"][name] == {"checksum": checksum, "size": size}
        h = H(h + H(name.encode()) + N(size) + bytes.fromhex(checksum)[::-1])
    assert manifest["id"] == digits(h) == json.loads(sward("validate", folder, "--json"))["id"]


@pytest.mark.parametrize("version", CONTENTS)
def test_a_frozen_level_still_bakes_to_the_frozen_bytes(version, tmp_path):
    shutil.copy(FROZEN / f"format-{version}/level.swardlevel", tmp_path)
    sward("bake", "--from", tmp_path, "-o", tmp_path, *(["--format", 1] if version == 1 else []))
    assert (tmp_path / "g.swardbake").read_bytes() == (FROZEN / f"format-{version}/g.swardbake").read_bytes()


def test_a_fresh_bake_reads_as_documented(fetched):
    fetched.sward("set a/g chunk-size=3 density=0.5")
    fetched.sward("bake a")
    fetched.sward("fetch a out")
    assert check_surface(fetched.folder / "out", "g")["chunks"] > 1024
    assert check_surface(fetched.folder / "out", "y")["format"] == 3
