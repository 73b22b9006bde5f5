"""The colour of a terrain's ground, from its maps and volumes."""

import numpy as np

from . import native
from .level import Level
from .native import Channel

MOST_TEXELS = 1024


def sampled(level: Level, surface: int, channel: Channel, us: np.ndarray, vs: np.ndarray) -> np.ndarray:
    """The nearest texels, 0..1, to places that run from 0 to 1 across the terrain."""
    grid = level.grid(surface, channel)
    if grid.width == 0:
        return np.ones((len(vs), len(us)), np.float32)
    xs, zs = (us * grid.width).astype(int), (vs * grid.height).astype(int)
    rows = level.texels(surface, channel, native.Rect(xs[0], zs[0], xs[-1] + 1, zs[-1] + 1))
    return rows[np.ix_(zs - zs[0], xs - xs[0])] / np.float32(255)


def within_limits(level: Level, surface: int, us: np.ndarray, vs: np.ndarray) -> np.ndarray:
    """Of slope and altitude."""
    limits = [level.setting(surface, name) for name in ("max-slope", "min-altitude", "max-altitude")]
    if not any(limits):
        return np.ones(1, bool)
    grid, size_m = level.grid(surface, Channel.TERRAIN), level.setting(surface, "size")
    xs, zs = (us * (grid.width - 1)).astype(int), (vs * (grid.height - 1)).astype(int)
    heights = level.heights(surface, native.Rect(xs[0], zs[0], xs[-1] + 2, zs[-1] + 2))
    rise = np.hypot(*np.gradient(heights, size_m[1] / (grid.height - 1), size_m[0] / (grid.width - 1)))
    slope, low, high = (limit[0] if limit else np.nan for limit in limits)
    beyond = (np.degrees(np.arctan(rise)) > slope) | (heights < low) | (heights > high)
    return ~beyond[np.ix_(zs - zs[0], xs - xs[0])]


def colours(level: Level, surface: int, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """RGBA in sRGB, for at least the part between two corners that run from 0 to 1; and the corners that it has."""
    map_grid = level.grid(surface, Channel.DENSITY)
    texels = np.minimum([map_grid.width, map_grid.height], MOST_TEXELS / (high - low)).astype(int)
    corners = np.array([np.floor(low * texels), np.ceil(high * texels)], int)
    us, vs = ((np.arange(*corners[:, axis]) + 0.5) / texels[axis] for axis in (0, 1))

    cleared = level.clearings(surface, native.Grid(*texels), native.Rect(*corners.ravel())) / np.float32(255)
    density = cleared[..., 1] + (cleared[..., 0] - cleared[..., 1]) * sampled(level, surface, Channel.DENSITY, us, vs)
    growth = density * sampled(level, surface, Channel.COVER, us, vs) * within_limits(level, surface, us, vs)
    turf = np.clip(2.5 * growth - 0.5, 0, 1) * (sampled(level, surface, Channel.PRESETS, us, vs) > 0)

    living, dead, bare = (np.array(level.setting(surface, f"{name}-colour") + [1], np.float32) * 255
                          for name in ("living", "dead", "bare"))
    grass = living + (dead - living) * sampled(level, surface, Channel.DRYNESS, us, vs)[..., None]
    return np.rint(bare + (grass - bare) * turf[..., None]).astype(np.uint8), corners / texels
