"""Blocks, TNT, props and pigs."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from arena.art import palette
from arena.art.brush import box, disc, whole
from arena.art.palette import PAINTS
from world.camera import Camera, Floats, Picture
from world.geometry import WALL_THICKNESS, own_outline
from world.scene import Body, Material, Outline, Shape

_HOLLOW = (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
_CRACK = np.array([(-2.0, -1.0), (-0.5, 0.6), (0.5, -0.4), (2.0, 1.0)])
_CRACK_PLACES = (0.3, 0.8, 0.55)


class _Pattern(NamedTuple):
    """A block's lines in pixels before turning. Edges run through the centres of its outermost pixels."""

    points: Floats
    edges: list[slice]
    cracks: list[slice]


def draw_body(picture: Picture, body: Body, camera: Camera) -> None:
    scale = camera.pixels_per_metre
    x, y = camera.to_pixels((body.x, body.y)).tolist()
    if body.material is Material.PIG:
        _draw_pig(picture, body, x, y, scale * body.width / 2)
        return
    paint = PAINTS[body.material]
    pattern = _pattern(body.shape, body.width, body.height, body.corners, scale)
    cos, sin = math.cos(body.angle), math.sin(body.angle)
    points = whole(pattern.points @ np.array([(cos, -sin), (-sin, -cos)]) + (x, y))
    edges = [points[part] for part in pattern.edges]
    if body.shape is Shape.BALL:
        # Only with this rounding does the Java real-shape detector take every size for a circle.
        radius = round(scale * body.width / 2 - 0.2) + 0.45
        x, y, edges = math.floor(x) + 0.5, math.floor(y) + 0.5, []
        disc(picture, x, y, radius, paint.edge)
        disc(picture, x, y, radius - 1, paint.fill)
    else:
        cv2.fillPoly(picture, edges, paint.fill)
    if cracks := pattern.cracks[: _crack_count(body)]:
        cv2.polylines(picture, [points[part] for part in cracks], False, paint.crack)
    cv2.polylines(picture, edges, True, paint.edge)
    if body.material is Material.TNT:
        box(picture, round(x) - 5, round(y) - 3, 11, 7, palette.TNT_LABEL)
        for letter in (-4, -1, 2):
            box(picture, round(x) + letter, round(y) - 1, 3, 1, palette.TNT_MARK)
            box(picture, round(x) + letter + 1, round(y), 1, 2, palette.TNT_MARK)


def _crack_count(body: Body) -> int:
    """One for each quarter of its strength that is gone."""
    return max(0, int(4 * (1 - body.health)))


@lru_cache(maxsize=1024)
def _pattern(shape: Shape, width: float, height: float, outline: Outline, scale: float) -> _Pattern:
    corners = own_outline(Body(Material.WOOD, shape, 0, 0, width, height, corners=outline)) * scale
    matter = shapely.make_valid(shapely.Polygon(corners))
    if shape in _HOLLOW:
        matter = matter.difference(matter.buffer(-WALL_THICKNESS * scale, join_style="mitre"))
    rings = shapely.get_rings(shapely.get_parts(matter.buffer(-0.5, join_style="mitre")))
    edges = [shapely.get_coordinates(ring)[:-1] for ring in rings] or [corners]
    core, cracks = matter.buffer(-1.5), []
    for share in () if core.is_empty else _CRACK_PLACES:
        aim = shapely.Point(corners.min(axis=0) + share * np.ptp(corners, axis=0))
        spot = shapely.get_coordinates(shapely.shortest_line(core, aim))[0]
        inside = shapely.shortest_line(core, shapely.points(spot + 1.5 * _CRACK))
        cracks.append(shapely.get_coordinates(inside)[::2])
    ends = np.cumsum([0, *map(len, edges + cracks)]).tolist()
    parts = [slice(start, end) for start, end in pairwise(ends)]
    return _Pattern(np.vstack(edges + cracks), parts[: len(edges)], parts[len(edges) :])


def _draw_pig(picture: Picture, pig: Body, x: float, y: float, radius: float) -> None:
    paint = PAINTS[Material.PIG]
    disc(picture, x, y, radius, paint.edge)
    disc(picture, x, y, radius - 1, paint.fill)

    def patch(across: float, down: float, width: float, height: float, colour: palette.Colour) -> None:
        """A box placed by its centre, in radii."""
        wide, high = max(1, round(width * radius)), max(1, round(height * radius))
        left, top = x + across * radius - (wide - 1) / 2, y + down * radius - (high - 1) / 2
        box(picture, round(left), round(top), wide, high, colour)

    if pig.form == "helmet pig":
        disc(picture, x, y, radius - 1, palette.HELMET, above=y - 0.42 * radius)
    elif pig.form == "moustache pig":
        patch(0, 0.55, 1.1, 0.25, palette.MOUSTACHE)
    elif pig.form == "king pig":
        patch(0, -0.72, 0.7, 0.2, palette.CROWN)
        for across in (-0.28, 0, 0.28):
            patch(across, -0.88, 0.14, 0.2, palette.CROWN)
    patch(0, 0, 0.8, 0.8, palette.SNOUT)
    for side in (-1, 1):
        patch(0.17 * side, 0, 0.12, 0.25, palette.NOSTRIL)
        patch(0.64 * side, -0.12, 0.26, 0.3, palette.BRUISE if _crack_count(pig) else palette.EYE)
        if radius > 8:
            patch(0.62 * side, -0.1, 0.1, 0.12, paint.edge)
