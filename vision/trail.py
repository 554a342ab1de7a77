"""Finds the dots that the last bird left in free flight."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sling import pivot_of, rough_scale
from vision.tints import Mask, Tint, Tints, mask_of
from world.camera import SCREEN_WIDTH, Floats, Picture, PixelBox
from world.scene import SLING_SIZE, Point

_SPEED_SQUARED = 2.875**2
"""At full pull, in sling sizes times gravity."""
_PULL = 0.39
_FEWEST_DOTS = 6
_MISS = 1.6
"""Pixels that a dot may lie from the arc."""
_WIDEST_GAP = 45
_MOST_SPECKS = 3000
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_RING = 6.5 * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_CORE = np.array([(0, 0), (2, 0), (-2, 0), (0, 2), (0, -2)])


def find_trail(picture: Picture, tints: Tints, sling: PixelBox, ground_y: float) -> tuple[Point, ...]:
    """Pixel centres from left to right. They lie on one parabola, and end at a tap's puff or a long gap."""
    pivot, size = np.array(pivot_of(sling)), rough_scale(sling) * SLING_SIZE
    left, bottom = sling.x + sling.width + 4, int(ground_y) - 12
    solid = 1 - mask_of(tints[:bottom, left:], Tint.SKY | Tint.TRAIL)
    things = (cv2.boxFilter(solid, -1, (7, 7), normalize=False) > 4).view(np.uint8)
    red = np.ascontiguousarray(picture[:bottom, left:, 0])
    dots = _dots(red, things)
    pivot[0] -= left
    if len(dots) < _FEWEST_DOTS:
        return ()
    chain = dots[_first_dots((dots - pivot) / (size, -size), size)]
    reach = 2.0 * size
    while len(chain) >= _FEWEST_DOTS and reach < 2 * SCREEN_WIDTH:
        arc = _arc_through(chain, pivot, size)
        reach *= 1.3
        chain = dots[(np.hypot(*(dots - pivot).T) < reach) & (_misses(arc, dots) < _MISS)]
    if len(chain) < _FEWEST_DOTS:
        return ()
    chain = _before_gap(chain, arc, things)
    chain = chain[chain[:, 0] < _puff_column(arc, red) - 3]
    return tuple((x + left, y) for x, y in chain.tolist()) if len(chain) >= _FEWEST_DOTS else ()


def _dots(red: Mask, things: Mask) -> Floats:
    """The centres of specks in open sky, from left to right. They show most in the red channel."""
    contrast = cv2.absdiff(red, cv2.medianBlur(red, 5))
    smooth = cv2.GaussianBlur(contrast, (5, 5), 1.1)
    is_peak = (smooth >= cv2.dilate(smooth, np.ones((5, 5), np.uint8))) & (smooth > 4) & (things == 0)
    rows, columns = np.divmod(np.flatnonzero(is_peak[2:-2, 2:-2])[:_MOST_SPECKS], red.shape[1] - 4)
    around = np.lib.stride_tricks.sliding_window_view(contrast, (5, 5))[rows, columns]
    weights = around.astype(np.float64) ** 2 + 1e-9
    centres = np.einsum("nyx,cyx->nc", weights, np.indices((5, 5))[::-1]) / weights.sum(axis=(1, 2))[:, None]
    centres += np.column_stack([columns, rows])
    centres = centres[np.argsort(centres[:, 0], kind="stable")]
    # A flat peak is found once for each of its pixels.
    return np.asarray(centres[np.hypot(*np.diff(centres, axis=0, prepend=-9).T) > 2.5])


def _first_dots(dots: Floats, size: float) -> NDArray[np.intp]:
    """Which dots near the sling the best full-pull flight passes through. Dots are in sling sizes."""
    near = np.flatnonzero(np.hypot(*dots.T) < 2.0)[:150]
    angles = np.linspace(-0.6, 1.52, 210)[:, None]
    run = dots[near, 0] + _PULL * np.cos(angles)
    bend = 1 / (_SPEED_SQUARED * np.cos(angles) ** 2)
    heights = run * np.tan(angles) - bend * run**2 / 2 - _PULL * np.sin(angles)
    misses = abs(heights - dots[near, 1]) / np.hypot(1, np.tan(angles) - bend * run) * size
    best = np.clip(3.5 - misses, 0, None).sum(axis=1).argmax()
    return np.extract(misses[best] < 3, near)


def _arc_through(chain: Floats, pivot: Floats, size: float) -> Floats:
    """A parabola's coefficients. The pivot counts as one more dot, which steadies a short chain."""
    x, y = np.vstack([pivot, chain]).T
    return np.asarray(np.linalg.lstsq(np.vander(x, 3), y)[0])


def _misses(arc: Floats, points: Floats) -> Floats:
    x, y = points.T
    return np.asarray(abs((arc[0] * x + arc[1]) * x + arc[2] - y) / np.hypot(1, 2 * arc[0] * x + arc[1]))


def _before_gap(chain: Floats, arc: Floats, things: Mask) -> Floats:
    """Cuts the chain where the arc crosses open sky for long without a dot."""
    columns = np.arange(things.shape[1])
    rows = np.polyval(arc, columns)
    in_view = (rows > 0) & (rows < len(things) - 1)
    is_open = in_view & (things[np.where(in_view, rows, 0).astype(int), columns] == 0)
    travelled = np.cumsum(is_open * np.hypot(1, np.gradient(rows)))
    gaps = np.diff(np.interp(chain[:, 0], columns, travelled), prepend=0) > _WIDEST_GAP
    return chain[: np.append(gaps, True).argmax()]


def _puff_column(arc: Floats, red: Mask) -> float:
    """Where the arc first meets a solid white ball, which marks a tap."""
    columns = np.arange(8, red.shape[1] - 8, 0.5)
    rows = np.polyval(arc, columns)
    path = np.column_stack([columns, rows])[(rows > 8) & (rows < len(red) - 8)]
    core, ring = (red[*np.rint(path[:, None] + around).astype(int).T[::-1]] for around in (_CORE, _RING))
    dimmest = core.min(axis=0).astype(int)
    is_puff = (dimmest > 225) & (dimmest - np.sort(ring, axis=0)[-3] > 7)
    return float(min(path[is_puff, 0], default=np.inf))
