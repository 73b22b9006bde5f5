"""What the panel's buttons do. Scripts call the same, as bpy.ops.sward.NAME."""

import time
from typing import Any

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty

from . import native, sending, session, settings, terrain
from .native import SwardError
from .replica import Replica
from .session import Session


class Action:
    """An operator that needs a level, and whose failures are reports."""
    report: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        running = session.current()
        return bool(running and running.has_settings)

    def execute(self, context: Any) -> set[str]:
        try:
            self.act(context, session.current())
        except SwardError as cause:
            self.report({"ERROR"}, str(cause))
            return {"CANCELLED"}
        return {"FINISHED"}

    def act(self, context: Any, running: Any) -> None:
        raise NotImplementedError


class Connect(Action, bpy.types.Operator):
    """Show the level, and follow its changes"""
    bl_idname, bl_label, bl_options = "sward.connect", "Connect", {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not session.current()

    def act(self, context: Any, _running: None) -> None:
        own, level = settings.preferences(context), context.scene.sward.level
        library = native.Library(bpy.path.abspath(own.library))
        session.begin(context.scene, Replica(library, own.address(level), own.artist_name()))


class Disconnect(Action, bpy.types.Operator):
    """Stop following the level. The grass stays as it is, and is saved with the file"""
    bl_idname, bl_label = "sward.disconnect", "Disconnect"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(session.current())

    def act(self, context: Any, running: Session) -> None:
        if running.replica.state().unsaved_edits:
            self.report({"WARNING"}, "what was still being sent may not have been saved; connect, and send it again")
        session.end()


class Wait(Action, bpy.types.Operator):
    """Return once all that was sent is saved, and the scene shows the level. For scripts, in which no timer runs"""
    bl_idname, bl_label = "sward.wait", "Wait for the Level"
    __annotations__ = {"seconds": FloatProperty(name="Seconds", default=120, min=0)}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(session.current())

    def act(self, context: Any, running: Session) -> None:
        deadline_s = time.monotonic() + self.seconds
        context.view_layer.update()

        # A new view is answered only after every edit that came before it.
        running.view = ()
        session.step(0)
        while session.current() and not running.is_settled():
            if time.monotonic() > deadline_s:
                raise SwardError(f"the level had not arrived after {self.seconds:g} s. {running.replica.complaint}")
            session.step(10)
        if complaint := session.summary()[1]:
            running.replica.complaint = ""
            raise SwardError(complaint)


class GoTo(Action, bpy.types.Operator):
    """Put the 3D cursor in the middle of this surface, and look at it"""
    bl_idname, bl_label = "sward.go_to", "Go To"
    __annotations__ = {"surface": IntProperty()}

    def act(self, context: Any, running: Session) -> None:
        if self.surface not in running.level.ids(native.Kind.SURFACE):
            raise SwardError("that surface has been removed")
        context.scene.cursor.location = running.middle_of(self.surface)
        if bpy.ops.view3d.view_center_cursor.poll():
            bpy.ops.view3d.view_center_cursor()


def leave_edit_mode(context: Any) -> None:
    """Until then, a mesh does not have what was done to it there."""
    if context.mode == "EDIT_MESH":
        bpy.ops.object.mode_set(mode="OBJECT")


class SendSculpting(Action, bpy.types.Operator):
    """Change the level's heights to those that you have sculpted on its terrains. The grass follows"""
    bl_idname, bl_label = "sward.send_sculpting", "Send Sculpting"

    def act(self, context: Any, running: Session) -> None:
        leave_edit_mode(context)
        if running.send_sculpting() == 0:
            self.report({"INFO"}, "No terrain has been sculpted")


class DiscardSculpting(Action, bpy.types.Operator):
    """Put the terrains back as the level has them"""
    bl_idname, bl_label = "sward.discard_sculpting", "Discard Sculpting"

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_confirm(self, event)

    def act(self, context: Any, running: Session) -> None:
        leave_edit_mode(context)
        running.discard_sculpting()


class SendAsTerrain(Action, bpy.types.Operator):
    """Make a terrain of the top of the active mesh. If there is one of that name, its painting stays"""
    bl_idname, bl_label = "sward.send_as_terrain", "Send as Terrain"
    __annotations__ = {
        "surface": StringProperty(name="Terrain", description="If empty, the object's name", options={"SKIP_SAVE"}),
        "samples": IntProperty(name="Samples", default=257, min=2, max=2049, description="Along the longer side"),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.mode != "EDIT_MESH" and getattr(context.object, "type", "") == "MESH"

    def invoke(self, context: Any, _event: Any) -> Any:
        self.surface = context.object.name
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any, running: Session) -> None:
        name = self.surface or context.object.name
        terrain.send_as_terrain(running.replica, context.object.evaluated_get(context.evaluated_depsgraph_get()), name,
                                self.samples, running.reporter(f"Saved the terrain {name}"))


def selected_meshes(context: Any) -> list[Any]:
    return sorted((each for each in context.selected_objects if each.type == "MESH"), key=lambda each: each.name)


class SendAsMeshes(Action, bpy.types.Operator):
    """Put the selected meshes in a sector, for grass to be painted on. One that is there already keeps its paint"""
    bl_idname, bl_label = "sward.send_as_meshes", "Send as Meshes"
    __annotations__ = {"sector": StringProperty(name="Sector", default="props", description="A new name makes one")}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.mode == "OBJECT" and bool(selected_meshes(context))

    def invoke(self, context: Any, _event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any, running: Session) -> None:
        context.view_layer.update()
        sending.send_as_meshes(context, running.replica, running.name, selected_meshes(context), self.sector,
                               running.reporter(f"Saved in the sector {self.sector}"))


CLASSES = Connect, Disconnect, Wait, GoTo, SendSculpting, DiscardSculpting, SendAsTerrain, SendAsMeshes
