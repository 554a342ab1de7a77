"""What stands in a bird's way. All in pixels."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from planner.ber.tree import Tree
from world.geometry import Polygons, outline, polygons
from world.scene import Scene

Lines = NDArray[np.object_]
Flags = NDArray[np.bool_]

_HILL_CLEARANCE = 3.0
"""Less than a bird's radius: a graze hardly turns it."""


class Contact(NamedTuple):
    node: int
    x: float
    y: float


class Airspace:
    def __init__(self, scene: Scene, tree: Tree) -> None:
        to_pixels = scene.camera.to_pixels
        members = [(place, index) for place, node in enumerate(tree) for index in node.bodies]
        self._owners = np.array([place for place, _ in members], dtype=np.intp)
        self._bodies = _solid(polygons(to_pixels(outline(scene.bodies[index])) for _, index in members))
        self._index = shapely.STRtree(self._bodies)
        hills = _solid(polygons(to_pixels(hill) for hill in scene.hills))
        self._hills = shapely.union_all(shapely.buffer(hills, _HILL_CLEARANCE, quad_segs=2))
        shapely.prepare(self._hills)

    def meet_hill(self, lines: Lines) -> Flags:
        return np.asarray(shapely.intersects(self._hills, lines))

    def meet_other_node(self, lines: Lines, own_nodes: NDArray[np.intp]) -> Flags:
        """For lines that all have the same number of points."""
        # A whole arc is near every body, but most are stopped in their last stretch, which is near few.
        tails = shapely.linestrings(shapely.get_coordinates(lines).reshape(len(lines), -1, 2)[:, -2:])
        blocked = np.zeros(len(lines), dtype=np.bool_)
        for stretches in (np.asarray(tails), lines):
            open_lines = np.flatnonzero(~blocked)
            line, body = self._index.query(stretches[open_lines], predicate="intersects")
            blocked[open_lines[line][self._owners[body] != own_nodes[open_lines[line]]]] = True
        return blocked

    def contacts(self, line: shapely.LineString, margin: float = 0.0) -> list[Contact]:
        """Where a path that runs from left to right first comes within `margin` of each body, in order."""
        near = self._index.query(line, predicate="dwithin", distance=margin)
        shapes = shapely.buffer(self._bodies[near], margin, quad_segs=1) if margin else self._bodies[near]
        points, body = shapely.get_coordinates(shapely.intersection(line, shapes), return_index=True)
        order = np.argsort(points[:, 0], kind="stable")
        firsts = order[np.sort(np.unique(body[order], return_index=True)[1])]
        return [Contact(int(self._owners[near[body[first]]]), *points[first].tolist()) for first in firsts]

    def first_hill_column(self, line: shapely.LineString) -> float:
        columns = shapely.get_coordinates(shapely.intersection(line, self._hills))[:, 0]
        return float(columns.min(initial=np.inf))


def _solid(shapes: Polygons) -> Polygons:
    """An outline traced from a picture may touch itself, which shapely's set operations refuse."""
    return np.asarray(shapely.make_valid(shapes))
