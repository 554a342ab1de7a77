"""Finds the dots that the last bird left in free flight."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.colour_classes import ClassMap, ColourClass, Mask, classify, mask_of
from vision.sling import pivot_of, rough_scale
from world.camera import SCREEN_WIDTH, Floats, Picture, PixelBox
from world.scene import SLING_SIZE, Point

_SPEED_SQUARED = 2.875**2
"""At full pull, in sling sizes times gravity."""
_PULL = 0.39
_WEAKEST = 0.2
"""Of a full pull's speed."""
_FEWEST_DOTS = 6
_MOST_PAIRED = 48
_MISS = 1.6
"""Pixels that a dot may lie from the arc."""
_FIRST_REACH = 2.5
_WIDEST_GAP = 55
_BELOW_BUTTONS = 90
_FAINTEST_CLOUD = 14
_MOST_SPECKS = 3000
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def find_trail(picture: Picture, classes: ClassMap, sling: PixelBox, ground_y: float) -> tuple[Point, ...]:
    """Pixel centres from left to right. They lie on one parabola, and end at a tap's puff or a long gap."""
    pivot, size = np.array(pivot_of(sling)), rough_scale(sling) * SLING_SIZE
    left, bottom = sling.x + sling.width + 4, int(ground_y) - 12
    things = _things(classes[:bottom, left:])
    red = np.ascontiguousarray(picture[:bottom, left:, 0])
    dots = _dots(red, things)
    pivot[0] -= left
    if len(dots) < _FEWEST_DOTS:
        return ()
    scaled = (dots - pivot) / (size, -size)
    first, bend = _first_dots(scaled, size)
    # Any parabola can meet a few more specks by chance.
    if (weak := _first_dots_of_weak_pull(scaled, size)) and len(weak[0]) > 1.3 * len(first) + 1:
        first, bend = weak
    chain, reach = dots[first], _FIRST_REACH * size
    while len(chain) >= _FEWEST_DOTS and reach < 2 * SCREEN_WIDTH:
        arc = _arc_through(np.vstack([pivot, chain]), bend)
        reach *= 1.3
        distances = np.hypot(*(dots - pivot).T)
        # The arc is less sure beyond the dots that it was fitted to.
        chain = dots[(distances < reach) & (_misses(arc, dots) < _MISS * (1 + (distances > reach / 1.3)))]
    if len(chain) < _FEWEST_DOTS:
        return ()
    end = min(_first_obstacle(arc, things, chain[:, 0]), _first_puff(arc, picture[:bottom, left:]))
    chain = chain[chain[:, 0] < end]
    return tuple((x + left, y) for x, y in chain.tolist()) if len(chain) >= _FEWEST_DOTS else ()


def specks_in_open_sky(before: Picture, after: Picture) -> tuple[Floats, NDArray[np.bool_]]:
    """All that may be dots in the second picture, on any arc, and where both pictures show sky."""
    things = _things(classify(before)) | _things(classify(after))
    return _dots(np.ascontiguousarray(after[..., 0]), things), things == 0


def cloud_along(picture: Picture, is_open: NDArray[np.bool_], path: Floats) -> int | None:
    """The point of a path that lies in a tap's cloud, if the whole path is in open sky."""
    x, y = np.rint(path).astype(int).T
    if (
        min(x.min(), y.min()) < 0
        or x.max() >= SCREEN_WIDTH
        or y.max() >= len(picture)
        or not is_open[y, x].all()
    ):
        return None
    red = np.ascontiguousarray(picture[..., 0])
    smoke = cv2.GaussianBlur(cv2.absdiff(red, cv2.medianBlur(red, 21)).astype(np.float32), (0, 0), 2.5)[y, x]
    return int(smoke.argmax()) if smoke.max() > _FAINTEST_CLOUD else None


def _things(classes: ClassMap) -> Mask:
    solid = 1 - mask_of(classes, ColourClass.SKY | ColourClass.TRAIL)
    return (cv2.boxFilter(solid, -1, (7, 7), normalize=False) > 4).view(np.uint8)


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


def _first_dots(dots: Floats, size: float) -> tuple[NDArray[np.intp], float]:
    """Finds the full-pull flight that meets most dots near the sling, which are given in sling sizes.

    Returns those dots, and the flight's x squared coefficient in pixels.
    """
    near = np.flatnonzero(np.hypot(*dots.T) < _FIRST_REACH)[:200]
    angles = np.linspace(-0.6, 1.52, 210)[:, None]
    run = dots[near, 0] + _PULL * np.cos(angles)
    bend = 1 / (_SPEED_SQUARED * np.cos(angles) ** 2)
    heights = run * np.tan(angles) - bend * run**2 / 2 - _PULL * np.sin(angles)
    misses = abs(heights - dots[near, 1]) / np.hypot(1, np.tan(angles) - bend * run) * size
    best = np.clip(3.5 - misses, 0, None).sum(axis=1).argmax()
    return np.extract(misses[best] < 3, near), float(bend[best, 0]) / (2 * size)


def _first_dots_of_weak_pull(dots: Floats, size: float) -> tuple[NDArray[np.intp], float] | None:
    """The same among the slower flights, each of which the pivot and two dots decide."""
    near = np.flatnonzero(np.hypot(*dots.T) < _FIRST_REACH)[:_MOST_PAIRED]
    x, y = dots[near].T
    one, other = np.nonzero(x[:, None] < x - 0.1)
    bend = (y[one] / x[one] - y[other] / x[other]) / (x[other] - x[one])
    slope = y[one] / x[one] + bend * x[one]
    full_bend = (1 + slope**2) / (2 * _SPEED_SQUARED)
    is_slower = (full_bend < bend) & (bend < full_bend / _WEAKEST**2)
    if not is_slower.any():
        return None
    bend, slope = bend[is_slower, None], slope[is_slower, None]
    misses = abs((slope - bend * x) * x - y) / np.hypot(1, slope - 2 * bend * x) * size
    best = np.clip(_MISS - misses, 0, None).sum(axis=1).argmax()
    return np.extract(misses[best] < _MISS, near), float(bend[best, 0]) / size


def _arc_through(points: Floats, bend: float) -> Floats:
    """A parabola's coefficients. The expected bend steadies a short chain, and yields to a long one."""
    x, y = points.T
    weight = 1 / (0.1 * bend)
    return np.asarray(np.linalg.lstsq(np.vstack([np.vander(x, 3), (weight, 0, 0)]), [*y, weight * bend])[0])


def _misses(arc: Floats, points: Floats) -> Floats:
    x, y = points.T
    return np.asarray(abs((arc[0] * x + arc[1]) * x + arc[2] - y) / np.hypot(1, 2 * arc[0] * x + arc[1]))


def _first_obstacle(arc: Floats, things: Mask, dot_columns: Floats) -> float:
    """The column where the arc first runs into something, or has gone far without a dot."""
    columns = np.arange(things.shape[1])
    rows = np.polyval(arc, columns)
    in_view = rows > _BELOW_BUTTONS
    is_blocked = in_view & (things[np.clip(rows, 0, len(things) - 1).astype(int), columns] > 0)
    travelled = np.cumsum(in_view * np.hypot(1, np.gradient(rows)))
    gaps = np.diff(np.interp(dot_columns, columns, travelled), prepend=0) > _WIDEST_GAP
    return float(min([*dot_columns[gaps], *columns[is_blocked & (columns > 20)][:1], np.inf]))


def _first_puff(arc: Floats, picture: Picture) -> float:
    """The column where the arc first meets a ball of smoke, which marks a tap."""
    columns = np.arange(8, picture.shape[1] - 8, 0.5)
    rows = np.polyval(arc, columns)
    path = np.column_stack([columns, rows])[(rows > 8) & (rows < len(picture) - 8)]
    path = path[picture[path[:, 1].astype(int), path[:, 0].astype(int), 0] > 220]
    # One circle lies outside any dot but inside a ball; the other lies outside a ball.
    circles = (np.rint(path[:, None] + radius * _CIRCLE).astype(int).T for radius in (2.8, 6.5))
    inner, outer = (np.sort(picture[y, x].astype(np.int16), axis=0) for x, y in circles)
    # Smoke is paler than deep sky, and less blue than pale sky.
    is_paler, is_less_blue = inner[3, :, 0] - outer[-2, :, 0] > 7, outer[3, :, 2] - inner[-4, :, 2] > 6
    is_puff = (inner[3, :, 0] > 215) & (is_paler | is_less_blue)
    return float(min(path[is_puff, 0] - 5, default=np.inf))
