"""What may be expected of a position: the odds of clearing it with each number of birds, and their points."""

import functools
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pydantic

from learner.value.features import clearing_rows, wrecking_rows
from planner.shots.positions import Position
from world.constants import POINTS_PER_PIG

SHIPPED = Path(__file__).with_name("model.json")

_LEAST_WRECKAGE = 500.0
_FADING = 0.85
"""Each shot leaves less to wreck."""


class ValueEstimate(NamedTuple):
    points: int
    """So far, and for the pigs that are left."""
    pigs: int
    birds: int
    odds: tuple[float, ...] = ()
    """The log odds of clearing the level with up to 1, 2, ... more birds."""
    wreckage: tuple[float, ...] = ()
    """The points of each of those birds, other than those for pigs."""


class ValueModel(pydantic.BaseModel, frozen=True):
    version: Literal[2] = 2
    burdens: tuple[pydantic.NonPositiveFloat, ...]
    means: tuple[float, ...]
    """With `burdens`, a logistic regression on `clearing_rows`. Their sign keeps a pig from ever helping."""
    wrecking: tuple[float, ...]
    """A linear one on `wrecking_rows`."""

    def estimate(self, position: Position, sees_shelter: bool = True) -> ValueEstimate:
        scene = position.scene
        pigs, birds = len(scene.pigs), len(scene.birds)
        points = position.points + POINTS_PER_PIG * pigs
        if not (pigs and birds):
            return ValueEstimate(points, pigs, birds)
        burdens, means = clearing_rows(scene, sees_shelter)
        odds = np.maximum.accumulate(burdens @ self.burdens + means @ self.means)
        wreckage = (wrecking_rows(scene) @ self.wrecking).clip(_LEAST_WRECKAGE)
        wreckage *= _FADING ** np.arange(len(wreckage))
        return ValueEstimate(points, pigs, birds, tuple(odds.tolist()), tuple(wreckage.tolist()))


@functools.cache
def shipped_value_model() -> ValueModel:
    return ValueModel.model_validate_json(SHIPPED.read_bytes())
