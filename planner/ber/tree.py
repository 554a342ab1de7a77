"""AngryBER's tree of a scene. A node's parents are what lies on top of it; all sizes are in pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from world.geometry import outline
from world.scene import Body, Material, Scene, Shape

PIG_REACH = 100
"""Anything further from a pig than this is taken not to affect it."""

_ALIKE = 5
_SIDE_BY_SIDE = 10
_ABUTTING = 1
_TILTED = math.radians(20)


class Kind(StrEnum):
    PIG = "pig"
    WOOD = "wood"
    STONE = "stone"
    ICE = "ice"
    TNT = "tnt"
    ROLLING_WOOD = "rolling wood"
    ROLLING_STONE = "rolling stone"


_ROLLING = {Material.WOOD: Kind.ROLLING_WOOD, Material.STONE: Kind.ROLLING_STONE}


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    left: float
    top: float
    right: float
    bottom: float
    weight: float
    """The thesis's x1: the area."""
    bodies: tuple[int, ...] = ()
    """Places in the scene's `bodies`."""
    fills_box: bool = True
    """False for round, slanted and tilted things, and for pigs and TNT."""
    level: int = 0
    """From 1 at the ground."""
    parents: tuple[int, ...] = ()
    """Places in the tree; none if it hangs from the root."""
    weight_above: float = 0.0
    """The thesis's x2, which counts an ancestor once for each path to it."""
    pig_distance: float = 1.0
    """The thesis's x3, from 0 to 1."""

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


Tree = tuple[Node, ...]
"""Level by level from the ground, each from left to right."""


def build_tree(scene: Scene) -> Tree:
    bodies = enumerate(scene.bodies)
    return grow_tree(
        [_node(scene, index, body) for index, body in bodies if body.material is not Material.PROP]
    )


def grow_tree(objects: Sequence[Node]) -> Tree:
    nodes = _assign_levels(objects)
    for belong_together in (_is_stack, _is_row, _is_stack):
        nodes = _merge(nodes, belong_together)
    return _link(nodes)


def _node(scene: Scene, index: int, body: Body) -> Node:
    corners = scene.camera.to_pixels(outline(body))
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    kind = Kind(body.material)
    area = body.width * body.height * scene.camera.pixels_per_metre**2
    if body.shape is Shape.BALL:
        kind, area = _ROLLING.get(body.material, kind), area * math.pi / 4
    fills_box = (
        body.shape in (Shape.RECTANGLE, Shape.HOLLOW_RECTANGLE)
        and kind not in (Kind.PIG, Kind.TNT)
        and abs(math.remainder(body.angle, math.pi / 2)) <= _TILTED
    )
    return Node(kind, left, top, right, bottom, area, (index,), fills_box)


def _assign_levels(objects: Sequence[Node]) -> list[Node]:
    """A level is all that a line through the centre of the lowest unplaced object crosses."""
    unplaced = sorted(objects, key=lambda node: -node.centre[1])
    placed: list[Node] = []
    while unplaced:
        line, level = unplaced[0].centre[1], placed[-1].level + 1 if placed else 1
        crossed = sorted((node for node in unplaced if node.bottom >= line), key=lambda node: node.left)
        placed += [replace(node, level=level) for node in crossed]
        unplaced = [node for node in unplaced if node.bottom < line]
    return placed


def _is_stack(lower: Node, upper: Node) -> bool:
    return (
        abs(lower.left - upper.left) <= _ALIKE
        and abs(lower.top - upper.bottom) <= _ALIKE
        and abs(lower.width - upper.width) <= _ALIKE
        and upper.level > lower.level
    )


def _is_row(left: Node, right: Node) -> bool:
    return (
        left.level == right.level
        and right.left - left.right <= _SIDE_BY_SIDE
        and abs(left.top - right.top) <= _SIDE_BY_SIDE
        and abs(left.height - right.height) <= _ALIKE
    )


def _merge(nodes: list[Node], belong_together: Callable[[Node, Node], bool]) -> list[Node]:
    """Each node joins the latest earlier one that it belongs with."""
    merged: list[Node] = []
    places_by_kind: dict[Kind, list[int]] = {kind: [] for kind in Kind}
    for node in nodes:
        places = places_by_kind[node.kind] if node.fills_box else []
        place = next((place for place in reversed(places) if belong_together(merged[place], node)), None)
        if place is None:
            places.append(len(merged))
            merged.append(node)
        else:
            merged[place] = _joined(merged[place], node)
    return merged


def _joined(first: Node, second: Node) -> Node:
    return replace(
        first,
        left=min(first.left, second.left),
        top=min(first.top, second.top),
        right=max(first.right, second.right),
        bottom=max(first.bottom, second.bottom),
        weight=first.weight + second.weight,
        bodies=first.bodies + second.bodies,
    )


def _link(nodes: list[Node]) -> Tree:
    lefts, rights = np.array([node.left for node in nodes]), np.array([node.right for node in nodes])
    levels = np.unique([node.level for node in nodes], return_inverse=True)[1] + 1  # merging empties some
    pigs = [node.centre for node in nodes if node.kind is Kind.PIG]
    linked = list(nodes)
    for place in reversed(range(len(nodes))):
        node = nodes[place]
        overlap = np.minimum(rights, node.right) - np.maximum(lefts, node.left)
        above = np.flatnonzero((overlap > _ABUTTING) & (levels > levels[place]))
        parents = tuple(above[levels[above] == levels[above[:1]]].tolist())
        linked[place] = replace(
            node,
            level=int(levels[place]),
            parents=parents,
            weight_above=sum(linked[parent].weight + linked[parent].weight_above for parent in parents),
            pig_distance=min([PIG_REACH, *(math.dist(node.centre, pig) for pig in pigs)]) / PIG_REACH,
        )
    return tuple(linked)
