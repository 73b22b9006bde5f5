"""The part of libsward's C interface that the add-on uses. The headers in include/sward are its manual."""

import ctypes
import enum
import os
import sys
from ctypes import (POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64,
                    c_void_p)
from typing import Any

import numpy as np

Status = enum.IntEnum("Status", "INVALID NOT_FOUND CONFLICT TOO_LARGE FORBIDDEN MALFORMED UNSUPPORTED CORRUPT IO "
                                "NETWORK NO_MEMORY NOT_READY LOCKED")
Kind = enum.IntEnum("Kind", "LEVEL SPECIES PRESET SURFACE VOLUME MESH", start=0)
Channel = enum.IntEnum("Channel", "DENSITY HEIGHT DRYNESS WIND PRESETS TERRAIN COVER", start=0)
EventType = enum.IntEnum("EventType", "SETTINGS TEXELS BLADES CHUNK SYNCED APPLIED DURABLE REFUSED REPLY ONLINE "
                                      "OFFLINE TEAM PROGRESS MESH")
IMAGE_BARREN, IMAGE_ENRICHED = 16, 17

# By sward_sample_type.
SAMPLE_TYPES: tuple[np.dtype, ...] = np.dtype("u1"), np.dtype("<u2"), np.dtype("<i2"), np.dtype("<f4")

INSTANCE = np.dtype([("position", "<f4", 3), ("rotation", "<f4", 4), ("scale", "<f4", 3), ("shade", "<f4", 3),
                     ("straw", "<f4")])
MODEL_VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("uv", "<f4", 2), ("colour", "<f4", 3),
                         ("straw_colour", "<f4", 3)])
MESH_VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("uv", "<f4", 2), ("texel", "<f4", 2),
                        ("colour", "u1", 3), ("image", "u1")])


class SwardError(Exception):
    """Its text is fit to show to the artist."""

    def __init__(self, text: str, status: Status = Status.INVALID) -> None:
        super().__init__(text)
        self.may_pass = status in (Status.IO, Status.NETWORK, Status.NO_MEMORY, Status.NOT_READY)


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(ctypes.Structure):
    """A struct that begins with its size."""

    def __init__(self, **values: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **values)


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 508)]


class Rect(ctypes.Structure):
    _fields_ = members(c_int32, "x0 z0 x1 z1")

    def meets(self, other: "Rect") -> bool:
        return bool(self.x0 < other.x1 and other.x0 < self.x1 and self.z0 < other.z1 and other.z0 < self.z1)

    def joined(self, other: "Rect") -> "Rect":
        return Rect(min(self.x0, other.x0), min(self.z0, other.z0), max(self.x1, other.x1), max(self.z1, other.z1))


class Grid(ctypes.Structure):
    _fields_ = [*members(c_int32, "width height"), ("type", c_int)]


class Event(ctypes.Structure):
    _fields_ = [("type", c_int), ("surface", c_uint32), ("channel", c_int), ("texels", Rect),
                *members(c_uint32, "chunk species first count total thinning"),
                *members(c_uint64, "bytes batch sequence"), ("error", POINTER(Error)), ("reply", c_char_p)]


EventFunction = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, POINTER(Event))


class ReplicaOptions(Sized):
    _fields_ = [("size", c_uint32), ("artist", c_char_p), ("on_event", EventFunction), ("user", c_void_p),
                *members(c_bool, "predict pulse")]


class ReplicaState(Sized):
    _fields_ = [("size", c_uint32), ("synced", c_bool),
                *members(c_uint64, "last_batch unsaved_edits bytes_received unsaved_bytes"), ("online", c_bool),
                ("role", c_int)]


class View(Sized):
    _fields_ = [("size", c_uint32), *members(c_double, "x z blades_radius_m ground_radius_m whole_radius_m"),
                ("derive", c_bool)]


class LinkOptions(Sized):
    _fields_ = [("size", c_uint32), *members(c_char_p, "server level token ca_file"), ("patience_s", c_double)]


class Model(ctypes.Structure):
    _fields_ = [*members(c_uint32, "vertex_count triangle_count"), *members(c_void_p, "vertices indices"),
                *members(c_uint32, "texture_width texture_height"), ("texels", c_void_p)]


class Mesh(Sized):
    _fields_ = [*members(c_uint32, "size sector"), *members(c_uint64, "revision barren_revision enriched_revision"),
                *members(c_uint32, "vertex_count triangle_count image_count"), *members(c_bool, "arrived has_uvs"),
                ("origin", c_double * 3), ("axes", c_double * 3 * 3), *members(c_double * 3, "low high"),
                ("area_m2", c_double), ("plot", Rect)]


# For each function, what it returns and then what it takes. One that returns STATUS also takes an error, last.
STATUS = "status"
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "replica_create": (STATUS, POINTER(ReplicaOptions), POINTER(c_void_p)),
    "replica_destroy": (None, c_void_p),
    "replica_scene": (c_void_p, c_void_p),
    "replica_get_state": (None, c_void_p, POINTER(ReplicaState)),
    "replica_subscribe": (STATUS, c_void_p, POINTER(View)),
    "replica_write_texels": (STATUS, c_void_p, c_uint32, c_int, Rect, c_void_p),
    "replica_request": (STATUS, c_void_p, c_char_p, c_char_p),
    "replica_upload": (STATUS, c_void_p, c_char_p, c_size_t),
    "replica_take_outgoing": (c_void_p, c_void_p, POINTER(c_size_t)),
    "replica_receive": (STATUS, c_void_p, c_char_p, c_size_t),
    "replica_disconnected": (STATUS, c_void_p, POINTER(Error)),
    "link_open": (STATUS, c_void_p, POINTER(LinkOptions), POINTER(c_void_p)),
    "link_poll": (STATUS, c_void_p, c_int),
    "link_close": (None, c_void_p),
    "scene_id": (c_uint32, c_void_p, c_int, c_size_t),
    "scene_name": (c_char_p, c_void_p, c_int, c_uint32),
    "scene_setting": (c_int, c_void_p, c_int, c_uint32, c_char_p, POINTER(c_double)),
    "scene_grid": (c_bool, c_void_p, c_uint32, c_int, POINTER(Grid)),
    "scene_read_texels": (STATUS, c_void_p, c_uint32, c_int, Rect, c_void_p),
    "scene_read_heights": (STATUS, c_void_p, c_uint32, Rect, c_void_p),
    "scene_read_clearings": (STATUS, c_void_p, c_uint32, Grid, Rect, c_void_p),
    "scene_read_instances": (STATUS, c_void_p, c_uint32, c_uint32, c_uint32, c_uint32, c_uint32, c_void_p),
    "scene_blade_count": (c_uint64, c_void_p),
    "scene_bounds": (c_bool, c_void_p, c_uint32, POINTER(c_double), POINTER(c_double)),
    "scene_mesh": (c_bool, c_void_p, c_uint32, POINTER(Mesh)),
    "scene_read_mesh": (STATUS, c_void_p, c_uint32, c_void_p, c_void_p),
    "scene_read_image": (STATUS, c_void_p, c_uint32, c_uint32, POINTER(Grid), c_void_p),
    "model_create": (STATUS, c_void_p, c_uint32, c_uint32, POINTER(POINTER(Model))),
    "model_destroy": (None, POINTER(Model)),
}


class Library:
    """Has each of PROTOTYPES as a method. A failure is a SwardError."""

    def __init__(self, path: str) -> None:
        path = path or ("sward-runtime.dll" if sys.platform == "win32" else "libsward.so.0")
        beside = os.path.join(os.path.dirname(__file__), path)
        try:
            self.loaded = ctypes.CDLL(beside if os.path.exists(beside) else path)
        except OSError as cause:
            raise SwardError(f"cannot load libsward ({cause}); name it in the add-on's preferences") from cause
        if not self.has("model_create"):
            raise SwardError(f"{path} is not libsward; name that in the add-on's preferences")

    def has(self, name: str) -> bool:
        return hasattr(self.loaded, "sward_" + name)

    def __getattr__(self, name: str) -> Any:
        result, *parameters = PROTOTYPES[name]
        function = self.loaded["sward_" + name]
        function.restype = c_int if result is STATUS else result
        function.argtypes = parameters + [POINTER(Error)] * (result is STATUS)

        def checked(*arguments: Any) -> None:
            error = Error()
            if function(*arguments, error) != 0:
                raise SwardError(error.message.decode(), error.status)

        setattr(self, name, checked if result is STATUS else function)
        return getattr(self, name)


def copy_array(address: int, dtype: Any, *shape: int) -> np.ndarray:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(ctypes.string_at(address, size), dtype).reshape(shape)
