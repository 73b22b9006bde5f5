"""A live copy of a level: what has changed in it, and the edits that are sent to it."""

import ctypes
import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple, Optional, Union

import numpy as np

from . import native, websocket
from .level import Level
from .native import Channel, EventType

Reply = dict[str, Any]


class RunKey(NamedTuple):
    surface: int
    chunk: int
    species: int


class Run(NamedTuple):
    total: int
    thinning: int


class NativeLink:
    """libsward's own websocket."""

    def __init__(self, library: native.Library, replica: ctypes.c_void_p, address: websocket.Address) -> None:
        self.library, self.handle = library, ctypes.c_void_p()
        texts = {name: text.encode() or None for name, text in address._asdict().items()}
        library.link_open(replica, native.LinkOptions(**texts, patience_s=math.inf), self.handle)

    def poll(self, timeout_ms: int) -> None:
        self.library.link_poll(self.handle, timeout_ms)

    def close(self) -> None:
        self.library.link_close(self.handle)


class Replica:
    """Events only leave notes here. Whoever shows the level takes them when it has the time."""

    def __init__(self, library: native.Library, address: websocket.Address, artist: str) -> None:
        self.library, self.handle = library, ctypes.c_void_p()
        self.settings_changed = False
        self.changed_runs: dict[RunKey, Run] = {}
        self.changed_channels: set[tuple[int, int]] = set()
        self.changed_texels: dict[int, native.Rect] = {}  # by surface, around those of all its channels
        self.complaint = ""  # why it is offline, or why an edit was refused
        self.awaited: dict[int, Callable[[Reply], None]] = {}
        self.answered: list[tuple[Callable[[Reply], None], Reply]] = []

        self.listener = native.EventFunction(lambda user, scene, event: self.note(event.contents))
        options = native.ReplicaOptions(artist=artist.encode(), on_event=self.listener, pulse=True)
        library.replica_create(options, self.handle)
        self.level = Level(library, library.replica_scene(self.handle))
        try:
            self.link: Union[NativeLink, websocket.Link] = (
                NativeLink(library, self.handle, address) if library.has("link_open")
                else websocket.Link(library, self.handle, address))
        except native.SwardError:
            library.replica_destroy(self.handle)
            raise

    def close(self) -> None:
        self.link.close()
        self.library.replica_destroy(self.handle)

    def note(self, event: native.Event) -> None:
        if event.type in (EventType.SETTINGS, EventType.MESH):
            self.settings_changed = True
        elif event.type == EventType.TEXELS:
            self.changed_channels.add((event.surface, event.channel))
            self.changed_texels[event.surface] = event.texels.joined(
                self.changed_texels.get(event.surface, event.texels))
        elif event.type == EventType.BLADES:
            self.changed_runs[RunKey(event.surface, event.chunk, event.species)] = Run(event.total, event.thinning)
        elif event.type in (EventType.REFUSED, EventType.OFFLINE):
            self.complaint = event.error.contents.message.decode()
            self.awaited.pop(event.batch, None)
        elif event.type == EventType.ONLINE:
            self.complaint = ""
        elif event.type in (EventType.REPLY, EventType.DURABLE) and event.batch in self.awaited:
            self.answered.append((self.awaited.pop(event.batch), json.loads(event.reply or "{}")))

    def poll(self, timeout_ms: int) -> None:
        self.link.poll(timeout_ms)
        while self.answered:
            then, reply = self.answered.pop(0)
            then(reply)

    def state(self) -> native.ReplicaState:
        state = native.ReplicaState()
        self.library.replica_get_state(self.handle, state)
        return state

    def subscribe(self, view: native.View) -> None:
        self.library.replica_subscribe(self.handle, view)

    def when_saved(self, then: Optional[Callable[[Reply], None]]) -> None:
        """Calls `then` once the last edit is durable, and never if it is refused."""
        if then:
            self.awaited[self.state().last_batch] = then

    def request(self, command: str, arguments: Reply, then: Optional[Callable[[Reply], None]] = None) -> None:
        self.library.replica_request(self.handle, command.encode(), json.dumps(arguments).encode())
        self.when_saved(then)

    def upload(self, name: str, content: bytes, then: Callable[[list[Reply]], None]) -> None:
        """Calls `then` with the "files" for a command."""
        self.library.replica_upload(self.handle, content, len(content))
        self.when_saved(lambda sent: then([{"upload": sent["upload"], "name": name}]))

    def write_heights(self, surface: int, rect: native.Rect, samples: np.ndarray,
                      then: Callable[[Reply], None]) -> None:
        rows = np.ascontiguousarray(samples)
        self.library.replica_write_texels(self.handle, surface, Channel.TERRAIN, rect, rows.ctypes.data)
        self.when_saved(then)
