"""Each run of blades is an object of points, which the node group turns into instances of its species' plant."""

import time
import zlib
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import blocks, nodes
from .level import Level
from .native import Kind
from .replica import Run, RunKey

STAMP = "sward_stamp"
WIND_RADIANS_PER_SPEED = 0.2


def euler_angles(quaternions: np.ndarray) -> np.ndarray:
    x, y, z, w = quaternions.astype(np.float64).T
    pitch = 2 * np.arctan2(np.hypot(w + y, z - x), np.hypot(w - y, z + x)) - np.pi / 2
    half_sum, half_difference = np.arctan2(z + x, w - y), np.arctan2(z - x, w + y)
    return np.stack([half_sum - half_difference, pitch, half_sum + half_difference], axis=1)


def text_of(key: RunKey) -> str:
    return "/".join(map(str, key))


class Grass:
    def __init__(self, level: Level, prefix: str) -> None:
        self.level, self.prefix = level, prefix
        self.runs: dict[RunKey, Run] = {}
        self.stale: dict[RunKey, None] = {}  # in the order that they came, which is nearest first
        self.stamps: dict[RunKey, str] = {}
        self.looks: dict[tuple[int, int], Any] = {}  # by surface and species: all that their objects depend on
        self.plants: dict[int, int] = {}  # a checksum of each

    def note(self, changed: dict[RunKey, Run]) -> None:
        self.runs.update(changed)
        self.stale.update(dict.fromkeys(changed))

    def show_plants(self, coarseness: int) -> None:
        """After a change of settings."""
        level = self.level
        for species in level.ids(Kind.SPECIES):
            self.show_plant(species, coarseness)
        looks = {(surface, species): (self.matrix(surface), self.wind(surface, species), self.label(surface, species),
                                      [level.setting(species, name, Kind.SPECIES) for name in ("lean", "form")])
                 for surface in level.ids(Kind.SURFACE) for species in level.ids(Kind.SPECIES)}
        self.stale.update({key: None for key in self.runs
                           if looks.get((key.surface, key.species)) != self.looks.get((key.surface, key.species))})
        self.looks = looks

    def show_plant(self, species: int, coarseness: int) -> None:
        plant = self.level.plant(species, coarseness)
        checksum = zlib.crc32(b"".join(part.tobytes() for part in plant if part is not None))
        key, name = f"{self.prefix}/plant/{species}", self.level.name(Kind.SPECIES, species)
        found = blocks.find(bpy.data.objects, key)
        if found and self.plants.get(species) == checksum:
            return
        self.plants[species] = checksum
        mesh = (found or blocks.keyed(bpy.data.objects.new(name, bpy.data.meshes.new(name)), key)).data
        blocks.set_geometry(mesh, plant.vertices["position"], plant.triangles)
        blocks.set_uvs(mesh, "UVMap", plant.vertices["uv"], plant.triangles)
        for attribute in "colour", "straw_colour":
            blocks.set_attribute(mesh, attribute, plant.vertices[attribute])
        look = f"{self.prefix}/{name}" + ("" if plant.texture is None else " textured")
        texture = None if plant.texture is None else blocks.image(look, plant.texture)
        tip_colour = blocks.linear(self.level.setting(species, "tip-colour", Kind.SPECIES))
        blocks.set_material(mesh, nodes.plant_material(look, tip_colour, texture))
        self.stale.update({key: None for key in self.runs if key.species == species})

    def matrix(self, surface: int) -> Matrix:
        origin = self.level.setting(surface, "origin")
        return blocks.from_level(self.level.is_left_handed()) @ Matrix.Translation(origin)

    def wind(self, surface: int, species: int) -> list[float]:
        (x, z), (speed,) = self.level.setting(surface, "wind-direction"), self.level.setting(surface, "wind-speed")
        stiffness, = self.level.setting(species, "stiffness", Kind.SPECIES)
        radians = min(WIND_RADIANS_PER_SPEED * speed, 1) * (1 - stiffness)
        length = max(float(np.hypot(x, z)), 1e-9)
        return [radians * x / length, 0.0, radians * z / length]

    def label(self, surface: int, species: int) -> str:
        return f"{self.level.name(Kind.SURFACE, surface)} {self.level.name(Kind.SPECIES, species)}"

    def review(self, parent: Any) -> None:
        """Finds what an undo, or an earlier session, has left that is not the level's."""
        objects = blocks.objects_by_key(parent)
        self.plants.clear()
        for key in self.runs:
            if objects.pop(text_of(key), {}).get(STAMP) != self.stamps.get(key):
                self.stale[key] = None
        blocks.remove_objects(list(objects.values()))

    def show_runs(self, parent: Any, deadline_s: float) -> None:
        objects = blocks.objects_by_key(parent)
        plants = {species: blocks.find(bpy.data.objects, f"{self.prefix}/plant/{species}") for species in self.plants}
        gone = []
        for key in list(self.stale):
            del self.stale[key]
            found = objects.get(text_of(key))
            if self.runs[key].total > 0 and (key.surface, key.species) in self.looks:
                self.show_run(key, found or self.new_run(parent, key), plants[key.species])
            else:
                del self.runs[key]
                self.stamps.pop(key, None)
                gone += [found] if found else []
            if time.monotonic() > deadline_s:
                break
        blocks.remove_objects(gone)

    def new_run(self, parent: Any, key: RunKey) -> Any:
        made = blocks.new_object(parent, text_of(key), f"{self.label(key.surface, key.species)} {key.chunk}")
        made.modifiers.new("sward", "NODES").node_group = nodes.grass_group()
        made.hide_select = True
        return made

    def show_run(self, key: RunKey, shown: Any, plant: Any) -> None:
        run = self.runs[key]
        instances = self.level.instances(*key, run.total)

        # The few blades of a far chunk stand in for the rest.
        instances["scale"][:, 0] *= run.thinning ** 0.5
        blocks.set_geometry(shown.data, instances["position"])
        blocks.set_attribute(shown.data, "rotation", euler_angles(instances["rotation"]))
        for name in "scale", "shade", "straw":
            blocks.set_attribute(shown.data, name, instances[name])
        shown.matrix_world, wind, *_ = self.looks[key.surface, key.species]
        if modifier := shown.modifiers.get("sward"):
            nodes.set_modifier_input(modifier, "Plant", plant)
            nodes.set_modifier_input(modifier, "Wind", wind)
        shown[STAMP] = self.stamps[key] = str(time.monotonic_ns())
