"""What a level's author would want to know: what floats, overlaps or falls, and which pigs survive."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from arena.level_files import Level
from lab.levels.proving import survivors, wins
from planner.shots.positions import Position
from world.geometry import convex_parts, outline
from world.scene import Body, Scene, Shape
from world.tuning import shipped_physics

MOST_SEARCHED = 2000
"""Bodies times birds, which the time of a search grows with."""

_TOUCH, _DEEP, _FALL = 0.1, 0.15, 1.0
"""Metres. Bodies at rest sink into each other by less than `_DEEP`."""
_GROUND = shapely.box(-2000, -2000, 2000, 0)
_SEARCHES = 3
_MOST_NAMED = 3


def misplaced(scene: Scene) -> Iterator[str]:
    """From the geometry alone."""
    count = len(scene.bodies)
    hills = [part for hill in scene.hills for part in convex_parts(np.array(hill))]
    solids = np.array(
        [*map(_solid, scene.bodies), shapely.union_all([_GROUND, *map(shapely.Polygon, hills)])]
    )
    names, tree = [*_names(scene), "the terrain"], shapely.STRtree(solids)

    touches = tree.query(solids[:count], "dwithin", _TOUCH).T.tolist()
    holders = {0: count}
    touches += (
        [index, holders.setdefault(weld, index)]
        for index, body in enumerate(scene.bodies)
        for weld in body.welds
    )
    ones, others = np.array(touches, int).reshape(-1, 2).T
    _, groups = connected_components(coo_array((np.ones(len(ones)), (ones, others)), shape=(count + 1,) * 2))
    yield from _listed("floating", [names[index] for index in np.flatnonzero(groups != groups[count])])

    depths = [min(_DEEP, body.width / 3, body.height / 3) for body in scene.bodies]
    overlaps = tree.query(shapely.buffer(solids[:count], -np.array(depths)), "intersects").T.tolist()
    pairs = sorted({(min(pair), max(pair)) for pair in overlaps if pair[0] != pair[1]})
    yield from _listed("overlapping", [f"{names[one]} with {names[other]}" for one, other in pairs])


def fallen(before: Scene, after: Scene) -> Iterator[str]:
    old, new = (np.array([(body.x, body.y) for body in scene.bodies]) for scene in (before, after))
    distances = np.asarray(KDTree(new).query(old)[0])
    moved = [name for name, distance in zip(_names(before), distances, strict=True) if distance > _FALL]
    yield from _listed(f"fell over {_FALL:g} m before any shot", moved)


def unwon(level: Level) -> Iterator[str]:
    """A search can miss a way to win, so this is a warning and no proof."""
    scene, physics = level.scene, shipped_physics()
    if level.solution:
        if wins(scene, level.solution, physics):
            return
        yield "its solution does not win"
    if len(scene.bodies) * len(scene.birds) > MOST_SEARCHED:
        yield "too large to search for a way to win"
        return
    chance, tries = random.Random(0), []
    for _ in range(_SEARCHES):
        tries.append(survivors(Position(scene), physics, level.solution, chance))
        if not tries[-1]:
            return
    best = min(tries, key=len)
    yield from _listed("no way to win was found, and the best try leaves", [*map(_name, best)])


def _solid(body: Body) -> shapely.Geometry:
    is_hollow = body.shape in (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
    parts = convex_parts(outline(body), is_hollow) or [outline(body)]
    return shapely.union_all(shapely.make_valid([*map(shapely.Polygon, parts)]))


def _names(scene: Scene) -> list[str]:
    return [f"body {number} ({_name(body)})" for number, body in enumerate(scene.bodies, 1)]


def _name(body: Body) -> str:
    kind = body.form if body.material in body.form else f"{body.material} {body.form or body.shape}"
    return f"{kind} at {body.x:.1f}, {body.y:.1f}"


def _listed(heading: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
        yield f"{heading}: {' and '.join((*names[:_MOST_NAMED], *more))}"
