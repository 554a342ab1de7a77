"""How the game's constants may differ from the model's, learnt from what really broke and moved.

It is an ensemble Kalman filter: a shot is simulated with many guesses, and each constant moves toward those
of the guesses that came out most like the game.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Self

import numpy as np

from world.camera import Floats
from world.constants import POINTS_PER_PIG, Physics
from world.scene import BUILDING_MATERIALS, Bird, Material, Scene
from world.tuning import constants_of, with_constants

_MATERIALS = (*BUILDING_MATERIALS, Material.PIG)
_MOTION_SPREAD, _DAMAGE_SPREAD = 0.25, 0.12
"""Fits on different real levels disagree about this much."""
_MISREADING = np.array([0.7, 0.7, 0.7, 0.3, 1.0, 2.0])
"""The standard deviation that vision adds to each number of `effects`."""
_MOVED = 0.6
_WILD = 2.5
"""Standard deviations. A greater surprise is a misreading or a chance collapse, and counts as this."""
_FURTHEST = 3.0
_CAUTION = 0.75
"""The share of an observation that is taken, since a shot that is repeated tells the same again."""
_LEAST_SPREAD = 0.3


class _Trait(NamedTuple):
    powers: dict[str, int]
    """The constants that it scales up, or down."""
    spread: float
    bird: Bird | None = None
    """The only one whose shots can tell of it."""


def _traits_of(bird: Bird) -> list[_Trait]:
    breed = f"breeds.{bird}"
    blows = [f"{breed}.damage.{material}" for material in Material]
    return [
        _Trait(dict.fromkeys(blows, 1), _DAMAGE_SPREAD, bird),
        _Trait({f"{breed}.substance.density": 1} | dict.fromkeys(blows, -1), _MOTION_SPREAD, bird),
        *(_Trait({f"{breed}.follow_through.{it}": 1}, _MOTION_SPREAD, bird) for it in _MATERIALS),
    ]


_TRAITS = [
    *(trait for bird in Bird for trait in _traits_of(bird)),
    *(_Trait({f"substances.{it}.toughness": 1}, _DAMAGE_SPREAD) for it in _MATERIALS),
    *(
        _Trait({f"substances.{it}.{name}": 1}, _MOTION_SPREAD)
        for it in _MATERIALS
        for name in ("density", "defence", "friction")
    ),
    _Trait({"body_blow": 1}, _DAMAGE_SPREAD),
    *(
        _Trait({f"{blast}_blast.{name}": 1}, spread, bird)
        for blast, bird in (("black", Bird.BLACK), ("egg", Bird.WHITE), ("tnt", None))
        for name, spread in (("push", _MOTION_SPREAD), ("damage", _DAMAGE_SPREAD))
    ),
]


@dataclass(frozen=True, slots=True)
class Beliefs:
    """For each trait a normal distribution, in units of its first standard deviation."""

    means: tuple[float, ...] = (0.0,) * len(_TRAITS)
    spreads: tuple[float, ...] = (1.0,) * len(_TRAITS)

    def guess(self, chance: Random) -> list[float]:
        return list(map(chance.gauss, self.means, self.spreads))

    def after(self, bird: Bird, guesses: Sequence[Sequence[float]], simulated: Floats, real: Floats) -> Self:
        """`simulated` has the `effects` of the shot under each guess."""
        count, spreads = len(guesses), np.array(self.spreads)
        draws, deviations = np.array(guesses) - np.mean(guesses, axis=0), simulated - simulated.mean(axis=0)
        scatter = deviations.T @ deviations / count + np.diag(_MISREADING**2)
        whitening = np.linalg.inv(np.linalg.cholesky(scatter))
        surprise = (whitening @ (real - simulated.mean(axis=0))).clip(-_WILD, _WILD)
        links = (draws / draws.std(axis=0)).T @ (deviations @ whitening.T) / count
        # Most links are chance, of about this size; only what stands out from it is believed.
        links *= (1 - 1.5 / count / (links**2 + 1e-12)).clip(0)
        links[[it.bird not in (None, bird) for it in _TRAITS]] = 0
        means = (self.means + _CAUTION * spreads * (links @ surprise)).clip(-_FURTHEST, _FURTHEST)
        explained = (_CAUTION * (links**2).sum(axis=1)).clip(0, 0.5)
        spreads = (spreads * np.sqrt(1 - explained)).clip(_LEAST_SPREAD)
        return replace(self, means=tuple(means.tolist()), spreads=tuple(spreads.tolist()))


def guessed_physics(physics: Physics, guesses: Sequence[Sequence[float]]) -> list[Physics]:
    usual, guessed = constants_of(physics), []
    for guess in guesses:
        changed: dict[str, float] = {}
        for trait, departure in zip(_TRAITS, guess, strict=True):
            for name, power in trait.powers.items():
                changed[name] = changed.get(name, usual[name]) * math.exp(power * trait.spread * departure)
        guessed.append(with_constants(physics, changed))
    return guessed


def effects(before: Scene, after: Scene, points: int) -> Floats:
    """What broke of each material, the other points in thousands, and the bodies that have moved."""
    broken = [len(before.made_of(it)) - len(after.made_of(it)) for it in _MATERIALS]
    then, now = (np.array([complex(it.x, it.y) for it in scene.bodies]) for scene in (before, after))
    moved = (np.abs(now[:, None] - then).min(axis=1) > _MOVED).sum()
    return np.array([*broken, (points - POINTS_PER_PIG * broken[-1]) / 1000, moved])
