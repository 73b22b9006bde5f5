"""The sward tab of the 3D viewport's sidebar."""

import textwrap
from typing import Any

import bpy

from . import session, settings
from .native import Kind

PIXELS_PER_LETTER = 7


def paragraph(context: Any, layout: Any, text: str, icon: str) -> None:
    if not text:
        return
    column = layout.box().column(align=True)
    column.alert = icon == "ERROR"
    letters = int((context.region.width / context.preferences.system.ui_scale - 70) / PIXELS_PER_LETTER)
    for index, line in enumerate(textwrap.wrap(text, max(letters, 12))):
        column.label(text=line, icon="BLANK1" if index else icon)


class Sidebar:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "sward"


class SWARD_PT_level(Sidebar, bpy.types.Panel):
    bl_label = "Level"

    def draw(self, context: Any) -> None:
        layout, running = self.layout, session.current()
        where = layout.column()
        where.enabled = not running
        where.prop(settings.preferences(context), "server")
        where.prop(context.scene.sward, "level")
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator("sward.disconnect" if running else "sward.connect", icon="UNLINKED" if running else "LINKED")
        row.operator("preferences.addon_show", text="", icon="PREFERENCES").module = __package__
        state, complaint, news = session.summary()
        layout.label(text=state)
        paragraph(context, layout, complaint, "ERROR")
        paragraph(context, layout, news, "CHECKMARK")
        if running:
            column, terrains = layout.column(align=True), running.level.terrains()
            for surface in running.level.ids(Kind.SURFACE):
                column.operator("sward.go_to", text=running.level.name(Kind.SURFACE, surface), translate=False,
                                icon="RNDCURVE" if surface in terrains else "MESH_CUBE").surface = surface


class SWARD_PT_view(Sidebar, bpy.types.Panel):
    bl_label = "Show"

    def draw(self, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for group in ["centre"], ["whole_m", "grass_m", "ground_m"], ["coarseness"], ["viewport_percent"], ["wind"]:
            column = self.layout.column(align=True)
            for name in group:
                column.prop(context.scene.sward, name)


class SWARD_PT_send(Sidebar, bpy.types.Panel):
    bl_label = "Send"

    def draw(self, _context: Any) -> None:
        row = self.layout.row(align=True)
        row.operator("sward.send_sculpting", icon="SCULPTMODE_HLT")
        row.operator("sward.discard_sculpting", text="", icon="LOOP_BACK")
        self.layout.operator("sward.send_as_terrain", icon="RNDCURVE")
        self.layout.operator("sward.send_as_meshes", icon="MESH_CUBE")


CLASSES = SWARD_PT_level, SWARD_PT_view, SWARD_PT_send
