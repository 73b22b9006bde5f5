"""Species, presets, volumes, and whole levels as folders."""

import json

import pytest

from harness import Watch
from image_files import hills, noise, png
from test_maps import SAMPLES

LEAF = "v 4.9 1 0\nv 5.1 1 0\nv 5.1 1.3 0\nv 4.9 1.3 0.1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_order_in_which_species_are_listed_changes_nothing(field):
    field.sward("level copy a b")
    field.sward("preset set a meadow reed=1 fern=2 flower=0.5")
    field.sward("preset set b meadow flower=0.5 fern=2 reed=1")
    assert field.contents("a") == field.contents("b")
    assert field.sward("preset set a meadow fern=0")["species"] == {"meadow-grass": 1, "flower": 0.5, "reed": 1}
    assert field.contents("a") != field.contents("b")


def test_a_preset_keeps_its_byte_and_its_tools_work(field):
    byte = field.sward("preset add a mine lawn=1 reed=1")["id"]
    field.sward("preset remove a lawn")
    field.sward("paint a/g --tool erase --radius 8 20,20")
    field.sward("paint a/g --preset mine --tool empty-only --radius 8 26,20")
    field.sward("paint a/g --preset meadow --tool erase-selected --radius 8 26,20")
    assert list(field.exported_map("--layer", "presets")[40, [28, 48, 64, 80]]) == [0, byte, 0, 1]
    assert field.sward("paint a/g --tool pick 24,20")["preset"] == "mine"
    assert field.sward("paint a/g --tool pick --preset marsh 14,20") == {"preset": "marsh", "empty": True}

    assert "erase it" in field.refusal("preset remove a mine")
    field.sward("paint a/g --preset mine --tool erase-selected --radius 60 20,20")
    field.restart().sward("preset remove a mine")


def test_a_seventeenth_species_on_a_surface_is_refused_when_it_is_added(field):
    for number in range(16):
        field.sward(f"species add a s{number}")
    field.sward("preset add a many", *(f"s{number}=1" for number in range(15)))
    field.sward("paint a/g --preset many --radius 5 9,9")
    assert "16 species" in field.refusal("preset set a many s15=1")
    assert "16 species" in field.refusal("paint a/g --preset lawn --radius 1 40,40")


def test_a_species_takes_a_mesh_and_a_texture(field):
    field.file("leaf.OBJ", LEAF)
    field.file("leaf.png", png(noise(600, 300, 4)))
    species = field.sward("species add a leaf --mesh leaf.OBJ --texture leaf.png width=0.2")
    assert (species["form"], species["mesh-triangles"], species["textured"]) == ("mesh", 2, True)
    assert (species["height"], species["width"]) == (0.3, 0.2) and "256 x 512" in species["warnings"][0]
    assert field.sward("species set a leaf --mesh leaf.OBJ height=1")["height"] == 1

    assert "Y up" in field.refusal("species set a leaf --mesh", field.file("flat.obj", LEAF.replace(".3", "")))
    assert "glTF, GLB, OBJ or FBX" in field.refusal("species set a leaf --mesh leaf.png")
    big = "".join(f"v {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -3 -2 -1\n" for i in range(5000))
    assert "5000 triangles" in field.refusal("species set a leaf --mesh", field.file("big.obj", big))
    assert "--mesh" in field.refusal("species add a bare form=mesh")


@pytest.mark.skipif(not SAMPLES.exists(), reason="SWARD_SAMPLES names no folder")
def test_real_meshes_become_species(field):
    for name, triangles in ("terrain3d_rock_a.glb", 248), ("godot_level_mesh.obj", 138):
        assert field.sward("species set a fern --mesh", SAMPLES / "meshes" / name)["mesh-triangles"] == triangles


def test_dragging_a_volume_patches_only_the_chunks_under_it(field):
    bare = field.contents()
    volume = field.sward("volume add a --shape box --at 8,0,8 --size 6,2,6 --density 0")["id"]
    assert field.blades() == pytest.approx(16 * (64 * 64 - 36), abs=25)
    watch = Watch(field, "a")
    field.sward(f"volume set a {volume} --at 56,0,40")
    patches, contents = watch.finish()
    assert sorted(patch["chunk"] for patch in patches) == [0, 11] and contents == field.contents()

    copy = field.sward(f"volume copy a {volume} --name twin at=20,0,20")
    assert copy["id"] != volume and (copy["size"], copy["at"]) == ([6, 2, 6], [20, 0, 20])
    field.sward("volume remove a twin")
    field.sward(f"volume remove a {volume}")
    assert field.contents() == bare
    assert field.restart().sward("volume add a --shape sphere --at 0,0,0 --size 1,1,1 --wind 0")["id"] > copy["id"]


def test_a_file_of_volumes_updates_them_by_name_or_changes_nothing(field):
    road = {"name": "road", "shape": "path", "width": 4, "blend": 1, "density": 0, "points": [[0, 9], [64, 9]]}
    plot = {"name": "plot", "Shape": "Polygon", "height": 0.5, "points": ["0,0", "9,0", "0,9"]}
    field.sward("volume import a", field.file("v.json", json.dumps([road])))
    first = field.sward("volume list a")["volumes"][0]
    del road["blend"]
    reply = field.sward("volume import a", field.file("v.json", "\ufeff" + json.dumps([plot, road], indent=1)))
    assert (reply["added"], reply["updated"]) == (1, 1)
    listed = field.sward("volume list a")
    assert listed["volumes"][0] == {**first, "blend": 0}

    field.sward("volume import a", field.file("v.json", json.dumps(listed)))
    field.file("v.json", json.dumps([{**road, "width": 9}, {**plot, "hieght": 1}]))
    assert 'volume 2 (plot): a volume has no setting "hieght"; did you mean "height"' in field.refusal(
        "volume import a v.json")
    assert field.sward("volume list a") == listed


@pytest.fixture
def dressed(field):
    field.sward("terrain heights a/g --nodata 0", field.file("hills.png", png(hills(130, 70, 0, 65535, "u2"))))
    field.sward("terrain add a/upper --flat --size 10.1,7 --origin 3,20.3,-1e-3 max-slope=33.3")
    field.sward("map import a/g --layer ground --living r --dead b", field.file("splat.png", png(noise(150, 140, 3))))
    field.sward("species add a leaf --texture splat.png --mesh", field.file("leaf.obj", LEAF))
    field.sward("preset add a leafy leaf=0.3333 lawn=2")
    field.sward("paint a --preset leafy --radius 6 5,2 30,30")
    field.sward("volume add a --shape capsule --at 9.1,4,9 --size 5,30,5 --rotate 1,2,3 --dryness 0.1 --mode add")
    field.sward("volume add a --shape polygon --name plot --density 0.2 40,40 60,41.7 50,60")
    return field


def test_an_exported_level_comes_back_with_every_id_blade_and_fingerprint(dressed):
    dressed.sward("level export a out")
    dressed.sward("level import b out")
    dressed.sward("level copy a c")
    for level in "b", "c":
        assert dressed.sward("level show", level)["surfaces"] == dressed.sward("level show a")["surfaces"]
        assert dressed.contents(level) == dressed.contents("a")
        for kind in "species", "preset", "volume":
            assert dressed.sward(f"{kind} list", level) == dressed.sward(f"{kind} list a")
    dressed.restart().sward("level export b again")
    assert files_in(dressed.folder / "again") == files_in(dressed.folder / "out")


def test_one_stroke_makes_a_small_diff_and_what_is_gone_is_removed(dressed):
    out = dressed.folder / "out"
    dressed.sward("level export a out")
    (out / "surfaces/notes.txt").write_text("mine")
    before = files_in(out)
    dressed.sward("paint a/g --channel dryness --value 1 --radius 3 10,20")
    dressed.sward("level export a out")
    after = files_in(out)
    changed = sorted(name for name in after if after[name] != before.get(name))
    assert changed == ["surfaces/6-g/dryness/000_000.tile", "surfaces/6-g/surface.json"]
    assert len(set(after[changed[1]].splitlines()) - set(before[changed[1]].splitlines())) == 1

    dressed.sward("terrain remove a/g")
    dressed.sward("level export a out")
    assert sorted(path.name for path in (out / "surfaces").iterdir()) == ["7-upper", "notes.txt"]
    assert "holds" in dressed.refusal("level export a data")


def test_replacing_a_level_is_live_and_patches_only_what_differs(dressed):
    dressed.sward("level export a out")
    exported = dressed.contents()
    dressed.sward("paint a/g --channel density --value 0 --radius 2 56,8")
    watch = Watch(dressed, "a")
    assert "--replace" in dressed.refusal("level import a out")
    dressed.sward("level import a out --replace")
    patches, contents = watch.finish()
    assert [patch["chunk"] for patch in patches] == [3] and contents == exported


@pytest.mark.parametrize("name, old, new, complaint", [
    ("level.json", b'"format": 1', b'"format": 2', "newer version"),
    ("level.json", b'"sun-azimuth"', b'"sun-azimut"', 'level.json: a level has no setting "sun-azimut"; did you'),
    ("volumes.json", b'"plot"', b"plot", "volumes.json is not JSON: line"),
    ("surfaces/6-g/surface.json", b'"density": 16', b'"density": -1', "surface.json: density must be"),
    ("surfaces/6-g/surface.json", b'"001_002"', b'"../../x"', "no place for a tile"),
    ("surfaces/6-g/terrain/000_000.tile", b"", b"!", "000_000.tile does not match its hash"),
    ("surfaces/6-g/terrain/000_000.tile", None, None, "000_000.tile: No such file"),
])
def test_a_damaged_folder_is_refused_by_name_and_makes_no_level(dressed, name, old, new, complaint):
    dressed.sward("level export a out")
    path = dressed.folder / "out" / name
    if old is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert complaint in dressed.refusal("level import b out")
    assert len(dressed.sward("level list")["levels"]) == 1


def test_a_level_whose_tiles_did_not_come_with_it_is_refused(field):
    def upload(content):
        return field.request("POST", "/v1/levels/b/uploads", content)[1]

    def step(kind, body):
        return bytes([kind]) + len(body).to_bytes(4, "little") + body

    preset = step(3, b"\1\1\0\0\0\1s") + step(3, b"\2\1\0\0\0\1p") + step(5, b"\2\1\0\0\0\0" + b"\1\0\0\0" * 2)
    terrain = step(3, b"\3\2\0\0\0\1g") + step(7, b"\2\0\0\0\5" + b"\2\0\0\0" * 2 + b"\0\0")
    description = preset + terrain + step(8, b"\2\0\0\0\5" + bytes(4) + b"h" * 16)
    arguments = json.dumps({"description": upload(description), "tiles": upload(b"")})
    status, reply = field.request("POST", "/v1/levels/b/commands/level.import", arguments)
    assert status == 400 and "not sent with it" in reply["error"]["message"]
    field.sward("level create b")


def test_an_edit_that_will_do_nothing_gets_a_warning(dressed):
    for line, warning in [("volume add a --shape box --at 9,99,9 --size 1,1,1 --height 2", "reaches no terrain"),
                          ("volume add a --shape box --at 9,4,9 --size 9,9,9 --dryness 1", "--mode add"),
                          ("set a/g default-preset=lawn", "preset map"), ("set a/g map-size=9,9", "map resize")]:
        assert warning in dressed.sward(line)["warnings"][0]
    listed = dressed.sward("volume list a")
    assert dressed.sward("volume import a", dressed.file("v.json", json.dumps(listed)))["added"] == 0


def test_another_level_s_folder_is_not_overwritten_unasked(field):
    field.sward("level export a out")
    field.sward("level create b")
    assert "--replace" in field.refusal("level export b out")
    assert field.sward("level export b out --replace")["removed"] == 1


def test_a_folder_whose_json_another_tool_has_rewritten_still_imports(dressed):
    dressed.sward("level export a out")
    for path in (dressed.folder / "out").rglob("*.json"):
        rewritten = json.dumps(json.loads(path.read_text(), parse_int=float), indent="\t")
        path.write_bytes(b"\xef\xbb\xbf" + rewritten.replace("\n", "\r\n").encode())
    dressed.sward("level import b out")
    assert dressed.contents("b") == dressed.contents("a")
