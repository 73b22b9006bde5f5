"""Each of a sector's meshes is an object, whose materials blend its two looks by a picture of its paint."""

import collections
import math
import time
import zlib
from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Matrix

from . import blocks, native, nodes
from .level import Level
from .native import Channel, Kind

# On the object: what its mesh and materials were made from. On its picture: a checksum of the paint.
STAMP = "sward_stamp"

# On an artist's own object: the level and the name that it was sent as.
SENT_AS = "sward_sent_as"

IMAGE_SPAN_M = 2  # on a mesh without UVs


def placing(mesh: native.Mesh) -> Matrix:
    """From its own axes to the level's."""
    return Matrix.Translation(mesh.origin) @ Matrix([tuple(axis) for axis in mesh.axes]).transposed().to_4x4()


def split(own: Any, from_level: Matrix) -> tuple[Matrix, Matrix]:
    """An object's matrix in the level's axes, as a placing times a stretch. Unlike Blender's own decomposition, this
    gives the same stretch however the object is turned, even if a parent's scale has sheared it."""
    whole = from_level.inverted() @ own.matrix_world @ from_level
    turn, stretch = np.linalg.qr(np.array(whole.to_3x3()))
    turn *= np.where(np.diag(stretch) < 0, -1, 1)
    turn[:, 0] *= np.sign(np.linalg.det(turn))
    rigid = Matrix.Translation(whole.translation) @ Matrix(turn.tolist()).to_4x4()
    return rigid, rigid.inverted() @ whole


def distance_m(mesh: native.Mesh, x: float, z: float) -> float:
    return math.hypot(max(mesh.low[0] - x, x - mesh.high[0], 0), max(mesh.low[2] - z, z - mesh.high[2], 0))


class Meshes:
    def __init__(self, level: Level, prefix: str) -> None:
        self.level, self.prefix = level, prefix
        self.wanted: dict[int, native.Mesh] = {}
        self.stale: set[int] = set()

    def review(self, scene: Any, parent: Any, x: float, z: float, reach_m: float) -> None:
        """After a change of settings or of the view."""
        sent = collections.defaultdict(list)  # a copy of an object that was sent is marked as that is
        for each in scene.objects:
            sent[each.get(SENT_AS)].append(each)
        self.wanted = {which: mesh for which, mesh in self.level.meshes().items()
                       if mesh.arrived and distance_m(mesh, x, z) <= reach_m
                       and not self.stands_in(sent[f"{self.prefix}/{self.level.name(Kind.MESH, which)}"], mesh)}
        self.stale = set(self.wanted)
        blocks.remove_objects([shown for key, shown in blocks.objects_by_key(parent).items()
                               if int(key) not in self.wanted])

    def stands_in(self, sent: list[Any], mesh: native.Mesh) -> bool:
        """An artist's object shows a mesh that was sent from it, for as long as the two are in the same place."""
        from_level = blocks.from_level(self.level.is_left_handed())
        return any(np.allclose(split(own, from_level)[0], placing(mesh), rtol=0, atol=2e-3) for own in sent)

    def note(self, painted: dict[int, native.Rect]) -> None:
        self.stale |= {which for which, mesh in self.wanted.items()
                       if mesh.sector in painted and mesh.plot.meets(painted[mesh.sector])}

    def show(self, parent: Any, deadline_s: float) -> None:
        objects = blocks.objects_by_key(parent)
        while self.stale:
            which = self.stale.pop()
            mesh = self.level.mesh(which)
            if mesh and mesh.arrived:
                name = self.level.name(Kind.MESH, which)
                self.show_mesh(which, mesh, objects.get(str(which)) or blocks.new_object(parent, str(which), name))
            if time.monotonic() > deadline_s:
                break

    def show_mesh(self, which: int, mesh: native.Mesh, shown: Any) -> None:
        level, from_level = self.level, blocks.from_level(self.level.is_left_handed())
        shown.matrix_world = from_level @ placing(mesh) @ from_level.inverted()
        paint = self.paint_picture(which, mesh)
        stamp = str([mesh.revision, mesh.barren_revision, mesh.enriched_revision, level.is_left_handed(),
                     [level.setting(which, name, Kind.MESH) for name in ("barren-colour", "enriched-colour")],
                     [level.setting(mesh.sector, name) for name in ("living-colour", "dead-colour")],
                     level.setting(which, "texture-size", Kind.MESH)])
        if shown.get(STAMP) == stamp:
            return
        shown[STAMP] = stamp
        vertices, triangles = level.mesh_geometry(which, mesh)
        triangles = triangles[:, ::-1] if level.is_left_handed() else triangles
        turn = np.array(from_level.to_3x3()).T
        blocks.set_geometry(shown.data, vertices["position"] @ turn, triangles)
        blocks.set_normals(shown.data, vertices["normal"] @ turn)
        blocks.set_uvs(shown.data, "UVMap", vertices["uv"], triangles)
        blocks.set_uvs(shown.data, nodes.PAINT_UVS, vertices["texel"] / paint.size[:], triangles)
        blocks.set_attribute(shown.data, "colour", blocks.linear(vertices["colour"] / 255))

        images, slots = np.unique(vertices["image"][triangles[:, 0]], return_inverse=True)
        blocks.replace_materials(shown.data, [self.material(which, mesh, int(image), paint) for image in images])
        shown.data.polygons.foreach_set("material_index", slots.astype(np.int32))

    def paint_picture(self, which: int, mesh: native.Mesh) -> Any:
        """Red is the mask, and green is dryness."""
        mask, dryness = (self.level.texels(mesh.sector, each, mesh.plot) for each in (Channel.DENSITY, Channel.DRYNESS))
        mask *= self.level.setting(which, "paintable", Kind.MESH) == [1]
        rows = np.stack([mask, dryness, np.zeros_like(mask), np.full_like(mask, 255)], axis=-1)
        key, stamp = f"{self.prefix}/paint/{which}", str([rows.shape, zlib.crc32(rows.tobytes())])
        picture = blocks.find(bpy.data.images, key)
        if not picture or picture.get(STAMP) != stamp:
            picture = blocks.image(key, rows, is_colour=False)
            picture[STAMP] = stamp
        return picture

    def texture(self, which: int, image: int, revision: int) -> Any:
        """Meshes that were placed from one file share it."""
        key = f"{self.prefix}/image/{revision:016x}/{image}"
        return blocks.find(bpy.data.images, key) or blocks.image(key, self.level.mesh_image(which, image))

    def material(self, which: int, mesh: native.Mesh, image: int, paint: Any) -> Any:
        def look(name: str, number: int, revision: int) -> Optional[nodes.Look]:
            colour = self.level.setting(which, f"{name}-colour", Kind.MESH)
            span_m, = self.level.setting(which, "texture-size", Kind.MESH) or [0 if mesh.has_uvs else IMAGE_SPAN_M]
            texture = self.texture(which, number, revision) if revision else None
            return nodes.Look(blocks.linear(colour or [1, 1, 1]), texture, span_m) if colour or revision else None

        barren = look("barren", native.IMAGE_BARREN, mesh.barren_revision) or nodes.Look(
            None, self.texture(which, image, mesh.revision) if image < mesh.image_count else None, 0)
        living, dead = (blocks.linear(self.level.setting(mesh.sector, f"{name}-colour")) for name in ("living", "dead"))
        enriched = look("enriched", native.IMAGE_ENRICHED, mesh.enriched_revision) or nodes.Look(living, None, 0)
        return nodes.mesh_material(f"{self.prefix}/{self.level.name(Kind.MESH, which)}", barren, enriched, dead, paint)
