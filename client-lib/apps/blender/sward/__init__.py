"""sward in Blender: a level's grass, live, as instances; and terrains and meshes sent back to it."""

import bpy

from . import operators, panels, session, settings

bl_info = {
    "name": "sward",
    "description": "Shows the grass of a sward level live, and sends terrains and meshes back",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > sward",
    "category": "Import-Export",
}

CLASSES = *settings.CLASSES, *operators.CLASSES, *panels.CLASSES


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.sward = bpy.props.PointerProperty(type=settings.SceneSettings)
    for handlers, handler in session.HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    session.end()
    for handlers, handler in session.HANDLERS:
        handlers.remove(handler)
    del bpy.types.Scene.sward
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
