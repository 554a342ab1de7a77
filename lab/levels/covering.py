"""Covers hills with the few boxes that the game builds its terrain from."""

import cmath
import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena.chrome import ids
from world.camera import SCREEN_WIDTH
from world.errors import InputError
from world.geometry import outline, polygons
from world.scene import Body, Outline, Scene

MAX_OUTLINE_METRES = 2000

_TERRAIN = {name: box for name in ids.TERRAIN if (box := ids.fixed_box(name))}
_KNOWN = _TERRAIN | {name: box for name in ids.PLATFORMS if (box := ids.fixed_box(name))}
_SMALLEST = min(_TERRAIN, key=lambda name: _TERRAIN[name].width)
_BEYOND_SCREEN = 20.0
_SLACK = 0.05
"""Metres by which a box may stick out of a hill, or fall short of it."""
_OUTLINE_STEP, _INSIDE_STEP = 0.15, 0.4
"""Metres between the points that must end up in a box."""
_LEAST_TIP = 3
"""Points. A sharp tip with fewer stays bare."""


class Tile(NamedTuple):
    id: str
    box: Body


def tiles_for(scene: Scene) -> tuple[list[Tile], float]:
    """With the metres by which their outline differs at most from that of the hills."""
    exact = [_as_tile(hill) for hill in scene.hills]
    tiles = [tile for tile in exact if tile]
    others = [np.array(hill) for hill, tile in zip(scene.hills, exact, strict=True) if not tile]
    (left, top), (right, _) = scene.camera.to_metres([(0, 0), (SCREEN_WIDTH, 0)]).tolist()
    world = shapely.box(left - _BEYOND_SCREEN, _SLACK, right + _BEYOND_SCREEN, top + _BEYOND_SCREEN)
    valid = shapely.make_valid(polygons(others), method="structure", keep_collapsed=False)
    if shapely.length(shapely.intersection(valid, world)).sum() > MAX_OUTLINE_METRES:
        raise InputError(f"its hills have over {MAX_OUTLINE_METRES:,} m of outline")
    # Closing seams keeps hills that only touch from being covered one by one.
    parts = shapely.union_all(valid).buffer(0.02, join_style="mitre").buffer(-0.02, join_style="mitre")
    hills = shapely.orient_polygons(parts.intersection(world).buffer(0).simplify(0.02))
    if hills.is_empty:
        return tiles, 0.0
    cover = _cover(hills)
    covered = shapely.union_all(polygons(outline(tile.box) for tile in cover)).intersection(world)
    return tiles + cover, max(_furthest(hills, covered), _furthest(covered, hills))


def _as_tile(hill: Outline) -> Tile | None:
    """The known box that it is, if any."""
    corners = [complex(*corner) for corner in hill]
    if len(corners) != 4:
        return None
    centre, sides = sum(corners) / 4, (corners[1] - corners[0], corners[2] - corners[1])
    for (name, box), side in itertools.product(_KNOWN.items(), sides):
        tile = _tile(name, box, centre, cmath.phase(side))
        if all(min(abs(complex(x, y) - it) for it in corners) < 0.01 for x, y in outline(tile.box)):
            return tile
    return None


def _tile(name: str, box: Body, centre: complex, angle: float) -> Tile:
    return Tile(name, replace(box, x=centre.real, y=centre.imag, angle=angle))


def _cover(hills: BaseGeometry) -> list[Tile]:
    left, _, right, _ = hills.bounds
    room = hills.buffer(_SLACK, join_style="mitre").union(shapely.box(left - 20, -20, right + 20, _SLACK))
    shapely.prepare(room)
    candidates = [*_along_edges(hills), *_on_grids(hills)]
    shapes = polygons(outline(tile.box) for tile in candidates)
    smallest = np.array([tile.id == _SMALLEST for tile in candidates])
    points = shapely.STRtree(_samples(hills))
    bare = np.ones(len(points.geometries), bool)
    chosen = []
    # Where a hill is thinner than the smallest box, that one has to stick out.
    for is_allowed, least_gain in ((shapely.contains(room, shapes), 1), (smallest, _LEAST_TIP)):
        allowed = np.flatnonzero(is_allowed).tolist()
        inside = {index: points.query(shapes[index], "dwithin", _SLACK) for index in allowed}
        # The box that covers most bare points goes next. Gains only shrink, so few need counting again.
        queue = sorted((-len(each), index) for index, each in inside.items())
        while queue:
            promised, index = heapq.heappop(queue)
            gain = int(bare[inside[index]].sum())
            if gain >= least_gain and gain == -promised:
                bare[inside[index]] = False
                chosen.append(candidates[index])
            elif gain >= least_gain:
                heapq.heappush(queue, (-gain, index))
    return chosen


def _along_edges(hills: BaseGeometry) -> Iterator[Tile]:
    """Boxes with a side on the outline, which give slopes a smooth surface."""
    for ring in shapely.get_rings(shapely.get_parts(hills)):
        for start, end in itertools.pairwise(complex(*it) for it in ring.coords):
            length, angle = cmath.polar(end - start)
            for (name, box), turn in itertools.product(_TERRAIN.items(), (0, 1)):
                along, deep = (box.height, box.width) if turn else (box.width, box.height)
                if turn and along == deep:
                    continue
                for middle in _spread(0, length, along):
                    centre = start + complex(middle, deep / 2) * cmath.rect(1, angle)
                    yield _tile(name, box, centre, angle + turn * math.pi / 2)


def _on_grids(hills: BaseGeometry) -> Iterator[Tile]:
    for part, (name, box) in itertools.product(shapely.get_parts(hills), _TERRAIN.items()):
        left, bottom, right, top = part.bounds
        if name != _SMALLEST:
            for x, y in itertools.product(_spread(left, right, box.width), _spread(bottom, top, box.height)):
                yield _tile(name, box, complex(x, y), 0)


def _spread(start: float, end: float, side: float) -> Sequence[float]:
    """The middles of sides that overlap by half, the first and the last flush with the ends."""
    count = 2 + int(max(0, end - start - side) / (side / 2))
    return list(np.linspace(start + side / 2, end - side / 2, count).tolist())


def _samples(hills: BaseGeometry) -> Sequence[shapely.Point]:
    left, bottom, right, top = hills.bounds
    x, y = np.mgrid[left:right:_INSIDE_STEP, bottom:top:_INSIDE_STEP]
    grid = np.stack([x, y], axis=-1)[shapely.contains_xy(hills, x, y)]
    edge = shapely.get_coordinates(hills.segmentize(_OUTLINE_STEP))
    return list(np.asarray(shapely.points(np.concatenate([grid, edge]))))


def _furthest(shape: BaseGeometry, other: BaseGeometry) -> float:
    """From the outline of one to the other."""
    corners = shapely.points(shapely.get_coordinates(shape.segmentize(_OUTLINE_STEP)))
    return float(np.nanmax(shapely.distance(corners, other), initial=0))
