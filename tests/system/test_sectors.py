"""Sectors, through the commands that an artist uses."""

import csv
import io
import json
import shutil
import zlib

import numpy as np
import pytest

from baking import verdict
from harness import Watch
from image_files import noise, png
from mesh_files import box, fbx, glb, gltf, obj, quad

LUSH = "--channel density --value 1 --hardness 1 --radius"


@pytest.fixture
def yard(daemon):
    """Level "a", whose sector "s" has a floor of 8 m with a crate of 2 m on it."""
    daemon.sward("level create a")
    daemon.sward("sector add a/s", daemon.file("floor.glb", glb(quad(8))), daemon.file("crate.obj", obj(box(2))),
                 "density=50", "follow=off")
    return daemon


def roots(daemon):
    """Of the blades in a fresh bake, in the sector's own metres."""
    daemon.sward("bake a")
    daemon.sward("fetch a out")
    rows = csv.DictReader(io.StringIO(daemon.run("inspect", "out/s.swardbake", "--blades").stdout))
    return np.array([[float(row[axis]) for axis in "xyz"] for row in rows]).reshape(-1, 3)


def near(points, centre, radius):
    return int((np.linalg.norm(points - centre, axis=1) <= radius).sum())


def meshes(daemon):
    return {mesh["name"]: mesh for mesh in daemon.sward("mesh list a")["meshes"]}


def test_a_sphere_paints_across_meshes_and_seams_and_up_walls_of_a_barren_sector(yard):
    assert yard.blades() == 0
    assert {name: round(mesh["area"]) for name, mesh in meshes(yard).items()} == {"floor": 64, "crate": 24}
    watch = Watch(yard, "a")
    yard.sward(f"paint a/s {LUSH} 0.9 1,0,1")
    grown = roots(yard)
    assert near(grown, (1, 0, 1), 1) == len(grown)
    # A disc of the floor, and a quarter disc of each of three sides of the crate.
    assert len(grown) == pytest.approx(1.75 * np.pi * 0.81 * 50, rel=0.1)
    assert ((grown[:, 1] > 0.1) & (grown[:, 0] > 0.999)).any() and ((grown[:, 1] > 0.1) & (grown[:, 2] > 0.999)).any()
    assert watch.finish()[1] == yard.contents()


def test_painting_goes_with_a_mesh_that_moves_and_stays_on_the_others(yard):
    yard.sward(f"paint a/s {LUSH} 0.8 0,2,0")
    yard.sward(f"paint a/s {LUSH} 0.8 3,0,3")
    before, painted = roots(yard), yard.contents()
    watch = Watch(yard, "a")
    yard.sward("mesh set a crate at=-2,1,0 rotate=0,0,90")
    yard.sward("mesh copy a crate at=0,0,20")
    after = roots(yard)
    assert near(after, (-4, 1, 0), 1) == near(before, (0, 2, 0), 1) > 80
    assert np.array_equal(after[after[:, 0] > 2], before[before[:, 0] > 2]) and len(after) == len(before)
    assert watch.finish()[1] == yard.contents()

    yard.sward("mesh set a crate paintable=off")
    yard.sward(f"paint a/s {LUSH} 1 -3,2,0 3,0,3")
    assert (roots(yard)[:, 1] == 0).all()
    for _ in range(4):
        yard.sward("undo a")
    assert yard.contents() == painted and list(meshes(yard)) == ["floor", "crate"]


def test_scaling_and_replacing_keep_what_still_fits_and_can_be_undone(yard):
    yard.sward(f"paint a/s {LUSH} 0.8 3,0,3")
    yard.sward(f"paint a/s {LUSH} 0.8 -3,0,-3")
    count, painted = len(roots(yard)), yard.contents()
    watch = Watch(yard, "a")
    assert yard.sward("mesh set a floor scale=2")["area"] == pytest.approx(256)
    grown = roots(yard)
    assert near(grown, (6, 0, 6), 1.9) + near(grown, (-6, 0, -6), 1.9) == len(grown)
    assert len(grown) == pytest.approx(4 * count, rel=0.1)
    yard.sward("undo a")
    assert yard.contents() == painted

    yard.sward("mesh replace a floor", yard.file("small.glb", glb(quad(6, cuts=5, uvs=False))))
    grown = roots(yard)
    assert near(grown, (3, 0, 3), 1) + near(grown, (-3, 0, -3), 1) == len(grown) == pytest.approx(count / 4, rel=0.25)
    assert watch.finish()[1] == yard.contents()
    yard.sward("mesh remove a floor")
    assert yard.blades() == 0
    yard.sward("undo a")
    yard.sward("undo a")
    assert yard.restart().contents() == painted
    assert [(action["what"], action["subject"]) for action in yard.sward("history a")["actions"][2:4]] == [
        ("mesh.remove", "floor"), ("mesh.replace", "floor")]


def test_each_placing_of_a_mesh_is_painted_on_its_own_and_stored_once(yard):
    yard.sward("mesh add a/s crate.obj crate.obj at=0,0,10")
    yard.sward("mesh set a crate-3 at=0,0,20")
    yard.sward("mesh copy a crate mirrored at=0,0,30 scale=-1,1,1")
    yard.sward(f"paint a/s {LUSH} 0.5 0,2,10")
    yard.sward(f"paint a/s {LUSH} 0.5 0,2,30")
    grown = roots(yard)
    assert near(grown, (0, 2, 10), 0.6) > 25 < near(grown, (0, 2, 30), 0.6) and near(grown, (0, 2, 20), 9) == 0
    assert len(list((yard.folder / "out/level/meshes").iterdir())) == 3


def test_a_sector_is_baked_validated_exported_and_restored_as_a_terrain_is(yard):
    yard.file("moss.png", png(noise(8, 8, 3)))
    yard.sward("mesh set a crate --enriched-texture moss.png barren-colour=0.5,0.4,0.3")
    yard.sward(f"paint a/s {LUSH} 3 0,1,0")
    yard.sward("paint a/s --preset marsh --radius 1 1,0,1")
    assert yard.sward("paint a/s --tool pick 1.2,0.1,1.2")["preset"] == "marsh"
    yard.sward("snapshot create a lush")
    baked = yard.sward("bake a")
    yard.sward("fetch a out")
    assert verdict(yard, "out", "--against", "a")["state"] == "valid"
    assert yard.sward("bake --from out/level --dry-run")["id"] == baked["id"]
    yard.sward("level import b out/level")
    assert yard.sward("bake b")["id"] == baked["id"]

    for change, state in [
        ("mesh set a crate at=0,0.5,0", "terrain-mismatch"), ("set a/s upright=1", "settings-mismatch"),
        ("paint a/s --channel density --value 0 --radius 1 0,2,0", "stale"),
        ("volume add a --shape box --at 0,2,0 --size 3,1,3 --density 0", "stale"),
        ("mesh set a crate --enriched-texture none", "valid"), ("sector remove a/s", "terrain-mismatch"),
    ]:
        yard.sward(change)
        assert verdict(yard, "out", "--against", "a")["state"] == state, change
        yard.sward("snapshot restore a lush")
        assert verdict(yard, "out", "--against", "a")["state"] == "valid", change
    assert meshes(yard)["crate"]["enriched-texture"]


def test_a_lock_keeps_brushes_and_meshes_out_of_its_region(yard):
    yard.sward("lock add a --region 2,2,9,9 --as ana")
    for change in f"paint a/s {LUSH} 0.5 3,0,3", "mesh set a crate at=5,0,5", "mesh remove a floor":
        assert "ana" in yard.refusal(change, "--as", "bob")
    yard.sward(f"paint a/s {LUSH} 0.5 -3,0,-3 --as bob")
    yard.sward("mesh set a crate at=-2,0,0 --as bob")


def test_a_sector_without_meshes_is_baked_and_exported(yard):
    yard.sward("sector add a/empty")
    yard.sward(f"paint a/s {LUSH} 1 3,0,3")
    yard.sward("bake a")
    yard.sward("mesh remove a floor")
    yard.sward("mesh remove a crate")
    baked = yard.sward("bake a")
    yard.sward("fetch a out")
    assert baked["blades"] == 0 and verdict(yard, "out", "--against", "a")["state"] == "valid"
    assert yard.sward("bake --from out/level --dry-run")["id"] == baked["id"]


@pytest.mark.parametrize("change, built_on_it", [
    ("mesh copy a crate at=0,0,20", f"paint a/s {LUSH} 1 0,2,20"),
    ("mesh set a crate scale=2", f"paint a/s {LUSH} 1 0,4,0"),
    ("mesh set a crate scale=2", "mesh set a crate texel-size=0.25"),
])
def test_an_undo_does_not_take_along_what_another_has_done_to_the_mesh(yard, change, built_on_it):
    yard.sward(f"paint a/s {LUSH} 1.5 0,1,0")
    before = yard.contents()
    yard.sward(change, "--as", "ana")
    yard.sward(built_on_it, "--as", "bob")
    assert "first" in yard.refusal("undo a --as ana")
    yard.sward("undo a --as bob")
    yard.sward("undo a --as ana")
    assert yard.contents() == before


def test_restoring_a_region_leaves_the_texels_beside_it_to_their_own_strokes(yard):
    yard.sward("snapshot create a barren")
    yard.sward(f"paint a/s {LUSH} 9 0,0,0 --as ana")
    yard.sward("snapshot restore a barren --region -1.5,-1.5,2.3,9 --as bob")
    x, _, z = roots(yard).T
    assert not ((x > -1.4) & (x < 2.2) & (z > -1.4)).any()
    assert len(x) == pytest.approx((64 - 3.8 * 5.5) * 50, rel=0.05)
    yard.sward("undo a --as ana")
    assert yard.blades() == 0


def test_a_map_is_imported_only_where_there_are_meshes(yard):
    yard.sward("mesh remove a floor")
    mask = yard.exported_map(target="a/s")[..., 0]
    yard.sward("map import a/s --channel density", yard.file("white.png", png(np.full_like(mask, 255))))
    assert yard.blades() == pytest.approx(24 * 50, rel=0.01)
    yard.sward("mesh remove a crate")
    yard.sward("level export a out")
    assert not list((yard.folder / "out").rglob("density*/*"))


def test_a_watcher_follows_a_sector_that_an_import_turns_into_a_terrain(daemon):
    daemon.sward("level create a")
    daemon.sward("sector add a/s", daemon.file("floor.glb", glb(quad())))
    daemon.sward("level create b")
    daemon.sward("terrain add b/s --flat --size 64,64 --origin 0,0,0 density=1")
    daemon.sward("level export b out")
    watch = Watch(daemon, "a")
    daemon.sward("level import a out --replace")
    while watch.next_event("patch")["chunk"] != 15:  # unasked, since finishing looks afresh
        pass
    assert watch.finish()[1] == daemon.contents() == daemon.contents("b")


def read_png16(path):
    """RGBA, by undoing the five filters, as Pillow keeps only 8 bits of it."""
    data = path.read_bytes()
    width, height, at, packed = *np.frombuffer(data, ">u4", 2, 16), 8, b""
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "big")
        packed += data[at + 8:at + 8 + size] if data[at + 4:at + 8] == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(packed), "u1").reshape(height, -1)
    pixels = np.zeros((height + 1, width + 1, 8), int)
    for z, row in enumerate(rows, 1):
        for x, stored in enumerate(row[1:].reshape(-1, 8), 1):
            near_by = np.array([pixels[z, x - 1], pixels[z - 1, x], pixels[z - 1, x - 1]])
            left, up, corner = near_by
            paeth = np.choose(abs(left + up - corner - near_by).argmin(0), near_by)
            pixels[z, x] = (stored + [0, left, up, (left + up) // 2, paeth][row[0]]) % 256
    return pixels[1:, 1:, ::2] * 256 + pixels[1:, 1:, 1::2]


def test_both_maps_export_and_agree_and_the_paint_imports_again(daemon):
    daemon.sward("level create a")
    daemon.sward("sector add a/s", daemon.file("crate.glb", glb(box(2))), "origin=10,0,0", "texel-size=0.25")
    daemon.sward(f"paint a/s {LUSH} 1 11,2,1")
    painted = daemon.contents()
    mask = daemon.exported_map(target="a/s")[..., 0]
    span = daemon.sward("map export a/s world.png --layer world")
    world = read_png16(daemon.folder / "world.png") / 65535
    away = np.linalg.norm(span["low"] + world[..., :3] * np.subtract(span["high"], span["low"]) - (11, 2, 1), axis=2)
    on_mesh = world[..., 3] == 1
    assert (mask[on_mesh & (away < 0.8)] == 255).all() and (mask[on_mesh & (away > 1.1)] == 0).all()
    assert (mask == 255).sum() > 20 and not mask[~on_mesh].any()

    daemon.sward("map remove a/s")
    assert daemon.blades() == 0
    daemon.sward("map import a/s exported.png")
    assert daemon.contents() == painted
    other_size = daemon.file("mask.png", png(noise(9, 9)))
    assert "sward map export" in daemon.refusal("map import a/s --channel density", other_size)


def test_the_files_that_a_mesh_names_go_with_it_and_no_others(daemon):
    daemon.sward("level create a")
    (daemon.folder / "art/parts").mkdir(parents=True)
    text, buffer = gltf(quad(), uri="parts/my%20floor.bin").values()
    daemon.file("art/floor.gltf", text)
    daemon.file("art/parts/my floor.bin", buffer)
    daemon.file("art/wall.obj", obj(box(), mtl="stone wall.mtl"))
    daemon.file("art/stone wall.mtl", "newmtl surface\r\nmap_Kd -s 1 1 1 C:\\work\\stone.png\r\n")
    daemon.file("art/stone.png", png(noise(4, 4, 3)))
    daemon.file("art/gate.fbx", fbx(box(), texture="parts\\wood.png"))
    daemon.file("art/parts/wood.png", png(noise(4, 4, 3)))
    added = daemon.sward("sector add a/s art/floor.gltf art/wall.obj art/gate.fbx")
    assert [mesh["name"] for mesh in added["meshes"]] == ["floor", "wall", "gate"] and not added["warnings"]

    daemon.file("private.bin", buffer)
    daemon.file("art/nosy.gltf", next(iter(gltf(quad(), uri="../private.bin").values())))
    assert "private.bin" in daemon.refusal("mesh add a/s art/nosy.gltf")


def test_a_left_handed_level_mirrors_a_mesh_as_unity_does(daemon):
    daemon.sward("level create a --left-handed")
    moved = glb(quad(2), nodes=[{"mesh": 0, "translation": [5, 0, 0]}])
    [mesh] = daemon.sward("sector add a/s", daemon.file("floor.glb", moved))["meshes"]
    assert (mesh["low"][0] + mesh["high"][0]) / 2 == pytest.approx(-5, abs=0.1)


def test_mistakes_are_refused_by_their_cause_and_change_nothing(yard):
    yard.sward("terrain add a/g --flat --size 8,8 --origin 100,0,0")
    yard.file("broken.glb", glb(quad())[:200])
    shutil.copy(yard.folder / "floor.glb", yard.folder / "more.glb")
    before = yard.sward("level show a")
    for line, cause in [
        ("sector add a/s floor.glb", "sward mesh add"), ("sector add a/g floor.glb", '"g"'),
        ("sector add a/t floor.glb broken.glb", "broken.glb"), ("sector add a/t floor.glb size=4,4", "only a terrain"),
        ("mesh add a/g floor.glb", "is a terrain"), ("mesh add a/s floor.glb scael=2", 'did you mean "scale"'),
        ("mesh add a/s floor.glb --name crate", "already has"),
        ("mesh add a/s floor.glb more.glb --name x", "one name"),
        ("mesh set a floor scale=1,0,1", "flatten"), ("mesh set a flor at=1,1,1", 'did you mean "floor"'),
        ("mesh set a floor", "nothing to set"), ("mesh replace a floor broken.glb", "broken.glb"),
        ("terrain remove a/s", "is a sector"), ("map resize a/s 64,64", "texel-size"),
        ("map export a/g w.png --layer world", "only a sector"), (f"paint a/s {LUSH} 1 0,0", "X,Y,Z"),
        (f"paint a/s {LUSH} 1 0,9,0", "misses"), (f"paint a {LUSH} 1 0,0", "LEVEL/SECTOR"),
    ]:
        assert cause in yard.refusal(line), line
    for meshes_given in 3, [3], [{"files": []}], [{"files": [{"upload": "none"}]}]:
        asked = json.dumps({"surface": "s", "meshes": meshes_given})
        assert yard.request("POST", "/v1/levels/a/commands/mesh.add", asked)[0] in (400, 404)
    assert yard.sward("level show a") == before
    assert yard.restart() and not list((yard.data / "spool").iterdir())


def test_meshes_take_the_flags_of_volumes_and_can_be_named_with_their_sector(yard):
    added = yard.sward("sector add a/t crate.obj --origin 50,0,0 --at 0,10,0 --name lid")["meshes"][0]
    assert (added["name"], added["low"]) == ("lid", pytest.approx([49, 10, -1], abs=0.3))
    assert yard.sward("mesh set a/t lid --at 0,20,0 --rotate 0,90,0")["low"][1] == pytest.approx(20, abs=0.3)
    assert 'in the sector "t"' in yard.refusal("mesh remove a/s lid")
    assert "--barren-texture FILE" in yard.refusal("mesh set a lid barren-texture=moss.png", status=2)
    yard.sward("mesh set a lid paintable=off")
    assert "paintable" in yard.refusal(f"paint a/t {LUSH} 1 50,22,0")
    yard.sward("mesh remove a/t lid")
    assert list(meshes(yard)) == ["floor", "crate"]


def test_importing_a_map_from_before_a_mesh_moved_in_the_atlas_warns(yard):
    yard.sward("mesh add a/s floor.glb --name wide scale=3 at=0,0,40")
    yard.sward(f"paint a/s {LUSH} 0.8 0,2,0")
    size = yard.sward("map export a/s before.png")
    assert not yard.sward("map import a/s before.png")["warnings"]
    yard.sward("mesh set a crate scale=0.5")
    assert yard.sward("map export a/s after.png")["width"] == size["width"]
    assert "sward undo" in yard.sward("map import a/s before.png")["warnings"][0]
    assert not yard.sward("map import a/s after.png")["warnings"]
