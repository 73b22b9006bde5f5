"""Blender's data-blocks, made from arrays.

Undo and loading a file free every data-block, so none is kept between calls. Each has a key, and is found by that.
"""

from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Matrix

KEY = "sward_key"


def from_level(left_handed: bool) -> Matrix:
    """Takes a level's axes to Blender's. A left-handed level is mirrored, as Unity mirrors what Blender exports."""
    return Matrix([(-1 if left_handed else 1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)])


def linear(srgb: Any) -> np.ndarray:
    values = np.asarray(srgb, np.float32)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def find(blocks: Any, key: str) -> Any:
    return next((block for block in blocks if block.get(KEY) == key and not block.library), None)


def keyed(block: Any, key: str) -> Any:
    block[KEY] = key
    return block


def collection(parent: Any, key: str, name: str) -> Any:
    found = find(parent.children, key)
    if not found:
        found = keyed(bpy.data.collections.new(name), key)
        parent.children.link(found)
    return found


def objects_by_key(parent: Any) -> dict[str, Any]:
    """An artist's copy of an object has its key too, but comes after it."""
    return {each[KEY]: each for each in reversed(parent.objects) if KEY in each}


def new_object(parent: Any, key: str, name: str) -> Any:
    made = keyed(bpy.data.objects.new(name, bpy.data.meshes.new(name)), key)
    made.lock_location = made.lock_rotation = made.lock_scale = True, True, True
    parent.objects.link(made)
    return made


def remove_objects(objects: list[Any]) -> None:
    if objects:
        bpy.data.batch_remove(objects + [each.data for each in objects if each.data.users == 1])


def set_geometry(mesh: Any, positions: np.ndarray, triangles: Optional[np.ndarray] = None) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(positions))
    set_positions(mesh, positions)
    if triangles is not None:
        mesh.loops.add(triangles.size)
        mesh.loops.foreach_set("vertex_index", triangles.astype(np.int32).ravel())
        mesh.polygons.add(len(triangles))
        mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
        if bpy.app.version < (3, 6):
            mesh.polygons.foreach_set("loop_total", np.full(len(triangles), 3, np.int32))
        mesh.polygons.foreach_set("use_smooth", np.ones(len(triangles), bool))
    mesh.update(calc_edges=triangles is not None)


def floats(values: np.ndarray) -> np.ndarray:
    """In the one form that Blender copies without looking at each."""
    return np.ascontiguousarray(values, np.float32).ravel()


def set_positions(mesh: Any, positions: np.ndarray) -> None:
    mesh.vertices.foreach_set("co", floats(positions))


def positions_of(mesh: Any) -> np.ndarray:
    found = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", found)
    return found.reshape(-1, 3)


def corners_of(mesh: Any) -> np.ndarray:
    found = np.empty(len(mesh.loops), np.int32)
    mesh.loops.foreach_get("vertex_index", found)
    return found


def set_attribute(mesh: Any, name: str, values: np.ndarray) -> None:
    """A number or a vector for each vertex."""
    kind, member = ("FLOAT", "value") if values.ndim == 1 else ("FLOAT_VECTOR", "vector")
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    attribute.data.foreach_set(member, floats(values))


def set_normals(mesh: Any, normals: np.ndarray) -> None:
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set_from_vertices(normals.tolist())


def set_uvs(mesh: Any, name: str, uvs: np.ndarray, triangles: np.ndarray) -> None:
    layer = mesh.uv_layers.get(name) or mesh.uv_layers.new(name=name)
    layer.data.foreach_set("uv", floats(uvs[triangles.ravel()]))


def set_material(mesh: Any, material: Any) -> None:
    """Leaves one that the artist has put there."""
    if not mesh.materials:
        mesh.materials.append(material)


def replace_materials(mesh: Any, materials: list[Any]) -> None:
    former = [each for each in mesh.materials if each and KEY in each and each.users == 1]
    mesh.materials.clear()
    bpy.data.batch_remove(former)
    for each in materials:
        mesh.materials.append(each)


def image(key: str, rows: np.ndarray, is_colour: bool = True) -> Any:
    """From RGBA bytes. The first row is at v = 0."""
    height, width = rows.shape[:2]
    found = find(bpy.data.images, key) or keyed(bpy.data.images.new(key, width, height, alpha=True), key)
    if found.colorspace_settings.is_data == is_colour:
        found.colorspace_settings.name = "sRGB" if is_colour else "Non-Color"
    if tuple(found.size) != (width, height):
        found.scale(width, height)
    found.pixels.foreach_set(floats(rows / np.float32(255)))
    found.update()
    return found


def pack_images() -> None:
    """Blender saves no pixels otherwise."""
    for each in bpy.data.images:
        if KEY in each and each.is_dirty:
            each.pack()
