"""sward export, against the blades that `sward inspect` prints."""

import io
import json
import os
import shutil
import struct
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

from harness import BIN, Daemon
from records import assert_same_blades, baked_blades, columns, read_ply, roots_and_tips, sector_roots_and_tips

HERE = Path(__file__).parent
ORIGIN = np.array([100, 5, -40])


@pytest.fixture(scope="module")
def modules() -> Path:
    folder = BIN.parent / "gltf-validator"
    if not (folder / "node_modules/gltf-validator").exists():
        folder.mkdir(exist_ok=True)
        for name in "package.json", "package-lock.json":
            shutil.copy(HERE / name, folder)
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return folder / "node_modules"


def assert_valid(path: Path, modules: Path) -> None:
    found = json.loads(subprocess.check_output(["node", HERE / "validate_gltf.js", path],
                                               env={**os.environ, "NODE_PATH": str(modules)}))
    assert (found["numErrors"], found["numWarnings"]) == (0, 0), found["messages"]


class Gltf:
    def __init__(self, path: Path) -> None:
        whole = path.read_bytes()
        if whole.startswith(b"glTF"):
            end = 20 + struct.unpack_from("<I", whole, 12)[0]
            self.document, self.body = json.loads(whole[20:end]), whole[end + 8:]
        else:
            self.document = json.loads(whole)
            self.body = (path.parent / unquote(self.document["buffers"][0]["uri"])).read_bytes()
        self.nodes = [node for node in self.document["nodes"] if "mesh" in node]

    def view(self, index: int) -> bytes:
        view = self.document["bufferViews"][index]
        return self.body[view["byteOffset"]:][:view["byteLength"]]

    def floats(self, index: int) -> np.ndarray:
        accessor = self.document["accessors"][index]
        return np.frombuffer(self.view(accessor["bufferView"]), "<f4").reshape(accessor["count"], -1)

    def roots_and_tips(self, node: dict) -> np.ndarray:
        """A blade's last vertex is its tip."""
        instances = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
        root, turn, scale = (self.floats(instances[name]) for name in ("TRANSLATION", "ROTATION", "SCALE"))
        tip = scale * self.floats(self.document["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"])[-1]
        tip = tip + 2 * np.cross(turn[:, :3], np.cross(turn[:, :3], tip) + turn[:, 3:] * tip)
        return np.hstack([root + node["translation"], tip])


def test_a_point_cloud_has_every_blade_with_its_attributes(hill: Daemon) -> None:
    blades = baked_blades(hill)
    assert hill.sward("export a -o all.PLY") == {"blades": len(blades), "file": "all.PLY"}
    head, points = read_ply(hill.folder / "all.PLY")
    assert "comment species 3 flower\n" in head
    assert np.allclose(columns(points, "x", "y", "z"), columns(blades, "x", "y", "z") + ORIGIN, atol=1e-6, rtol=0)
    same = "chunk", "id", "species", "height", "width", "facing", "lean", "lean_direction", "dryness"
    assert np.allclose(columns(points, *same), columns(blades, *same), atol=1e-6, rtol=0)
    assert np.allclose(points["nz"] / points["ny"], -1 / 6, atol=0.02) and (points["axis_y"] == 1).all()
    grass = points[points["species"] == 1]
    assert (grass["red"] > grass["green"])[grass["dryness"] == 1].all()
    assert (grass["red"] < grass["green"])[grass["dryness"] == 0].all()


def test_instances_put_each_root_and_tip_where_its_record_does(hill: Daemon, modules: Path) -> None:
    blades = baked_blades(hill)
    blades = blades[blades["species"] == 1]
    hill.sward("export a -o all.glb")
    assert_valid(hill.folder / "all.glb", modules)
    gltf = Gltf(hill.folder / "all.glb")
    assert {node["name"] for node in gltf.nodes} == {"g/meadow-grass", "g/meadow-grass/dry", "g/flower", "g/flower/dry"}
    found = np.vstack([gltf.roots_and_tips(node) for node in gltf.nodes if "meadow" in node["name"]])
    assert_same_blades(found, roots_and_tips(blades, ORIGIN))


def test_a_sector_has_grass_on_every_side(ruin: Daemon) -> None:
    ruin.sward("sector add a/empty")
    ruin.sward("mesh copy a box inside at=0.5,0,0.5 paintable=off")
    blades = baked_blades(ruin, "s")
    ruin.sward("export a -o live.ply")
    ruin.sward("export baked -o baked.ply")
    assert (ruin.folder / "live.ply").read_bytes() == (ruin.folder / "baked.ply").read_bytes()
    points = read_ply(ruin.folder / "live.ply")[1]
    assert np.allclose(columns(points, "x", "y", "z"), columns(blades, "x", "y", "z") + [10, 2, -6], atol=1e-6, rtol=0)
    ruin.sward("export a --region 0,-9,12,0 -o box.ply")
    box = read_ply(ruin.folder / "box.ply")[1]
    normals, axes = columns(box, "nx", "ny", "nz"), columns(box, "axis_x", "axis_y", "axis_z")
    assert np.allclose(((columns(box, "x", "y", "z") - [10, 3, -6]) * normals).sum(axis=1), 1, atol=1e-3)
    assert len(np.unique(normals.round(), axis=0)) == 6 and ((axes * normals).sum(axis=1) > 0).all()
    assert (axes[:, 1] > 0.5)[normals[:, 1] == 0].all()


@pytest.mark.parametrize("upright", [0, 0.6, 1])
def test_instances_on_a_sector_grow_along_their_axes(ruin: Daemon, modules: Path, upright: float) -> None:
    ruin.sward(f"set a/s upright={upright}")
    ruin.sward("export a -o all.glb")
    assert_valid(ruin.folder / "all.glb", modules)
    gltf = Gltf(ruin.folder / "all.glb")
    assert_same_blades(np.vstack([gltf.roots_and_tips(node) for node in gltf.nodes]), sector_roots_and_tips(ruin))


@pytest.mark.parametrize("coarseness", [0, 3])
def test_every_form_and_a_textured_mesh_are_valid(hill: Daemon, modules: Path, coarseness: int) -> None:
    hill.file("leaf.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n")
    texels = np.arange(4 * 4 * 4, dtype=np.uint8).reshape(4, 4, 4) * 4
    Image.fromarray(texels).save(hill.folder / "leaf.png")
    hill.sward("species add a", 'öwn "leaf"', "--mesh", "leaf.obj", "--texture", "leaf.png")
    hill.sward("preset set a wildflowers fern=20 reed=20", 'öwn "leaf"=20')
    hill.sward("set a left-handed=on")
    path = hill.folder / "out/all plants #1.gltf"
    hill.sward(f"export a --coarseness {coarseness} -o", path)
    assert_valid(path, modules)
    gltf = Gltf(path)
    assert {"fern", "reed", 'öwn "leaf"'} < {mesh["name"] for mesh in gltf.document["meshes"]}
    assert (np.array(Image.open(io.BytesIO(gltf.view(gltf.document["images"][0]["bufferView"])))) == texels).all()
    assert gltf.document["nodes"][gltf.document["scenes"][0]["nodes"][0]]["scale"] == [-1, 1, 1]
    hill.sward("export a -o all.ply")
    assert " %C3%B6wn%20%22leaf%22\n" in read_ply(hill.folder / "all.ply")[0]


@pytest.mark.parametrize("name", ["part.glb", "part.ply"])
def test_a_bake_exports_as_its_level_does_without_the_daemon(hill: Daemon, name: str) -> None:
    baked_blades(hill)
    hill.sward("export a --region 105,-35,120,-20 -o", f"live-{name}")
    hill.stop()
    hill.sward("export baked --region 120,-20,105,-35 -o", name)
    assert (hill.folder / name).read_bytes() == (hill.folder / f"live-{name}").read_bytes()


def test_a_region_of_several_squares_has_each_of_its_blades_once(daemon: Daemon) -> None:
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --size 1100,4 density=1")
    daemon.sward("terrain add a/above --flat --size 8,8 --origin 20,9,0")
    blades = baked_blades(daemon)
    inside = blades[(blades["x"] >= 10) & (blades["x"] < 1090.5) & (blades["z"] >= 1)]
    daemon.sward("export a --surface g --region 10,1,1090.5,99 -o strip.ply")
    assert (columns(read_ply(daemon.folder / "strip.ply")[1], "chunk", "id") == columns(inside, "chunk", "id")).all()
    assert daemon.sward("export a -o both.ply")["blades"] == daemon.blades()


def test_a_share_thins_evenly(hill: Daemon) -> None:
    hill.sward("export a --share 0.25 -o thin.ply")
    points = read_ply(hill.folder / "thin.ply")[1]
    counts = np.histogram2d(points["x"], points["z"], bins=(4, 3))[0]
    assert np.allclose(counts, hill.blades() / 4 / 12, rtol=0.2)


def test_a_gltf_that_cannot_be_written_keeps_its_old_bin(hill: Daemon) -> None:
    hill.sward("export a -o old.gltf")
    body = (hill.folder / "old.bin").read_bytes()
    done = hill.run("export", "a", "-o", "old.gltf", "--share", 0.5,
                    preexec_fn=lambda: (hill.folder / f"old.gltf.{os.getpid()}.part").mkdir())
    assert done.returncode == 1 and (hill.folder / "old.bin").read_bytes() == body


def test_a_refused_export_says_why_and_leaves_the_old_file(hill: Daemon) -> None:
    baked_blades(hill)
    (hill.folder / "baked/g.swardbake").unlink()
    hill.sward("level create vast")
    hill.sward("terrain add vast/g --flat --size 8000,8000")
    (hill.folder / "out").mkdir()
    hill.file("out/old.glb", "old")
    for words, status, reason in [
        ("a --region 0,0,5,5", 1, "no grass grows there"), ("a --surface gg", 1, 'did you mean "g"'),
        ("a/g", 1, "--surface S"), ("b", 1, '"b"'), ("vast", 1, "smaller --region"), ("baked", 14, "g.swardbake"),
        ("a --share 0", 2, "--share"), ("a --coarseness 1.5", 2, "--coarseness"), ("a --region 1,1,1,9", 2, "no area"),
    ]:
        assert reason in hill.refusal(f"export {words} -o out/old.glb", status=status)
    assert ".glb, .gltf or .ply" in hill.refusal("export a -o out/old.fbx", status=2)
    assert [(path.name, path.read_text()) for path in (hill.folder / "out").iterdir()] == [("old.glb", "old")]
