"""A scene as arrays of a fixed shape, with nothing that vision cannot read from a screenshot."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from arena.art import draw_play
from lab.practice.actions import angles_at
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.errors import InputError
from world.scene import Bird, Body, Material, Outline, Point, Scene, Shape

Table = NDArray[np.float32]

OBJECT_SHAPES = {"birds": (8, 5), "pigs": (12, 7), "blocks": (200, 15), "terrain": (32, 48)}
PIXEL_SHAPE = (SCREEN_HEIGHT // 4, SCREEN_WIDTH // 4, 3)

_MATERIALS = (Material.WOOD, Material.ICE, Material.STONE, Material.TNT, Material.PROP)
# In metres.
_PLACE_UNIT, _SIZE_UNIT = 100, 10
_CELL, _TERRAIN_TOP = 2, 40
_SAMPLES = 4
"""Each way, in a cell of the terrain."""


def observer(kind: str) -> Callable[[Scene], Any]:
    observers: dict[str, Callable[[Scene], Any]] = {"objects": objects_of, "pixels": pixels_of}
    if kind not in observers:
        raise InputError(f"the observation is 'objects' or 'pixels', not {kind!r}")
    return observers[kind]


def pixels_of(scene: Scene) -> Picture:
    """Always our own drawing, so that the real game looks to a policy as its training did."""
    return np.asarray(cv2.resize(draw_play(scene, 0), PIXEL_SHAPE[1::-1], interpolation=cv2.INTER_AREA))


def objects_of(scene: Scene) -> dict[str, Table]:
    pivot = scene.pivot
    bodies = sorted(scene.bodies, key=lambda body: math.dist(pivot, (body.x, body.y)))
    pigs = [it for it in bodies if it.material is Material.PIG]
    angles = angles_at([(pig.x, pig.y) for pig in pigs], scene).tolist() if pigs else []
    rows: dict[str, Any] = {
        "birds": [[bird is kind for kind in Bird] for bird in scene.birds],
        "pigs": [_pig_row(pig, pivot, arcs) for pig, arcs in zip(pigs, angles, strict=True)],
        "blocks": [_block_row(it, pivot) for it in bodies if it.material is not Material.PIG],
        "terrain": _terrain(scene.hills, pivot),
    }
    return {name: _table(rows[name], shape) for name, shape in OBJECT_SHAPES.items()}


def _table(rows: Sequence[Sequence[float]], shape: tuple[int, int]) -> Table:
    table = np.zeros(shape, np.float32)
    if len(rows):
        table[: len(rows)] = rows[: len(table)]
    return table.clip(-1, 1)


def _pig_row(pig: Body, pivot: Point, arcs: Sequence[float]) -> list[float]:
    return [1, *_place(pig, pivot), pig.width / _SIZE_UNIT, _health(pig) < 1, *arcs]


def _block_row(block: Body, pivot: Point) -> list[float]:
    """The same whether an upright plank is given as turned or as tall."""
    length, thickness = max(block.width, block.height), min(block.width, block.height)
    stretch, shape = (block.width - block.height) / length, block.shape
    return [
        *[block.material is it for it in _MATERIALS],
        shape is Shape.BALL,
        shape in (Shape.TRIANGLE, Shape.HOLLOW_TRIANGLE),
        shape in (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE),
        *_place(block, pivot),
        length / _SIZE_UNIT,
        thickness / _SIZE_UNIT,
        stretch * math.cos(2 * block.angle),
        stretch * math.sin(2 * block.angle),
        _health(block),
    ]


def _place(body: Body, pivot: Point) -> Point:
    return (body.x - pivot[0]) / _PLACE_UNIT, (body.y - pivot[1]) / _PLACE_UNIT


def _health(body: Body) -> float:
    """A picture shows only which quarter of its strength a body has left."""
    return math.ceil(4 * body.health) / 4


@lru_cache(maxsize=64)
def _terrain(hills: tuple[Outline, ...], pivot: Point) -> Table:
    """The share of each cell that is ground or hill."""
    rows, columns = OBJECT_SHAPES["terrain"]
    solid = np.zeros((rows * _SAMPLES, columns * _SAMPLES), np.float32)
    corner, scale = (pivot[0], pivot[1] + _TERRAIN_TOP), _SAMPLES / _CELL
    solid[max(0, round(corner[1] * scale)) :] = 1
    for hill in hills:
        cv2.fillPoly(solid, [np.floor((np.array(hill) - corner) * (scale, -scale)).astype(np.int32)], 1)
    return np.asarray(cv2.resize(solid, (columns, rows), interpolation=cv2.INTER_AREA))
