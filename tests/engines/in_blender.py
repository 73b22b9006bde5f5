"""Tests that run inside Blender, against real daemons. test_blender.py starts them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from PIL import Image

from harness import BIN, Daemon
from records import assert_same_blades, baked_blades, roots_and_tips, sector_roots_and_tips

ORIGIN = np.array([100, 5, -40])

# The second has no link of its own, as on Windows.
LIBRARIES = ["libsward.so", "libsward-runtime.so"]
ops = bpy.ops.sward


@pytest.fixture(scope="module", autouse=True)
def installed() -> Iterator[None]:
    bpy.ops.preferences.addon_install(filepath=str(BIN.parent / "share/sward-blender.zip"))
    bpy.ops.preferences.addon_enable(module="sward")
    yield
    bpy.ops.preferences.addon_disable(module="sward")
    assert not hasattr(bpy.context.scene, "sward")


@pytest.fixture(autouse=True)
def empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)


def connect(daemon: Daemon, library: str = LIBRARIES[0], level: str = "a", **preferences: str) -> None:
    chosen = {"server": daemon.url, "library": str(BIN.parent / "lib" / library), "token": "", "ca_file": "",
              "artist": "ana", **preferences}
    for name, value in chosen.items():
        setattr(bpy.context.preferences.addons["sward"].preferences, name, value)
    settings = bpy.context.scene.sward
    settings.level, settings.viewport_percent, settings.wind, settings.whole_m = level, 100, 0, 48
    ops.connect()
    ops.wait()


def in_level(rows: Any, mirror: int = 1) -> np.ndarray:
    return np.reshape(rows, (-1, 3))[:, [0, 2, 1]] * [mirror, 1, -1]


def shown_blades(label: str = "", mirror: int = 1) -> np.ndarray:
    """The root of each instance that Blender would draw, and the way from there to its last vertex."""
    found = [(each.matrix_world.translation.copy(), each.matrix_world.to_3x3() @ each.object.data.vertices[-1].co)
             for each in bpy.context.evaluated_depsgraph_get().object_instances
             if each.is_instance and label in each.parent.name]
    return in_level(found, mirror).reshape(-1, 6)


def assert_shows_the_bake(daemon: Daemon, surface: str = "g", origin: Any = ORIGIN, mirror: int = 1) -> None:
    blades = baked_blades(daemon, surface)
    assert len(shown_blades()) == daemon.blades()
    expected = roots_and_tips(blades[blades["species"] == 1], origin)
    assert_same_blades(shown_blades(f"{surface} meadow-grass", mirror), expected)


def runs() -> dict[str, str]:
    return {each.name: each["sward_stamp"] for each in bpy.data.collections["a grass"].objects}


def ground_at(x: float, z: float, name: str = "g", mirror: int = 1) -> float:
    shown = bpy.data.objects[name]
    bpy.context.view_layer.update()
    hit, place, normal, _ = shown.ray_cast(Vector((mirror * x, -z, 999)) - shown.location, (0, 0, -1))
    assert hit and normal.z > 0
    return place.z + shown.location.z


def assert_grass_stands_on_the_ground(name: str = "g", mirror: int = 1) -> None:
    for x, y, z in shown_blades(f"{name} ", mirror)[::37, :3]:
        assert ground_at(x, z, name, mirror) == pytest.approx(y, abs=2e-3)


def sculpt(x: float, z: float, by: tuple[float, float, float], name: str = "g") -> None:
    shown = bpy.data.objects[name]
    for vertex in shown.data.vertices:
        if ((vertex.co + shown.location).xy - Vector((x, -z))).length < 3.1:
            vertex.co += Vector(by)


def picture_from_above(daemon: Daemon, centre: tuple[float, float], width_m: float, *pixels: int) -> np.ndarray:
    scene = bpy.context.scene
    if not scene.camera:
        bpy.ops.object.light_add(type="SUN")
        bpy.context.object.data.energy = 3
        bpy.ops.object.camera_add(location=(*centre, 40))
        scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width_m
    scene.render.resolution_x, scene.render.resolution_y = pixels
    scene.render.engine, scene.render.filepath = "CYCLES", str(daemon.folder / "top.png")
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    bpy.ops.render.render(write_still=True)
    return np.array(Image.open(daemon.folder / "top.png"))[..., :3]


@pytest.mark.parametrize("library", LIBRARIES)
def test_instances_are_the_blades_through_patches_and_a_crash(hill: Daemon, library: str) -> None:
    connect(hill, library)
    assert_shows_the_bake(hill)
    assert_grass_stands_on_the_ground()
    before = runs()
    hill.sward("paint a/g --channel density --value 0 --radius 3 124,-33")
    ops.wait()
    assert {name for name, stamp in runs().items() if stamp != before[name]} == {"g meadow-grass 1", "g flower 1"}
    hill.crash()
    hill.sward("paint a/g --channel density --value 0 --hardness 1 --radius 7 100,-20 116,-20")
    hill.sward("species set a meadow-grass lean=10")
    ops.wait()
    assert_shows_the_bake(hill)
    assert "g meadow-grass 2" in set(before) - set(runs())


def test_a_left_handed_level_is_mirrored(hill: Daemon) -> None:
    hill.sward("set a left-handed=on")
    hill.sward("set a/g diagonal=other")
    connect(hill)
    assert_shows_the_bake(hill, mirror=-1)
    assert_grass_stands_on_the_ground(mirror=-1)


def test_the_view_follows_the_cursor_and_the_viewport_thins(hill: Daemon) -> None:
    connect(hill)
    everything = len(shown_blades())
    bpy.context.scene.sward.viewport_percent = 25
    assert len(shown_blades()) == pytest.approx(everything / 4, abs=8)
    bpy.context.scene.cursor.location = 2000, 0, 0
    ops.wait()
    assert len(shown_blades()) == 0 and "g" not in bpy.data.objects
    ops.go_to(surface=hill.surface()["id"])
    hill.sward("set a/g origin=110,0,-30")
    bpy.context.scene.sward.viewport_percent = 100
    ops.wait()
    assert_shows_the_bake(hill, origin=np.array([110, 0, -30]))
    assert_grass_stands_on_the_ground()


def test_wind_tips_the_grass_downwind_as_the_timeline_runs(hill: Daemon) -> None:
    hill.sward("set a/g wind-direction=0,1")
    connect(hill)
    still = shown_blades()
    bpy.context.scene.sward.wind = 1
    blown = shown_blades()
    bpy.context.scene.frame_set(30)
    assert np.allclose(blown[:, :3], still[:, :3], atol=1e-4) and not np.allclose(shown_blades(), blown, atol=1e-3)
    assert (blown - still)[:, 5].min() > 0 and np.allclose(blown[:, 3], still[:, 3], atol=1e-4)


def test_sculpting_is_kept_until_sent_and_is_then_one_edit(hill: Daemon) -> None:
    connect(hill)
    before, was = hill.contents(), ground_at(110, -30)
    sculpt(110, -30, (0.3, 0, 1.5))
    hill.sward("set a/g wind-speed=5")
    hill.sward("lock add a --as bo")
    ops.send_sculpting()
    with pytest.raises(RuntimeError, match="bo"):
        ops.wait()
    assert ground_at(110, -30) > was + 1 and hill.contents() == before
    hill.sward("lock remove a --as bo")
    ops.send_sculpting()
    ops.wait()
    assert ground_at(110, -30) > was + 1 and hill.contents() != before
    assert_grass_stands_on_the_ground()
    hill.sward("undo a --as ana")
    ops.wait()
    assert ground_at(110, -30) == pytest.approx(was) and hill.contents() == before
    sculpt(110, -30, (0, 0, 1))
    ops.discard_sculpting()
    ops.wait()
    assert ground_at(110, -30) == pytest.approx(was)


def test_editing_that_goes_on_while_sculpting_is_saved_is_kept(hill: Daemon) -> None:
    connect(hill)
    was = ground_at(125, -20)
    sculpt(110, -30, (0, 0, 1))
    ops.send_sculpting()
    bpy.context.view_layer.objects.active = bpy.data.objects["g"]
    bpy.ops.object.mode_set(mode="EDIT")
    ops.wait()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 2))
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.wait()
    assert ground_at(125, -20) == pytest.approx(was + 2, abs=1e-4)


def test_discarding_in_edit_mode_spares_what_is_done_afterwards(hill: Daemon) -> None:
    connect(hill)
    was = ground_at(110, -30)
    sculpt(110, -30, (0, 0, 1))
    bpy.context.view_layer.objects.active = bpy.data.objects["g"]
    bpy.ops.object.mode_set(mode="EDIT")
    ops.discard_sculpting()
    ops.wait()
    bpy.ops.object.mode_set(mode="OBJECT")
    sculpt(110, -30, (0, 0, 2))
    ops.wait()
    assert ground_at(110, -30) == pytest.approx(was + 2, abs=1e-4)


def test_sculpting_may_leave_the_range_of_a_heightmap_and_change_the_mesh(daemon: Daemon) -> None:
    Image.fromarray(np.full((17, 17), 32768, np.uint16)).save(daemon.folder / "heights.png")
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --heights heights.png --size 16,16 --height-range 0,4 density=4")
    connect(daemon)
    sculpt(4, 4, (0, 0, 1))
    ops.send_sculpting()
    ops.wait()
    assert daemon.surface()["height-range"] == [0, 4]
    bpy.context.view_layer.objects.active = bpy.data.objects["g"]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    sculpt(12, 12, (0, 0, 7))
    ops.send_sculpting()
    ops.wait()
    assert [ground_at(4, 4), ground_at(12, 12), ground_at(14, 2)] == pytest.approx([3, 9, 2], abs=1e-3)
    assert len(bpy.data.objects["g"].data.vertices) == 17 * 17
    assert_grass_stands_on_the_ground()


@pytest.mark.parametrize("library", LIBRARIES)
def test_any_mesh_can_become_a_terrain(daemon: Daemon, library: str) -> None:
    daemon.sward("level create a")
    connect(daemon, library)
    bpy.ops.mesh.primitive_cone_add(vertices=4, radius1=4, depth=2, location=(10, 20, 3))
    ops.send_as_terrain(samples=129)
    ops.wait()
    assert daemon.surface("Cone")["origin"] == [6, 2, -24]
    roots = shown_blades()[:, :3]
    assert len(roots) == pytest.approx(32 * 64, rel=0.08)
    assert np.allclose(roots[:, 1], 4 - (abs(roots[:, 0] - 10) + abs(roots[:, 2] + 20)) / 2, atol=0.02)


def assert_grass_stands_on(*names: str, mirror: int = 1) -> None:
    """Every root is on one of the objects, and each of those has some."""
    objects, roots = [bpy.data.objects[name] for name in names], shown_blades(mirror=mirror)[::7, :3]
    gaps = np.zeros((len(roots), len(objects)))
    for row, (x, y, z) in enumerate(roots):
        root = Vector((mirror * x, -z, y))
        for column, each in enumerate(objects):
            nearest = each.closest_point_on_mesh(each.matrix_world.inverted() @ root)[1]
            gaps[row, column] = (each.matrix_world @ nearest - root).length
    assert gaps.min(axis=1).max() < 2e-3 and gaps.min(axis=0).max() < 2e-3


def textured_material(*pixels: int) -> Any:
    material = bpy.data.materials.new("stone")
    material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("stone", *pixels)
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def shown_meshes() -> set[str]:
    return {each.name for each in bpy.data.collections["a meshes"].objects}


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_sector_shows_its_meshes_with_grass_on_every_side(ruin: Daemon, mirror: int) -> None:
    ruin.sward("set a", f"left-handed={'on' if mirror < 0 else 'off'}")
    ruin.sward("sector add a/empty")
    connect(ruin)
    assert_same_blades(shown_blades(mirror=mirror), sector_roots_and_tips(ruin))
    assert_grass_stands_on("box", "tilted", mirror=mirror)
    assert all(face.normal.dot(face.center - Vector((0, 0, 1))) > 0 for face in bpy.data.objects["box"].data.polygons)
    ruin.sward("mesh set a tilted at=-5,0,3 rotate=80,10,0 scale=-1,1,2")
    ruin.sward("mesh remove a box")
    ops.wait()
    assert shown_meshes() == {"tilted"}
    assert_same_blades(shown_blades(mirror=mirror), sector_roots_and_tips(ruin))
    assert_grass_stands_on("tilted", mirror=mirror)


def test_a_mesh_has_its_own_look_where_it_is_barren(ruin: Daemon) -> None:
    def colours() -> np.ndarray:
        """Of the box's top, in four rows from low Z and four columns from low X."""
        ops.wait()
        return np.array(Image.fromarray(picture_from_above(ruin, (10, 6), 2, 16, 16)).reduce(4), float)

    ruin.sward("set a/s density=0.01")
    connect(ruin)
    assert (colours().argmax(axis=2) == 1).all()
    ruin.sward("paint a/s --channel density --restore --radius 1 --hardness 1 9,4,-7 11,4,-7")
    halves = colours()
    assert (halves[3].argmax(axis=1) == 1).all() and (halves[0].argmax(axis=1) == 0).all()
    ruin.sward("mesh set a box barren-colour=0,0,1")
    assert (colours()[0].argmax(axis=1) == 2).all()


@pytest.mark.parametrize("mirror", [1, -1])
def test_selected_objects_become_meshes_and_keep_their_paint_when_sent_again(daemon: Daemon, mirror: int) -> None:
    daemon.sward("level create a", f"left-handed={'on' if mirror < 0 else 'off'}")
    connect(daemon)
    bpy.ops.mesh.primitive_cone_add(vertices=3, location=(10, 20, 3), rotation=(0.3, -0.8, 2))
    cone = bpy.context.object
    cone.scale = 1, -2, 1.5
    cone.modifiers.new("two", "ARRAY")
    bpy.ops.mesh.primitive_cube_add(location=(0, 4, 0), rotation=(0, 0, 0.5))
    bpy.context.object.parent = cone
    bpy.context.object.data.materials.append(textured_material(5, 3))
    cone.select_set(True)
    ops.send_as_meshes(sector="yard")
    ops.wait()
    assert {each.name for each in bpy.context.selected_objects} == {"Cone", "Cube"} and not shown_meshes()
    daemon.sward("set a/yard density=8")
    daemon.sward(f"paint a/yard --channel density --value 1 --radius 30 --hardness 1 {10 * mirror},3,-20")
    ops.wait()
    assert_grass_stands_on("Cone", "Cube", mirror=mirror)

    twin = cone.copy()
    twin.location.x += 9
    bpy.context.scene.collection.objects.link(twin)
    daemon.sward("set a/yard wind-speed=2")
    ops.wait()
    assert not shown_meshes()
    bpy.data.objects.remove(twin)

    count = len(shown_blades())
    cone.matrix_world = Matrix.Translation((-7, 2, 1)) @ Matrix.Rotation(1, 4, "X") @ cone.matrix_world
    ops.send_as_meshes(sector="yard")
    ops.wait()
    assert len(shown_blades()) == pytest.approx(count, rel=0.05) and len(daemon.sward("mesh list a")["meshes"]) == 2
    assert_grass_stands_on("Cone", "Cube", mirror=mirror)
    daemon.sward("mesh set a Cube at=0,9,0")
    ops.wait()
    assert shown_meshes() == {"Cube.001"}
    look = bpy.data.objects["Cube.001"].data.materials[0].node_tree.nodes
    assert (5, 3) in [node.image.size[:] for node in look if node.type == "TEX_IMAGE"]


def test_a_mesh_that_cannot_be_sent_says_why(ruin: Daemon) -> None:
    ruin.sward("terrain add a/g --flat --size 4,4 density=1")
    connect(ruin)
    bpy.ops.mesh.primitive_circle_add()
    with pytest.raises(RuntimeError, match="no faces"):
        ops.send_as_meshes()
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="is a terrain"):
        ops.send_as_meshes(sector="g")
    bpy.data.objects["box"].name, bpy.context.object.name = "theirs", "box"
    bpy.data.objects["Circle"].data = bpy.context.object.data
    bpy.data.objects["Circle"].name = "second"
    bpy.data.objects["second"].select_set(True)
    ops.send_as_meshes(sector="other")
    with pytest.raises(RuntimeError, match="box"):
        ops.wait()
    bpy.data.objects["tilted"].select_set(True)
    with pytest.raises(RuntimeError, match="the level's own"):
        ops.send_as_meshes(sector="s")
    assert set(ruin.sward("level show a")["surfaces"]) == {"s", "g"}


def test_an_undo_in_blender_does_not_bring_back_old_grass(hill: Daemon) -> None:
    connect(hill)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    hill.sward("paint a/g --channel density --value 0 --hardness 1 --radius 7 100,-20 116,-20")
    ops.wait()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    ops.wait()
    assert_shows_the_bake(hill)


def test_a_saved_file_renders_alone_and_catches_up_later(hill: Daemon) -> None:
    hill.sward("set a/g density=24")
    hill.sward("paint a/g --channel density --value 0 --hardness 1 --radius 6 132,-16")
    connect(hill)
    bpy.ops.wm.save_as_mainfile(filepath=str(hill.folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(hill.folder / "saved.blend"))
    assert not ops.disconnect.poll()
    picture = picture_from_above(hill, (116, 28), 32, 64, 48)
    dry, living, bare = (picture[rows, columns].mean(axis=(0, 1)) for rows, columns in (
        np.s_[:8, :8], np.s_[20:28, 28:36], np.s_[-6:, -6:]))
    assert living[1] > living[0] > living[2] and dry[0] > dry[1] > 1.2 * living[1] and bare[0] > bare[1] > bare[2]

    hill.sward("set a/g density=4")
    hill.sward("paint a/g --channel density --value 0 --hardness 1 --radius 7 100,-20 116,-20")
    connect(hill)
    assert_shows_the_bake(hill)


@pytest.mark.parametrize("library", LIBRARIES)
def test_tokens_and_certificates_are_checked(hill: Daemon, token: str, tmp_path: Path, library: str) -> None:
    good = {"token": token, "ca_file": str(tmp_path / "own.pem")}
    for flaw, reason in [({"ca_file": ""}, "certificate"), ({"token": ""}, "needs a token"),
                         ({"level": "b"}, '"b"|404'), ({"server": "ftp://127.0.0.1:0"}, "HOST:PORT"),
                         ({"library": "absent.so"}, "preferences")]:
        with pytest.raises(RuntimeError, match=reason):
            connect(hill, **{"library": library, **good, **flaw})
        assert ops.connect.poll()
    with pytest.raises(RuntimeError, match="token") as refusal:
        connect(hill, library, **{**good, "token": token + "\nmore"})
    assert token not in str(refusal.value)
    connect(hill, library, **good)
    assert len(shown_blades()) > 3000
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"), compress=False)
    assert token.encode() not in (tmp_path / "saved.blend").read_bytes()
