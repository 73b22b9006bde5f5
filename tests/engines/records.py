"""The blades of a bake, as `sward inspect` prints them: what exports and engines are held to."""

import io
from pathlib import Path

import numpy as np

from harness import Daemon


def baked_blades(daemon: Daemon, surface: str = "g") -> np.ndarray:
    """Leaves the bake of level "a" in the folder "baked"."""
    daemon.sward("bake a")
    daemon.sward("fetch a baked")
    text = daemon.run("inspect", f"baked/{surface}.swardbake", "--blades").stdout
    return np.sort(np.genfromtxt(io.StringIO(text), delimiter=",", names=True), order=["chunk", "id"])


def read_ply(path: Path) -> tuple[str, np.ndarray]:
    head, body = path.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in head.decode("ascii").splitlines()]
    types = {"double": "<f8", "float": "<f4", "uint": "<u4", "uchar": "u1"}
    points = np.frombuffer(body, [(line[2], types[line[1]]) for line in lines if line[0] == "property"])
    assert ["element", "vertex", str(len(points))] in lines
    return head.decode(), np.sort(points, order=["chunk", "id"])


def columns(table: np.ndarray, *names: str) -> np.ndarray:
    return np.stack([table[name] for name in names], axis=1)


def by_place(rows: np.ndarray) -> np.ndarray:
    return rows[np.argsort(rows[:, :3] @ [1009.7, 317.1, 231.3])]


def roots_and_tips(blades: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """On a terrain: each root in the world, and the way from there to its tip."""
    lean, toward = np.radians(blades["lean"]), np.radians(blades["lean_direction"])
    tips = blades["height"] * [np.sin(lean) * np.cos(toward), np.cos(lean), np.sin(lean) * np.sin(toward)]
    return np.hstack([columns(blades, "x", "y", "z") + origin, tips.T])


def sector_roots_and_tips(daemon: Daemon) -> np.ndarray:
    """The same for level "a", whose grass may grow along any axis, by the rules of sward/blade.h."""
    daemon.sward("export a -o points.ply")
    points = read_ply(daemon.folder / "points.ply")[1]
    axis, ground = (columns(points, *(name + each for each in "xyz")).astype(float) for name in ("axis_", "n"))
    lean, toward = np.radians(columns(points, "lean")), np.radians(columns(points, "lean_direction"))
    level = np.hstack([np.cos(toward), 0 * toward, np.sin(toward)])
    pivot = np.cross([0, 1, 0], axis)
    turned = level + np.cross(pivot, level) + np.cross(pivot, np.cross(pivot, level)) / (1 + axis[:, 1:2] + 1e-12)
    tips = axis * np.cos(lean) + np.where(axis[:, 1:2] == -1, level * [1, 1, -1], turned) * np.sin(lean)

    # A tip that would be in the ground is lifted out.
    tips += ground * np.maximum(((0.22 * axis - tips) * ground).sum(axis=1, keepdims=True), 0)
    tips *= columns(points, "height") / np.linalg.norm(tips, axis=1, keepdims=True)
    return np.hstack([columns(points, "x", "y", "z"), tips])


def assert_same_blades(found: np.ndarray, expected: np.ndarray) -> None:
    """In any order. Rounding can swap two that sort next to each other, so each looks among its neighbours."""
    assert found.shape == expected.shape
    found, expected = by_place(found), by_place(expected)
    gaps = np.min([abs(np.roll(found, shift, axis=0) - expected).max(axis=1) for shift in range(-3, 4)], axis=0)
    assert gaps.max() < 2e-3
