"""What may be expected of a position: the odds of clearing it with each number of birds, and their points."""

import functools
import math
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pydantic

from planner.shots.positions import Position
from planner.shots.shelter import shelter_of
from world.camera import Floats
from world.catalogue import full_strength
from world.constants import POINTS_PER_PIG, Flight
from world.scene import Bird, Scene

SHIPPED = Path(__file__).with_name("model.json")
HORIZON = 5
"""Birds beyond these count only for their bonus."""

_BIRDS = list(Bird)
_COUNTS = np.arange(1.0, HORIZON + 1)
_FLIGHT = Flight()
_NEIGHBOURHOOD = 4.0
_USUAL_COVER = 80.0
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
    version: Literal[1] = 1
    clearing: tuple[float, ...]
    """A logistic regression on `clearing_rows`."""
    wrecking: tuple[float, ...]
    """A linear one on `wrecking_rows`."""

    def estimate(self, position: Position, sees_shelter: bool = True) -> ValueEstimate:
        scene = position.scene
        pigs, birds = len(scene.pigs), len(scene.birds)
        points = position.points + POINTS_PER_PIG * pigs
        if not (pigs and birds):
            return ValueEstimate(points, pigs, birds)
        odds = np.maximum.accumulate(clearing_rows(scene, sees_shelter) @ self.clearing)
        wreckage = (wrecking_rows(scene) @ self.wrecking).clip(_LEAST_WRECKAGE) * _FADING ** (
            _COUNTS[:birds] - 1
        )
        return ValueEstimate(points, pigs, birds, tuple(odds.tolist()), tuple(wreckage.tolist()))


def clearing_rows(scene: Scene, sees_shelter: bool = True) -> Floats:
    """One row for each number of birds that may be spent."""
    pigs = scene.pigs
    cover, is_hidden = (
        shelter_of(scene, _FLIGHT) if sees_shelter else (np.full(len(pigs), _USUAL_COVER), np.zeros(1))
    )
    hardness = np.log1p(cover / _USUAL_COVER)
    places = np.array([complex(it.x, it.y) for it in pigs])
    distances = np.abs(places - places[:, None])
    groups = (1 / np.exp(-((distances / _NEIGHBOURHOOD) ** 2) / 2).sum(axis=1)).sum()
    facts = np.array(
        [
            1,
            math.log(len(pigs)),
            math.log(groups),
            distances.max() / 10,
            hardness.max(),
            hardness.mean(),
            is_hidden.max(),
            math.log1p(max(it.health * full_strength(it) for it in pigs) / 10),
            bool(scene.tnt),
        ]
    )
    kinds = _kinds(scene)
    counts = _COUNTS[: len(kinds), None]
    shares = np.cumsum(kinds, axis=0) / counts
    # Blasts reach through cover.
    blasts = shares[:, [_BIRDS.index(Bird.BLACK), _BIRDS.index(Bird.WHITE)]] * hardness.max()
    return np.hstack([facts + 0 * counts, facts / counts, np.log(counts), shares, blasts])


def wrecking_rows(scene: Scene) -> Floats:
    """One row for each of the next birds."""
    kinds, plenty = _kinds(scene), math.sqrt(len(scene.bodies) / 30)
    return np.hstack([kinds * plenty, np.full((len(kinds), 2), (1, bool(scene.tnt)))])


def _kinds(scene: Scene) -> Floats:
    return np.eye(len(_BIRDS))[[_BIRDS.index(bird) for bird in scene.birds[:HORIZON]]]


@functools.cache
def shipped_value_model() -> ValueModel:
    return ValueModel.model_validate_json(SHIPPED.read_bytes())
