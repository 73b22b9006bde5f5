"""Preferences are the artist's own. Scene settings are saved in the .blend file, so no token is among them."""

import getpass
import os
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty

from . import nodes
from .native import SwardError
from .websocket import DAEMON_PORT, Address


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "server": StringProperty(name="Server", description="http://HOST:PORT. If empty, SWARD_SERVER or this machine"),
        "token": StringProperty(name="Token", subtype="PASSWORD", description="If empty, SWARD_TOKEN"),
        "artist": StringProperty(name="Artist", description="Your name, without a token. If empty, your login"),
        "ca_file": StringProperty(name="Authority", subtype="FILE_PATH",
                                  description="A PEM file to trust for https. If empty, the system's authorities"),
        "library": StringProperty(name="Library", subtype="FILE_PATH",
                                  description="libsward.so, or sward-runtime.dll. If empty, the installed one"),
    }

    def draw(self, _context: Any) -> None:
        self.layout.use_property_split = True
        for name in Preferences.__annotations__:
            self.layout.prop(self, name)

    def address(self, level: str) -> Address:
        server = self.server.strip() or os.environ.get("SWARD_SERVER") or f"http://127.0.0.1:{DAEMON_PORT}"
        token = self.token.strip() or os.environ.get("SWARD_TOKEN", "").strip()
        if not all("!" <= letter <= "~" for letter in token):
            raise SwardError("the token has a space or a stray letter; copy it again")
        return Address(server, level, token, bpy.path.abspath(self.ca_file))

    def artist_name(self) -> str:
        return str(self.artist.strip() or getpass.getuser())


def preferences(context: Any) -> Preferences:
    return context.preferences.addons[__package__].preferences


def distance(name: str, default: float, description: str) -> Any:
    return FloatProperty(name=name, default=default, min=1, soft_max=512, max=4096, unit="LENGTH", step=100,
                         precision=0, description=description, options=set())


class SceneSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "level": StringProperty(name="Level", default="demo"),
        "session": StringProperty(options={"HIDDEN"}),
        "centre": EnumProperty(name="Around", options=set(), items=[
            ("CURSOR", "Cursor", "Show the level around the 3D cursor"),
            ("CAMERA", "Camera", "Show the level around the scene's camera")]),
        "grass_m": distance("Grass", 48, "How far there are blades"),
        "whole_m": distance("Every Blade", 16, "Beyond this, there are fewer blades and they are wider"),
        "ground_m": distance("Ground", 256, "How far there are terrains and meshes"),
        "coarseness": EnumProperty(name="Plants", default="1", options=set(), items=[
            (str(index), name, f"{triangles} to a blade") for index, (name, triangles) in enumerate([
                ("Finest", "15 triangles"), ("Fine", "7 triangles"), ("Coarse", "3 triangles"),
                ("Coarsest", "One triangle")])]),
        "viewport_percent": IntProperty(name="Viewport", default=25, min=0, max=100, subtype="PERCENTAGE",
                                        description="The share of the blades that the viewport shows. A render has all",
                                        options=set(), update=lambda self, _: self.apply()),
        "wind": FloatProperty(name="Wind", default=1, min=0, max=2, options=set(), update=lambda self, _: self.apply(),
                              description="Multiplies the level's wind, which follows the timeline"),
    }

    def apply(self) -> None:
        nodes.set_group_value("Wind", self.wind)
        nodes.set_group_value("Viewport share", self.viewport_percent / 100)


CLASSES = Preferences, SceneSettings
