"""The outlines of the earth above the ground."""

import cmath

import cv2
import numpy as np
import shapely

from vision.structure.colours import Colours
from world.camera import Floats

Line = tuple[complex, complex]

_LEAST_AREA = 0.85
"""Square metres. The shadows in a lattice are smaller."""
_LEAST_SKY_IN_CAVE = 20
_ROUGHNESS = 1.3
_LEVEL_WITHIN = 2.2
_LONGEST_CHAMFER = 8.0
_HIGHEST_BUMP = 2.5
_FURTHEST_CORNER = 3.0


def find_hills(colours: Colours, zoom: float) -> list[Floats]:
    """Rings in pixels. A hill around a closed cave comes in pieces, since an outline has no holes."""
    rings, family = cv2.findContours(colours.earth, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    least = _LEAST_AREA * zoom**2
    large = {number: ring[:, 0] for number, ring in enumerate(rings) if cv2.contourArea(ring) >= least}
    hills = []
    for number, ring in large.items():
        if family[0, number, 3] < 0:
            holes = (hole for other, hole in large.items() if family[0, other, 3] == number)
            caves = [_filled(hole) for hole in holes if _shows_sky(hole, colours)]
            hills += _without_holes(shapely.difference(_filled(ring), shapely.union_all(caves)))
    return hills


def _shows_sky(ring: np.ndarray, colours: Colours) -> bool:
    x, y, width, height = cv2.boundingRect(ring)
    return cv2.countNonZero(colours.sky[y : y + height, x : x + width]) >= _LEAST_SKY_IN_CAVE


def _filled(ring: np.ndarray) -> shapely.Geometry:
    corners = _straightened(ring)
    if len(corners) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(corners), method="structure", keep_collapsed=False)


def _straightened(ring: np.ndarray) -> Floats:
    """Fits a line to each straight run of edge pixels, and gives the corners where the lines meet."""
    points = ring[:, 0] + 1j * ring[:, 1]
    rough = cv2.approxPolyDP(ring, _ROUGHNESS, True)[:, 0] @ (1, 1j)
    starts = np.unique((points[:, None] == rough).argmax(axis=0))
    twice = np.concatenate([points, points])
    ends = np.append(starts[1:], starts[0] + len(points))
    lines = [
        _line(twice[start : end + 1]) for start, end in zip(starts, ends, strict=True) if end - start > 3
    ]
    lines = [line for line in lines if not _is_chamfer(line)]
    lines = [
        line
        for number, line in enumerate(lines)
        if not _is_bump(lines[number - 1], line, lines[(number + 1) % len(lines)])
    ]
    meetings = map(_meeting, lines[-1:] + lines[:-1], lines)
    return np.array([(corner.real, corner.imag) for corners in meetings for corner in corners])


def _is_chamfer(line: Line) -> bool:
    """Blur rounds a corner off into a short slant."""
    step = line[1] - line[0]
    return abs(step) < _LONGEST_CHAMFER and step.real != 0 and step.imag != 0


def _is_bump(before: Line, line: Line, after: Line) -> bool:
    """A short, shallow break in a level edge, which is the shadow of what stands on it."""
    heights = [end.imag for end in (*before, *after)]
    is_shallow = all(abs(end.imag - heights[0]) <= _HIGHEST_BUMP for end in line)
    return min(heights) == max(heights) and is_shallow and abs(line[1] - line[0]) < 2 * _LONGEST_CHAMFER


def _meeting(before: Line, after: Line) -> list[complex]:
    """Where two lines cross, or their facing ends if that is far off."""
    last, first = before[1], after[0]
    heading, next_heading = last - before[0], after[1] - first
    turn = (heading.conjugate() * next_heading).imag
    corner = last + heading * ((first - last).conjugate() * next_heading).imag / (turn or 1e-9)
    is_near = max(abs(corner - last), abs(corner - first)) < _FURTHEST_CORNER + abs(first - last)
    return [corner] if is_near else [last, first]


def _line(run: np.ndarray) -> Line:
    """The edge that these pixels lie just inside of. One that is nearly level or upright is made so."""
    chord, inner = complex(run[-1] - run[0]), run[1:-1]
    middle = complex(inner.sum()) / len(inner)
    along = cmath.rect(1, cmath.phase(((inner - middle) ** 2).sum()) / 2)
    for axis in (1, 1j):
        if abs((along / axis).imag) * len(inner) < min(_LEVEL_WITHIN, 0.15 * len(inner)):
            along, middle = axis, 1j * axis * float(np.sort((inner / axis).imag)[len(inner) // 2])
    along *= 1 if (chord / along).real >= 0 else -1
    middle += 0.5j * along * max(abs(along.real), abs(along.imag))
    first, last = (middle + along * ((complex(end) - middle) / along).real for end in (run[0], run[-1]))
    return first, last


def _without_holes(earth: shapely.Geometry) -> list[Floats]:
    rings = []
    for part in shapely.get_parts(earth):
        if part.area < 1:
            continue
        if not part.interiors:
            rings.append(shapely.get_coordinates(part.exterior)[:-1])
            continue
        left, top, right, bottom = part.bounds
        cut = shapely.Polygon(part.interiors[0]).representative_point().x
        for side in (shapely.box(left, top, cut, bottom), shapely.box(cut, top, right, bottom)):
            rings += _without_holes(part.intersection(side))
    return rings
