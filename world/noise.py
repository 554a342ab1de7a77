"""The one model of all that a simulation does not know about the real game."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from world.constants import AIM_NOISE, TAP_NOISE, Physics
from world.flight import LONGEST_TAP, Shot
from world.layout import Layout
from world.scene import BUILDING_MATERIALS, Bird, Material
from world.tuning import constants_of, with_constants

MATERIALS = (*BUILDING_MATERIALS, Material.PIG)
_MOTION_SPREAD, _DAMAGE_SPREAD = 0.25, 0.12
"""Fits on different real levels disagree about this much."""


@dataclass(frozen=True, slots=True)
class Noise:
    """Standard deviations. The draws do not depend on the shot, so shots with one seed meet the same luck."""

    constants: float = 1.0
    """Multiplies the spread of each of `FACTORS`."""
    strength: float = 0.25
    """Of each body, in its logarithm. A picture shows only which quarter of its strength a body has left."""
    sling: float = 0.05
    """Metres. Moving the sling is the same as misjudging where the whole structure stands."""
    aim: float = AIM_NOISE
    tap: float = TAP_NOISE

    def of_shot(self, shot: Shot, chance: Random) -> Shot:
        angle, tap = chance.gauss(shot.angle, self.aim), abs(chance.gauss(shot.tap, self.tap))
        return Shot(angle, shot.tap and min(tap, LONGEST_TAP), shot.power)

    def of_layout(self, layout: Layout, chance: Random) -> Layout:
        layout, sling, gauss = copy.copy(layout), layout.scene.sling, chance.gauss
        sling = sling._replace(left=gauss(sling.left, self.sling), top=gauss(sling.top, self.sling))
        layout.scene = replace(layout.scene, sling=sling)
        layout.strengths = [it * math.exp(gauss(0, self.strength)) for it in layout.strengths]
        return layout


USUAL = Noise()
AIM_AND_TAP = Noise(constants=0, strength=0, sling=0)
"""What is left to chance when the level and the constants are known."""
EXACT = replace(AIM_AND_TAP, aim=0, tap=0)


class Factor(NamedTuple):
    """One way in which the game may differ from the fitted constants."""

    powers: dict[str, int]
    """The constants that it scales up, or down."""
    spread: float
    bird: Bird | None = None
    """The only one whose shots can tell of it."""


def _factors_of(bird: Bird) -> list[Factor]:
    breed = f"breeds.{bird}"
    blows = [f"{breed}.damage.{material}" for material in Material]
    return [
        Factor(dict.fromkeys(blows, 1), _DAMAGE_SPREAD, bird),
        Factor({f"{breed}.substance.density": 1} | dict.fromkeys(blows, -1), _MOTION_SPREAD, bird),
        *(Factor({f"{breed}.follow_through.{it}": 1}, _MOTION_SPREAD, bird) for it in MATERIALS),
    ]


FACTORS = [
    *(factor for bird in Bird for factor in _factors_of(bird)),
    *(Factor({f"substances.{it}.toughness": 1}, _DAMAGE_SPREAD) for it in MATERIALS),
    *(
        Factor({f"substances.{it}.{name}": 1}, _MOTION_SPREAD)
        for it in MATERIALS
        for name in ("density", "defence", "friction")
    ),
    Factor({"body_blow": 1}, _DAMAGE_SPREAD),
    *(
        Factor({f"{blast}_blast.{name}": 1}, spread, bird)
        for blast, bird in (("black", Bird.BLACK), ("egg", Bird.WHITE), ("tnt", None))
        for name, spread in (("push", _MOTION_SPREAD), ("damage", _DAMAGE_SPREAD))
    ),
]


def guessed_physics(physics: Physics, guesses: Sequence[Sequence[float]]) -> list[Physics]:
    """A guess says by how many of its spreads each of `FACTORS` departs."""
    usual, guessed = constants_of(physics), []
    for guess in guesses:
        changed: dict[str, float] = {}
        for factor, departure in zip(FACTORS, guess, strict=True):
            for name, power in factor.powers.items():
                changed[name] = changed.get(name, usual[name]) * math.exp(power * factor.spread * departure)
        guessed.append(with_constants(physics, changed))
    return guessed
