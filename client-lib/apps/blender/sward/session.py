"""Keeping one of Blender's scenes in step with a level."""

import math
import time
from collections.abc import Callable
from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Vector

from . import blocks, native, terrain
from .grass import Grass
from .meshes import Meshes
from .native import Channel, Kind, SwardError
from .replica import Replica, Reply

TICK_S = 0.03
WORK_S = 0.04  # of each tick, after which Blender gets to draw
RECOLOUR_S = 0.2

# The view is renewed when its centre has gone this far; and the terrains, after this share of their reach.
ROAMING_M = 4
GROUND_ROAMING = 0.25

# Blender keeps a session's state here, in a dictionary that it empties when it loads a file.
SESSION, FAILURE = "sward session", "sward failure"


class Session:
    def __init__(self, scene: Any, replica: Replica) -> None:
        self.replica, self.level, self.name = replica, replica.level, scene.sward.level
        self.token = scene.sward.session = str(time.time_ns())
        self.grass = Grass(self.level, self.name)
        self.meshes = Meshes(self.level, self.name)
        self.view: tuple[float, ...] = ()
        self.ground_view: tuple[float, ...] = ()  # that the terrains and meshes are shown for
        self.coarseness = -1
        self.has_settings = self.is_reviewed = False
        self.stale_heights: set[int] = set()
        self.stale_colours: set[int] = set()
        self.released: dict[int, np.ndarray] = {}  # by terrain, its vertices as they were saved or discarded
        self.recoloured_s = 0.0
        self.news = ""

    def scene(self) -> Any:
        """Its name can change, and an undo can take it back to before it had the token."""
        found = next((each for each in bpy.data.scenes if each.sward.session == self.token), None)
        if not found:
            raise SwardError("the scene is no longer the one that was connected; connect again")
        return found

    def collection(self, part: str) -> Any:
        top = blocks.collection(self.scene().collection, self.name, f"sward {self.name}")
        return blocks.collection(top, part, f"{self.name} {part}")

    def is_settled(self) -> bool:
        state = self.replica.state()
        return bool(state.synced and not state.unsaved_edits and self.is_reviewed and not self.grass.stale
                    and not self.stale_colours and not self.meshes.stale)

    def step(self, timeout_ms: int) -> None:
        deadline_s = time.monotonic() + WORK_S
        received = -1
        while received != self.replica.state().bytes_received and time.monotonic() < deadline_s - WORK_S / 2:
            received = self.replica.state().bytes_received
            self.replica.poll(timeout_ms)
            timeout_ms = 0
        if not self.has_settings and not self.replica.state().synced:
            return
        scene = self.scene()
        if not self.has_settings:
            self.has_settings = True
            self.arrive(scene)
        self.look(scene)
        self.take_changes(scene.sward)
        self.review_ground(scene)
        self.show_terrains()
        if self.meshes.stale:
            self.meshes.show(self.collection("meshes"), deadline_s)
        if self.grass.stale:
            self.grass.show_runs(self.collection("grass"), deadline_s)

    def arrive(self, scene: Any) -> None:
        if scene.cursor.location.length == 0 and not blocks.find(scene.collection.children, self.name):
            for surface in self.level.ids(Kind.SURFACE)[:1]:
                scene.cursor.location = self.middle_of(surface)

    def middle_of(self, surface: int) -> Any:
        return blocks.from_level(self.level.is_left_handed()) @ Vector(self.level.middle(surface))

    def look(self, scene: Any) -> None:
        settings = scene.sward
        follows_camera = settings.centre == "CAMERA" and scene.camera
        centre = scene.camera.matrix_world.translation if follows_camera else scene.cursor.location
        x, _, z = blocks.from_level(self.level.is_left_handed()).inverted() @ centre
        view = x, z, settings.grass_m, settings.whole_m, settings.ground_m
        if view[2:] != self.view[2:] or math.dist(view[:2], self.view[:2]) > ROAMING_M:
            self.view = view
            corner_m = settings.ground_m * (math.sqrt(2) + GROUND_ROAMING)
            self.replica.subscribe(native.View(x=x, z=z, blades_radius_m=settings.grass_m, ground_radius_m=corner_m,
                                               whole_radius_m=settings.whole_m))

    def take_changes(self, settings: Any) -> None:
        replica = self.replica
        self.grass.note(replica.changed_runs)
        self.stale_heights |= {surface for surface, channel in replica.changed_channels if channel == Channel.TERRAIN}
        self.stale_colours |= {surface for surface, _ in replica.changed_channels}
        self.meshes.note(replica.changed_texels)
        replica.changed_runs, replica.changed_channels, replica.changed_texels = {}, set(), {}
        if not self.is_reviewed and replica.state().synced:
            self.is_reviewed = replica.settings_changed = True
            self.grass.review(self.collection("grass"))
        if replica.settings_changed or self.coarseness != int(settings.coarseness):
            replica.settings_changed, self.coarseness = False, int(settings.coarseness)
            self.grass.show_plants(self.coarseness)
            self.ground_view = ()
        settings.apply()

    def review_ground(self, scene: Any) -> None:
        # Heights that are still on their way read as 0.
        x, z, *_, reach_m = self.view
        if self.replica.state().synced and (self.ground_view[2:] != (reach_m,) or math.dist(
                (x, z), self.ground_view[:2]) > GROUND_ROAMING * reach_m):
            self.ground_view = x, z, reach_m
            self.stale_heights = {*self.level.terrains(), *map(int, self.terrain_objects())}
            self.meshes.review(scene, self.collection("meshes"), x, z, reach_m)

    def show_terrains(self) -> None:
        if not self.ground_view:
            return
        self.stale_heights = {surface for surface in self.stale_heights if not self.show_heights(surface)}
        if self.stale_colours and time.monotonic() > self.recoloured_s + RECOLOUR_S:
            for surface in self.stale_colours & set(self.level.terrains()):
                if shown := self.terrain_objects().get(str(surface)):
                    terrain.Terrain(self.level, surface).show_colours(shown, self.name)
            self.stale_colours, self.recoloured_s = set(), time.monotonic()

    def terrain_objects(self) -> dict[str, Any]:
        return blocks.objects_by_key(self.collection("terrains"))

    def show_heights(self, surface: int) -> bool:
        """False if it has to wait for the artist."""
        shown = self.terrain_objects().get(str(surface))
        if shown and shown.mode == "EDIT":
            return False
        released = self.released.pop(surface, None)
        discard = bool(shown) and released is not None and terrain.release(shown, released)
        found = terrain.Terrain(self.level, surface) if surface in self.level.terrains() else None
        window = found.window_around(*self.ground_view) if found else None
        if found and window:
            shown = shown or blocks.new_object(self.collection("terrains"), str(surface), found.name)
            if not found.show_heights(shown, window, discard):
                return False
            self.stale_colours.add(surface)
        elif shown and (discard or not terrain.has_unsent_work(shown)):
            blocks.remove_objects([shown])
        return True

    def release(self, surface: int, positions: np.ndarray) -> None:
        """The level's heights take the place of these, but not of what the artist has done since."""
        self.released[surface] = positions
        self.stale_heights.add(surface)

    def discard_sculpting(self) -> None:
        for key, shown in self.terrain_objects().items():
            self.release(int(key), blocks.positions_of(shown.data))

    def reporter(self, news: str) -> Callable[[Reply], None]:
        """For when an edit has been saved."""
        self.replica.complaint = self.news = ""
        return lambda reply: setattr(self, "news", "; ".join([news, *reply.get("warnings", [])]))

    def send_sculpting(self) -> int:
        """Returns how many terrains had any."""
        return sum(self.send_heights(terrain.Terrain(self.level, int(key)), shown)
                   for key, shown in self.terrain_objects().items()
                   if int(key) in self.level.terrains() and terrain.has_unsent_work(shown))

    def send_heights(self, found: terrain.Terrain, shown: Any) -> bool:
        sent, report = blocks.positions_of(shown.data), self.reporter(f"Saved the heights of {found.name}")

        def when_saved(reply: Reply) -> None:
            report(reply)
            self.release(found.surface, sent)

        return found.send_sculpting(self.replica, shown, when_saved)


def current() -> Optional[Session]:
    return bpy.app.driver_namespace.get(SESSION)


def last_failure() -> str:
    return str(bpy.app.driver_namespace.get(FAILURE, ""))


def begin(scene: Any, replica: Replica) -> None:
    end()
    bpy.app.driver_namespace.update({SESSION: Session(scene, replica), FAILURE: ""})
    bpy.app.timers.register(tick)


@bpy.app.handlers.persistent
def end(*_: Any) -> None:
    """The objects stay, and need neither the add-on nor the daemon."""
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    if ended := bpy.app.driver_namespace.pop(SESSION, None):
        ended.replica.close()
        blocks.pack_images()


def step(timeout_ms: int) -> None:
    """Ends the session if it fails."""
    try:
        if running := current():
            running.step(timeout_ms)
    except SwardError as cause:
        bpy.app.driver_namespace[FAILURE] = str(cause)
        end()


def tick() -> Optional[float]:
    # A render reads the objects from another thread.
    if not bpy.app.is_job_running("RENDER"):
        before = summary()
        step(0)
        if summary() != before:
            for window in bpy.context.window_manager.windows:
                for area in window.screen.areas:
                    area.tag_redraw()
    return TICK_S if current() else None


def summary() -> tuple[str, str, str]:
    """For the panel: the state, what last went wrong, and what last went well."""
    running = current()
    if not running:
        return "Not connected", last_failure(), ""
    state = running.replica.state()
    word = ("Connecting" if not running.has_settings else "Offline; trying again" if not state.online
            else "Sending" if state.unsaved_edits else "Live" if running.is_settled() else "Receiving")
    return f"{word}: {running.level.blade_count():,} blades", running.replica.complaint, running.news


@bpy.app.handlers.persistent
def after_undo(*_: Any) -> None:
    if running := current():
        running.is_reviewed = False


@bpy.app.handlers.persistent
def before_saving(*_: Any) -> None:
    blocks.pack_images()


HANDLERS = [(bpy.app.handlers.load_pre, end), (bpy.app.handlers.undo_post, after_undo),
            (bpy.app.handlers.redo_post, after_undo), (bpy.app.handlers.save_pre, before_saving)]
