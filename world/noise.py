"""The one model of all that a simulation does not know about the real game."""

import cmath
import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from world.constants import AIM_NOISE, FULL_PULL, TAP_NOISE, Physics
from world.flight import LONGEST_TAP, Shot
from world.layout import Layout
from world.scene import BUILDING_MATERIALS, Bird, Material
from world.tuning import constants_of, with_constants

_Factor = tuple[dict[str, int], float]
"""A way in which the game may differ: the constants that it scales up or down, and its spread."""
_MATERIALS = (*BUILDING_MATERIALS, Material.PIG)
_MOTION_SPREAD, _DAMAGE_SPREAD = 0.22, 0.13
"""Chosen by how well the rollouts' scatter matches the real shots."""


@dataclass(frozen=True, slots=True)
class Noise:
    """Standard deviations. The draws do not depend on the shot, so shots with one seed meet the same luck."""

    constants: float = 1.0
    """Multiplies the spread of each constant."""
    strength: float = 0.2
    """Of each body, in its logarithm. A picture shows only which quarter of its strength a body has left."""
    sling: float = 0.1
    """Metres. Moving the sling is the same as misjudging where the whole structure stands."""
    release: float = 0.08
    """Metres, about a pixel, which changes a short drag's angle and power. No recording shows one."""
    aim: float = AIM_NOISE
    tap: float = TAP_NOISE

    def of_shot(self, shot: Shot, chance: Random) -> Shot:
        angle, tap = chance.gauss(shot.angle, self.aim), abs(chance.gauss(shot.tap, self.tap))
        power = shot.power
        if power < 1 and self.release:
            own = Random(angle)  # so that full and weak pulls leave the same luck for the rest
            slip = complex(own.gauss(0, self.release), own.gauss(0, self.release)) / FULL_PULL
            power, angle = cmath.polar(cmath.rect(power, angle) + slip)
        return Shot(angle, shot.tap and min(tap, LONGEST_TAP), min(1, power))

    def of_layout(self, layout: Layout, chance: Random) -> Layout:
        layout, sling, gauss = copy.copy(layout), layout.scene.sling, chance.gauss
        sling = sling._replace(left=gauss(sling.left, self.sling), top=gauss(sling.top, self.sling))
        layout.scene = replace(layout.scene, sling=sling)
        layout.strengths = [it * math.exp(gauss(0, self.strength)) for it in layout.strengths]
        return layout


USUAL = Noise()
AIM_AND_TAP = Noise(constants=0, strength=0, sling=0, release=0)
"""What is left to chance when the level and the constants are known."""
EXACT = replace(AIM_AND_TAP, aim=0, tap=0)


def _factors_of(bird: Bird) -> list[_Factor]:
    breed = f"breeds.{bird}"
    blows = [f"{breed}.damage.{material}" for material in Material]
    return [
        (dict.fromkeys(blows, 1), _DAMAGE_SPREAD),
        ({f"{breed}.substance.density": 1} | dict.fromkeys(blows, -1), _MOTION_SPREAD),
        *(({f"{breed}.follow_through.{it}": 1}, _MOTION_SPREAD) for it in _MATERIALS),
    ]


_FACTORS = [
    *(factor for bird in Bird for factor in _factors_of(bird)),
    *(({f"substances.{it}.toughness": 1}, _DAMAGE_SPREAD) for it in _MATERIALS),
    *(
        ({f"substances.{it}.{name}": 1}, _MOTION_SPREAD)
        for it in _MATERIALS
        for name in ("density", "defence", "friction")
    ),
    ({"body_blow": 1}, _DAMAGE_SPREAD),
    *(
        ({f"{blast}_blast.{name}": 1}, spread)
        for blast in ("black", "egg", "tnt")
        for name, spread in (("push", _MOTION_SPREAD), ("damage", _DAMAGE_SPREAD))
    ),
]


def guessed_physics(physics: Physics, count: int, scale: float, chance: Random) -> Iterator[Physics]:
    """In antithetic pairs, so that even a few are centred on the constants."""
    usual = constants_of(physics)
    draws = ([chance.gauss(0, scale) for _ in _FACTORS] for _ in range(0, count, 2))
    for guess in [[sign * it for it in draw] for draw in draws for sign in (1, -1)][:count]:
        changed: dict[str, float] = {}
        for (powers, spread), departure in zip(_FACTORS, guess, strict=True):
            for name, power in powers.items():
                changed[name] = changed.get(name, usual[name]) * math.exp(power * spread * departure)
        yield with_constants(physics, changed)
