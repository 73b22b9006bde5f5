"""Sending an artist's own objects to a sector, as its meshes."""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from . import blocks
from .meshes import SENT_AS, split
from .native import Kind, SwardError
from .replica import Replica, Reply


def glb_of(context: Any, mesh: Any) -> bytes:
    """Blender's exporter takes only what is selected in a scene, so the mesh is alone in that for a moment."""
    selected, active = context.selected_objects, context.view_layer.objects.active
    stand_in = bpy.data.objects.new(mesh.name, mesh)
    try:
        context.scene.collection.objects.link(stand_in)
        for each in selected:
            each.select_set(False)
        stand_in.select_set(True)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mesh.glb")
            bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLB", use_selection=True,
                                      use_active_scene=True, export_animations=False)
            return path.read_bytes()
    except AttributeError as cause:
        raise SwardError("sending a mesh needs Blender's glTF 2.0 add-on; enable it in the preferences") from cause
    finally:
        blocks.remove_objects([stand_in])
        for each in selected:
            each.select_set(True)
        context.view_layer.objects.active = active


def describe(context: Any, own: Any, from_level: Matrix, origin: Vector) -> tuple[bytes, dict[str, Any]]:
    """Its file, and the settings that place that. They are apart so that paint follows it when it is sent again."""
    evaluated = own.evaluated_get(context.evaluated_depsgraph_get())
    if blocks.KEY in own:
        raise SwardError(f"{own.name} is the level's own; select objects of yours")
    if not evaluated.data.polygons or own.matrix_world.determinant() == 0:
        raise SwardError(f"{own.name} has no faces for grass to grow on, or is scaled to nothing")
    placing, stretch = split(own, from_level)
    scale = [stretch[axis][axis] for axis in range(3)]

    # No setting holds a shear, so that goes into the file.
    mesh = bpy.data.meshes.new_from_object(evaluated)
    mesh.transform(from_level @ Matrix.Diagonal([*scale, 1]).inverted() @ stretch @ from_level.inverted())
    degrees = map(math.degrees, placing.to_euler("ZXY"))
    settings = {"at": placing.translation - origin, "rotate": degrees, "scale": scale}
    return glb_of(context, mesh), {name: [round(each, 5) for each in numbers] for name, numbers in settings.items()}


def send_as_meshes(context: Any, replica: Replica, prefix: str, objects: list[Any], sector: str, then: Any) -> None:
    """Adds the sector if there is none. An object replaces the sector's mesh of its name, which keeps its paint."""
    level = replica.level
    from_level, surface = blocks.from_level(level.is_left_handed()), level.find(Kind.SURFACE, sector)
    if surface in level.terrains():
        raise SwardError(f"{sector} is a terrain; name a sector, or a new one")
    origin = Vector(level.setting(surface, "origin") if surface
                    else map(round, from_level.inverted() @ objects[0].matrix_world.translation))
    present = {level.name(Kind.MESH, which) for which, mesh in level.meshes().items() if mesh.sector == surface}
    described = [(own.name, *describe(context, own, from_level, origin)) for own in objects]
    for own in objects:
        own[SENT_AS] = f"{prefix}/{own.name}"

    def send(name: str, content: bytes, settings: dict[str, Any]) -> None:
        def place(files: Any) -> None:
            if name in present:
                replica.request("mesh.replace", {"name": name, "files": files, "settings": settings}, then)
            else:
                replica.request("mesh.add", {"surface": sector, "meshes": [{"files": files, "name": name}],
                                             "settings": settings}, then)

        replica.upload("mesh.glb", content, place)

    # Uploads are answered in any order, so the others wait until the first has made the sector.
    def make_sector(name: str, content: bytes, settings: dict[str, Any]) -> None:
        def send_others(reply: Reply) -> None:
            then(reply)
            for each in described[1:]:
                send(*each)

        replica.upload("mesh.glb", content, lambda files: replica.request("sector.add", {
            "surface": sector, "meshes": [{"files": files, "name": name}], "settings": {"origin": origin[:]},
            "mesh-settings": settings}, send_others))

    if surface:
        for each in described:
            send(*each)
    else:
        make_sector(*described[0])
