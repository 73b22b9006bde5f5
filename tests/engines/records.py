"""The blades of a bake, as `sward inspect` prints them: what exports and engines are held to."""

import io

import numpy as np

from harness import Daemon


def baked_blades(daemon: Daemon, surface: str = "g") -> np.ndarray:
    """Leaves the bake of level "a" in the folder "baked"."""
    daemon.sward("bake a")
    daemon.sward("fetch a baked")
    text = daemon.run("inspect", f"baked/{surface}.swardbake", "--blades").stdout
    return np.sort(np.genfromtxt(io.StringIO(text), delimiter=",", names=True), order=["chunk", "id"])


def columns(table: np.ndarray, *names: str) -> np.ndarray:
    return np.stack([table[name] for name in names], axis=1)


def by_place(rows: np.ndarray) -> np.ndarray:
    return rows[np.argsort(rows[:, 0] * 1009.7 + rows[:, 2] * 31.3)]


def roots_and_tips(blades: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """On a terrain: each root in the world, and the way from there to its tip."""
    lean, toward = np.radians(blades["lean"]), np.radians(blades["lean_direction"])
    tips = blades["height"] * [np.sin(lean) * np.cos(toward), np.cos(lean), np.sin(lean) * np.sin(toward)]
    return np.hstack([columns(blades, "x", "y", "z") + origin, tips.T])


def assert_same_blades(found: np.ndarray, expected: np.ndarray) -> None:
    """In any order. Rounding can swap two that sort next to each other, so each looks among its neighbours."""
    assert found.shape == expected.shape
    found, expected = by_place(found), by_place(expected)
    gaps = np.min([abs(np.roll(found, shift, axis=0) - expected).max(axis=1) for shift in range(-3, 4)], axis=0)
    assert gaps.max() < 2e-3
