"""Where a body's matter lies."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from world.camera import Floats
from world.scene import Body, Shape

Polygons = NDArray[np.object_]

WALL_THICKNESS = 0.4
"""Of hollow blocks, in metres."""

_UNIT_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_TURN = np.linspace(0, 2 * math.pi, 24, endpoint=False)
_UNIT_BALL = 0.5 * np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def own_outline(body: Body) -> Floats:
    """The body's corners around its centre, before turning."""
    if body.corners:
        return np.array(body.corners)
    unit: Floats = _UNIT_BALL if body.shape is Shape.BALL else _UNIT_SQUARE
    return unit * np.array((body.width, body.height), dtype=np.float64)


def outline(body: Body) -> Floats:
    """The body's corners in the world."""
    cos, sin = math.cos(body.angle), math.sin(body.angle)
    corners: Floats = own_outline(body) @ np.array([(cos, sin), (-sin, cos)]) + (body.x, body.y)
    return corners


def polygons(outlines: Iterable[Floats]) -> Polygons:
    """Filled shapely polygons, made in one call."""
    rings = list(outlines)
    if not rings:
        return np.empty(0, dtype=object)
    owners = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    return np.asarray(shapely.polygons(shapely.linearrings(np.concatenate(rings), indices=owners)))
