"""The game's physical constants and its scoring, in metres, kilograms and seconds."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from world.scene import SLING_SIZE, Bird, Material

TIME_UNIT = 0.815
"""Gravity is one sling size per time unit squared."""
FULL_PULL = 0.39 * SLING_SIZE
"""How far behind the pivot a bird starts."""

POINTS_PER_PIG = 5000
POINTS_PER_BLOCK = 500
POINTS_PER_DAMAGE = 10
POINTS_PER_UNUSED_BIRD = 10000


@dataclass(frozen=True, slots=True)
class Substance:
    density: float
    friction: float
    restitution: float
    defence: float = 0.0
    """The part of every blow that does no damage."""
    angular_damping: float = 0.0


@dataclass(frozen=True, slots=True)
class Breed:
    radius: float
    substance: Substance
    damage: Mapping[Material, float] = field(default_factory=dict)
    """Multiplies its blows; 1 for a material that is not listed."""
    follow_through: Mapping[Material, float] = field(default_factory=dict)
    """Multiplies the speed that it keeps after breaking a body; 1 if not listed."""


@dataclass(frozen=True, slots=True)
class Blast:
    """Push and damage fall in a straight line from the centre to nothing at their radius."""

    push: float
    push_radius: float
    damage: float
    damage_radius: float


def _breed(radius: float, density: float, restitution: float, **factors: Mapping[Material, float]) -> Breed:
    return Breed(radius, Substance(density, 0.3, restitution, angular_damping=2.0), **factors)


_ICE, _WOOD, _STONE = Material.ICE, Material.WOOD, Material.STONE

GROUND = Substance(density=0, friction=0.8, restitution=0)
EGG = _breed(0.35, 6, 0)
BREEDS = {
    Bird.RED: _breed(0.425, 6, 0.43),
    Bird.BLUE: _breed(0.30, 4, 0.25, damage={_ICE: 4}, follow_through={_ICE: 0.8}),
    Bird.YELLOW: _breed(
        0.40, 6, 0.23, damage={_ICE: 1.2, _WOOD: 2.4}, follow_through={_WOOD: 0.7, _STONE: 1.2}
    ),
    Bird.BLACK: _breed(0.50, 6, 0.03, damage={_STONE: 2.5}, follow_through={_STONE: 1.2}),
    Bird.WHITE: _breed(0.65, 4, 0.23, damage={_ICE: 0.8, _WOOD: 0.8}),
}
SUBSTANCES = {
    _ICE: Substance(0.75, 0.7, 0.2, defence=2),
    _WOOD: Substance(1.5, 4, 0, defence=2.5),
    _STONE: Substance(6, 4, 0.1, defence=15),
    Material.PIG: Substance(2, 0.7, 0.05, defence=1, angular_damping=2),
    Material.TNT: Substance(0.75, 0.7, 0.4, defence=1),
    Material.PROP: Substance(1, 0.7, 0.2, defence=2.5),
}


@dataclass(frozen=True, slots=True)
class Physics:
    gravity: float = SLING_SIZE / TIME_UNIT**2
    launch_speed: float = 2.875 * SLING_SIZE / TIME_UNIT
    blow: float = 0.8
    """The force of a blow per unit of momentum."""
    ball_damping: float = 0.8
    """Angular damping of round blocks, without which they would roll for ever."""
    substances: Mapping[Material, Substance] = field(default_factory=SUBSTANCES.copy)
    breeds: Mapping[Bird, Breed] = field(default_factory=BREEDS.copy)
    blue_spread: float = math.radians(16.4)
    black_fuse: float = 2.0
    """Seconds from the black bird's first contact to its blast."""
    egg_speed: float = 20.0
    black_blast: Blast = Blast(push=30, push_radius=8, damage=220, damage_radius=4)
    egg_blast: Blast = Blast(push=15, push_radius=8, damage=130, damage_radius=3.5)
    tnt_blast: Blast = Blast(push=15, push_radius=8, damage=130, damage_radius=4.5)

    def varied(self, chance: random.Random, spread: float = 0.1) -> "Physics":
        """A game that differs from this one by about `spread` in each constant that is not well known."""

        def vary(value: float, share: float = 1.0) -> float:
            return value * chance.lognormvariate(0, spread * share)

        substances = {
            material: replace(
                it, density=vary(it.density), friction=vary(it.friction), defence=vary(it.defence)
            )
            for material, it in self.substances.items()
        }
        # Real trails pin the launch speed down twenty times better than anything else.
        launch_speed = vary(self.launch_speed, 0.05)
        return replace(self, substances=substances, blow=vary(self.blow), launch_speed=launch_speed)
