"""A terrain is an object with a vertex for each height sample near the view. Sculpting it changes the level."""

from typing import Any, Optional

import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from numpy.lib.stride_tricks import sliding_window_view

from . import blocks, ground, native, nodes
from .level import Level, shape_of
from .native import Channel, Kind, SwardError
from .replica import Replica

MOST_CELLS = 1024
COARSEST_STEP_M = 0.05  # samples that are coarser would show a sculpted slope as stairs

# On the object: which samples it has; and what else its mesh was made for.
WINDOW, LAYOUT = "sward_window", "sward_layout"

# On the mesh: where the level has each vertex. One that is elsewhere has been sculpted.
REST = "sward_rest"


def sculpted(shown: Any) -> Optional[np.ndarray]:
    """For each vertex, whether the artist has moved it; None if there are other vertices now."""
    mesh = shown.data
    if REST not in mesh.attributes or len(mesh.vertices) != np.prod(shape_of(native.Rect(*shown[WINDOW]))):
        return None
    rest = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.attributes[REST].data.foreach_get("vector", rest)
    return (blocks.positions_of(mesh) != rest.reshape(-1, 3)).any(axis=1)


def release(shown: Any, positions: np.ndarray) -> bool:
    """The level may now move the vertices that are still at these positions. Returns whether they all are."""
    if sculpted(shown) is not None and len(positions) == len(shown.data.vertices):
        blocks.set_attribute(shown.data, REST, positions)
    return np.array_equal(blocks.positions_of(shown.data), positions)


def has_unsent_work(shown: Any) -> bool:
    moved = sculpted(shown)
    return moved is None or bool(moved.any())


def heights_under(positions: np.ndarray, polygons: Any, places: np.ndarray) -> np.ndarray:
    """The top of a mesh at each X and Y; NaN where there is none."""
    tree = BVHTree.FromPolygons(positions.tolist(), [tuple(polygon.vertices) for polygon in polygons])
    top, middle = float(positions[:, 2].max()) + 1, (positions.min(axis=0) + positions.max(axis=0))[:2] / 2

    # A ray along the very edge may miss.
    inset = places + (middle - places) * 2e-6
    hits = (tree.ray_cast((x, y, top), (0, 0, -1))[0] for x, y in inset.tolist())
    return np.array([hit.z if hit else np.nan for hit in hits], np.float32)


def upload_heights(replica: Replica, name: str, heights: np.ndarray, settings: dict[str, Any], then: Any) -> None:
    """Replaces all of a terrain's heights with metres, or adds the terrain."""
    command = "terrain.heights" if replica.level.find(Kind.SURFACE, name) else "terrain.add"
    arguments = {"surface": name, "raw-size": heights.shape[::-1], "raw-type": "f32", "byte-order": "little",
                 "settings": {**settings, "height-range": "none"}}
    replica.upload("heights.r32", heights.astype("<f4").tobytes(),
                   lambda files: replica.request(command, {**arguments, "files": files}, then))


def send_as_terrain(replica: Replica, evaluated: Any, name: str, samples: int, then: Any) -> None:
    """Takes the top of any mesh, with `samples` along its longer side."""
    to_level = blocks.from_level(replica.level.is_left_handed()).inverted()
    upright = np.array(Matrix([(1, 0, 0, 0), (0, 0, 1, 0), (0, 1, 0, 0), (0, 0, 0, 1)]) @ to_level
                       @ evaluated.matrix_world)
    if not evaluated.data.polygons:
        raise SwardError(f"{evaluated.name} has no faces to make a terrain of")
    positions = blocks.positions_of(evaluated.data) @ upright[:3, :3].T + upright[:3, 3]
    low, size_m = positions.min(axis=0), np.ptp(positions, axis=0)[:2]
    if size_m.min() < 0.5:
        raise SwardError(f"seen from above, {evaluated.name} is less than 0.5 m across; scale it up")
    counts = np.maximum(np.rint(size_m / size_m.max() * (samples - 1)), 1).astype(int) + 1
    places = np.stack(np.meshgrid(*(np.linspace(0, size_m[axis], counts[axis]) for axis in (0, 1))), axis=-1)
    heights = heights_under(positions - low, evaluated.data.polygons, places.reshape(-1, 2)).reshape(counts[::-1])
    upload_heights(replica, name, heights, {"size": size_m.tolist(), "origin": low[[0, 2, 1]].tolist()}, then)


class Terrain:
    def __init__(self, level: Level, surface: int) -> None:
        self.level, self.surface = level, surface
        self.grid = level.grid(surface, Channel.TERRAIN)
        self.last = np.array([self.grid.width - 1, self.grid.height - 1])
        self.origin = level.setting(surface, "origin")
        self.cell_m = np.array(level.setting(surface, "size")) / self.last
        self.name = level.name(Kind.SURFACE, surface)
        self.from_level = blocks.from_level(level.is_left_handed())
        self.layout = str([self.last.tolist(), self.cell_m.tolist(), level.is_left_handed()])

    def window_around(self, x: float, z: float, radius_m: float) -> Optional[native.Rect]:
        """None if it is out of reach."""
        centre = (np.array([x, z]) - self.origin[::2]) / self.cell_m
        reach = np.minimum(radius_m / self.cell_m, np.where(self.last > MOST_CELLS, MOST_CELLS / 2 - 1, np.inf))
        low, high = np.maximum(np.floor(centre - reach), 0), np.minimum(np.ceil(centre + reach), self.last)
        return native.Rect(*low.astype(int), *(high + 1).astype(int)) if (low < high).all() else None

    def vertices(self, window: native.Rect, heights: np.ndarray) -> np.ndarray:
        zs, xs = np.mgrid[window.z0:window.z1, window.x0:window.x1]
        local = np.stack([xs * self.cell_m[0], np.nan_to_num(heights), zs * self.cell_m[1]], axis=-1)
        return (local.reshape(-1, 3) @ np.array(self.from_level.to_3x3()).T).astype(np.float32)

    def triangles(self, heights: np.ndarray) -> np.ndarray:
        index = np.arange(heights.size).reshape(heights.shape)
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
        corners = (a, c, b, b, c, d) if self.level.setting(self.surface, "diagonal") == [1] else (a, d, b, a, c, d)
        triangles = np.stack(corners, axis=-1).reshape(-1, 3)
        triangles = triangles[~np.isnan(heights.ravel())[triangles].any(axis=1)]
        return triangles[:, ::-1] if self.level.is_left_handed() else triangles

    def show_heights(self, shown: Any, wanted: native.Rect, discard: bool) -> bool:
        """What the artist has sculpted stays, unless it is to be discarded. False if that is in the way."""
        shown.location = self.from_level @ Vector(self.origin)
        moved = np.zeros(0, bool) if discard or WINDOW not in shown else sculpted(shown)
        if moved is None or (moved.any() and shown[LAYOUT] != self.layout):
            return False
        window = native.Rect(*shown[WINDOW]) if moved.any() else wanted
        heights = self.level.heights(self.surface, window)
        rest, triangles = self.vertices(window, heights), self.triangles(heights)
        positions = np.where(moved[:, None], blocks.positions_of(shown.data), rest) if moved.any() else rest
        if (len(shown.data.vertices), len(shown.data.loops)) == (len(rest), triangles.size) and \
                np.array_equal(blocks.corners_of(shown.data), triangles.ravel()):
            blocks.set_positions(shown.data, positions)
        else:
            blocks.set_geometry(shown.data, positions, triangles)
        blocks.set_attribute(shown.data, REST, rest)
        shown.data.update()
        shown[WINDOW], shown[LAYOUT] = [window.x0, window.z0, window.x1, window.z1], self.layout
        return True

    def show_colours(self, shown: Any, prefix: str) -> None:
        if shown[LAYOUT] != self.layout:
            return
        low, high = (np.reshape(shown[WINDOW], (2, 2)) - [[0], [1]]) / self.last
        rows, corners = ground.colours(self.level, self.surface, low, high)
        key = f"{prefix}/{self.name} ground"
        living = blocks.linear(self.level.setting(self.surface, "living-colour"))
        blocks.set_material(shown.data, nodes.ground_material(key, living, blocks.image(key, rows)))

        # The material reads the picture from above, by these, so that no sculpting can stretch it.
        size = self.cell_m * self.last * (self.from_level[0][0], -1)
        shown["sward_picture_corner"] = [*(corners[0] * size), 0.0]
        shown["sward_picture_size"] = [*((corners[1] - corners[0]) * size), 1.0]
        shown.update_tag()

    def sculpted_heights(self, shown: Any) -> tuple[np.ndarray, np.ndarray]:
        """The heights of the object's window as the artist has left them, and which of them differ."""
        window = native.Rect(*shown[WINDOW])
        present, moved = self.level.heights(self.surface, window), sculpted(shown)
        near = np.ones(present.shape, bool) if moved is None else moved.reshape(present.shape)

        # A brush also drags vertices sideways, which changes the ground at their neighbours.
        near = sliding_window_view(np.pad(near, 1), (3, 3)).any(axis=(2, 3))
        heights = present.copy()
        if near.any() and shown.data.polygons:
            places = self.vertices(window, present)[near.ravel(), :2]
            heights[near] = heights_under(blocks.positions_of(shown.data), shown.data.polygons, places)
        changed = np.abs(heights - present) > 1e-3
        return np.where(changed, heights, present), changed

    def send_sculpting(self, replica: Replica, shown: Any, then: Any) -> bool:
        """Calls `then` once it is saved. False if there is nothing to send."""
        if shown[LAYOUT] != self.layout:
            raise SwardError(f"{self.name} has another size or grid now; use Send as Terrain to replace it, or "
                             "Discard Sculpting")
        if shown.modifiers:
            raise SwardError(f"{shown.name} has modifiers; apply them first")
        heights, changed = self.sculpted_heights(shown)
        if not changed.any():
            return False
        samples, fit, step_m = self.samples_for(heights)
        is_whole = heights.shape == (self.grid.height, self.grid.width)
        if is_whole and (step_m > COARSEST_STEP_M or not fit[changed].all()):
            upload_heights(replica, self.name, heights, {"nodata": "none"}, then)
            return True
        if not fit[changed].all():
            raise SwardError(f"the sculpting leaves the height-range of {self.name}; widen Ground to take in all of "
                             "the terrain, or import its heights as floats")
        (z0, x0), (z1, x1) = np.argwhere(changed).min(axis=0), np.argwhere(changed).max(axis=0) + 1
        left, top, part = shown[WINDOW][0], shown[WINDOW][1], np.s_[z0:z1, x0:x1]
        rect = native.Rect(left + x0, top + z0, left + x1, top + z1)
        rows = self.level.texels(self.surface, Channel.TERRAIN, rect)
        rows[changed[part]] = samples[part][changed[part]]
        replica.write_heights(self.surface, rect, rows, then)
        return True

    def samples_for(self, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Heights as the terrain stores them, whether it can store each, and the metres between its steps."""
        kind = native.SAMPLE_TYPES[self.grid.type]
        least, most = (0, 1) if kind.kind == "f" else (np.iinfo(kind).min, np.iinfo(kind).max)
        low, high = self.level.setting(self.surface, "height-range") or (least, most)
        step_m = (high - low) / (most - least) or np.nan
        samples = least + (heights.astype(np.float64) - low) / step_m
        if kind.kind == "f":
            return samples, np.isfinite(samples), 0
        samples = np.rint(samples)
        return samples, (samples >= least) & (samples <= most), abs(step_m)
