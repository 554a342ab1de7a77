"""How far a simulated outcome is from a real one, judged by more than the points."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.sight import Sight
from world.camera import Floats
from world.scene import BUILDING_MATERIALS, Body, Material, Page

_COLUMNS, _ROWS = np.arange(0, 72, 1.5), np.arange(0, 24, 1.5)
_BLUR = 1.2

# A difference of this size counts as 1.
_ROOT_POINTS = 25.0
_PIGS = 1.5
_SQUARE_METRES_LEFT = 12.0
_RUBBLE = 3.0


@dataclass(frozen=True, slots=True)
class Aftermath:
    """Each part is None where the recording does not show it."""

    points: float | None
    pigs: int | None = None
    matter: Floats | None = None
    """For each kind of block, a blurred map of its area."""

    @classmethod
    def of(cls, points: float | None, bodies: Collection[Body]) -> Self:
        maps = [
            _matter_map([body for body in bodies if body.material is material])
            for material in BUILDING_MATERIALS
        ]
        return cls(points, sum(body.material is Material.PIG for body in bodies), np.array(maps))

    @classmethod
    def seen_in(cls, after: Sight | None, points: float | None) -> Self:
        if after and after.scene:
            return cls.of(points, after.scene.bodies)
        return cls(points, pigs=0 if after and after.page is Page.WON else None)


def misfit(simulated: Sequence[Aftermath], real: Aftermath) -> float:
    """The energy score of two rollouts: lowest when their scatter is that of the real game.

    Distance alone would favour physics in which little happens. Its root keeps one tower that falls or
    stands from outweighing all other levels.
    """
    first, second = simulated
    return (_distance(first, real, real) + _distance(second, real, real) - _distance(first, second, real)) / 2


def _distance(one: Aftermath, other: Aftermath, known: Aftermath) -> float:
    total = 0.0
    if known.points is not None and one.points is not None and other.points is not None:
        total += abs(math.sqrt(one.points) - math.sqrt(other.points)) / _ROOT_POINTS
    if known.pigs is not None and one.pigs is not None and other.pigs is not None:
        total += abs(one.pigs - other.pigs) / _PIGS
    if known.matter is not None and one.matter is not None and other.matter is not None:
        difference = one.matter - other.matter
        total += float(np.abs(difference.sum(axis=(1, 2))).sum()) / _SQUARE_METRES_LEFT
        total += float(np.linalg.norm(difference)) / _RUBBLE
    return math.sqrt(total)


def _matter_map(bodies: list[Body]) -> Floats:
    x, y, area = np.reshape([(body.x, body.y, body.width * body.height) for body in bodies], (-1, 3)).T
    return np.asarray((_spread(x, _COLUMNS) * area[:, None]).T @ _spread(y, _ROWS))


def _spread(places: Floats, cells: Floats) -> Floats:
    weights = np.exp(-0.5 * ((np.clip(places, cells[0], cells[-1])[:, None] - cells) / _BLUR) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
