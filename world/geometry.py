"""Where a body's matter lies."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from world.camera import Floats
from world.scene import Body, Scene, Shape

Polygons = NDArray[np.object_]

WALL_THICKNESS = 0.4
"""Of hollow blocks, in metres."""

SLIVER = 0.015
"""Metres of area over perimeter, up to which a shape is too thin for the engine."""
_MOST_NEIGHBOURS = 20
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


def is_heaped(scene: Scene) -> bool:
    """Whether so many things lie inside one another that simulating them would take very long."""
    shapes = polygons([*map(outline, scene.bodies), *map(np.array, scene.hills)])
    tree, most = shapely.STRtree(shapes), _MOST_NEIGHBOURS * len(scene.bodies)
    touches = (len(tree.query(shape, "intersects")) for shape in shapes[: len(scene.bodies)])
    return any(total > most for total in itertools.accumulate(touches))


def convex_parts(corners: Floats, hollow: bool = False) -> list[Floats]:
    """An outline as convex pieces of at most 8 corners, which is all that a physics engine takes."""
    solid = shapely.make_valid(shapely.Polygon(corners), method="structure", keep_collapsed=False)
    if hollow:
        solid = solid.difference(solid.buffer(-WALL_THICKNESS, join_style="mitre"))
    if len(corners) <= 8 and solid.area >= 0.999 * solid.convex_hull.area:
        pieces = np.array([solid.convex_hull])
    else:
        pieces = shapely.get_parts(shapely.constrained_delaunay_triangles(solid))
    # Box2D refuses a sliver, or silently turns it into a square.
    return [shapely.get_coordinates(piece)[:-1] for piece in pieces if piece.area > SLIVER * piece.length]
