"""Reading what a replica holds of a level, in the level's own axes."""

import ctypes
from typing import NamedTuple, Optional

import numpy as np

from . import native
from .native import Channel, Kind


class Plant(NamedTuple):
    vertices: np.ndarray  # of native.MODEL_VERTEX
    triangles: np.ndarray
    texture: Optional[np.ndarray]  # rows of RGBA, top first


class Level:
    def __init__(self, library: native.Library, scene: int) -> None:
        self.library, self.scene = library, scene

    def ids(self, kind: Kind) -> list[int]:
        found: list[int] = []
        while more := self.library.scene_id(self.scene, kind, len(found)):
            found.append(more)
        return found

    def name(self, kind: Kind, which: int) -> str:
        return (self.library.scene_name(self.scene, kind, which) or b"").decode()

    def find(self, kind: Kind, name: str) -> int:
        """0 if there is none."""
        return next((which for which in self.ids(kind) if self.name(kind, which) == name), 0)

    def setting(self, which: int, name: str, kind: Kind = Kind.SURFACE) -> list[float]:
        """Empty for "none"."""
        numbers = (ctypes.c_double * 3)()
        count = self.library.scene_setting(self.scene, kind, which, name.encode(), numbers)
        return list(numbers)[:count]

    def is_left_handed(self) -> bool:
        return self.setting(1, "left-handed", Kind.LEVEL) == [1]

    def blade_count(self) -> int:
        return int(self.library.scene_blade_count(self.scene))

    def has_channel(self, surface: int, channel: Channel) -> bool:
        return bool(self.library.scene_grid(self.scene, surface, channel, native.Grid()))

    def grid(self, surface: int, channel: Channel) -> native.Grid:
        grid = native.Grid()
        self.library.scene_grid(self.scene, surface, channel, grid)
        return grid

    def terrains(self) -> list[int]:
        return [surface for surface in self.ids(Kind.SURFACE) if self.has_channel(surface, Channel.TERRAIN)]

    def texels(self, surface: int, channel: Channel, rect: native.Rect) -> np.ndarray:
        rows = np.empty(shape_of(rect), native.SAMPLE_TYPES[self.grid(surface, channel).type])
        self.library.scene_read_texels(self.scene, surface, channel, rect, rows.ctypes.data)
        return rows

    def heights(self, surface: int, rect: native.Rect) -> np.ndarray:
        """Metres above the surface's origin; NaN for a hole."""
        rows = np.empty(shape_of(rect), np.float32)
        self.library.scene_read_heights(self.scene, surface, rect, rows.ctypes.data)
        return rows

    def clearings(self, surface: int, grid: native.Grid, rect: native.Rect) -> np.ndarray:
        rows = np.empty((*shape_of(rect), 2), np.uint8)
        self.library.scene_read_clearings(self.scene, surface, grid, rect, rows.ctypes.data)
        return rows

    def instances(self, surface: int, chunk: int, species: int, count: int) -> np.ndarray:
        found = np.empty(count, native.INSTANCE)
        self.library.scene_read_instances(self.scene, surface, chunk, species, 0, count, found.ctypes.data)
        return found

    def middle(self, surface: int) -> list[float]:
        """At the height of its origin."""
        low, high, origin = (ctypes.c_double * 3)(), (ctypes.c_double * 3)(), self.setting(surface, "origin")
        has_bounds = self.library.scene_bounds(self.scene, surface, low, high)
        return [(low[0] + high[0]) / 2, origin[1], (low[2] + high[2]) / 2] if has_bounds else origin

    def mesh(self, which: int) -> Optional[native.Mesh]:
        mesh = native.Mesh()
        return mesh if self.library.scene_mesh(self.scene, which, mesh) else None

    def meshes(self) -> dict[int, native.Mesh]:
        return {which: mesh for which in self.ids(Kind.MESH) if (mesh := self.mesh(which))}

    def mesh_geometry(self, which: int, mesh: native.Mesh) -> tuple[np.ndarray, np.ndarray]:
        """Its vertices, of native.MESH_VERTEX, and its triangles."""
        vertices = np.empty(mesh.vertex_count, native.MESH_VERTEX)
        triangles = np.empty((mesh.triangle_count, 3), np.uint32)
        self.library.scene_read_mesh(self.scene, which, vertices.ctypes.data, triangles.ctypes.data)
        return vertices, triangles

    def mesh_image(self, which: int, image: int) -> np.ndarray:
        """Rows of RGBA, top first."""
        grid = native.Grid()
        self.library.scene_read_image(self.scene, which, image, grid, None)
        rows = np.empty((grid.height, grid.width, 4), np.uint8)
        self.library.scene_read_image(self.scene, which, image, grid, rows.ctypes.data)
        return rows

    def plant(self, species: int, coarseness: int) -> Plant:
        pointer = ctypes.POINTER(native.Model)()
        self.library.model_create(self.scene, species, coarseness, pointer)
        model = pointer.contents
        plant = Plant(native.copy_array(model.vertices, native.MODEL_VERTEX, model.vertex_count),
                      native.copy_array(model.indices, np.uint16, model.triangle_count, 3),
                      native.copy_array(model.texels, np.uint8, model.texture_height, model.texture_width, 4)
                      if model.texels else None)
        self.library.model_destroy(pointer)
        return plant


def shape_of(rect: native.Rect) -> tuple[int, int]:
    return rect.z1 - rect.z0, rect.x1 - rect.x0
