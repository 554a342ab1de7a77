"""The game's scoring and its physical constants, in metres, kilograms and seconds.

A fit starts from the defaults, which are published figures and readings of the films. The fitted constants
in physics.json override them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from world.scene import SLING_SIZE, Bird, Material

TIME_UNIT = 0.815
GRAVITY = SLING_SIZE / TIME_UNIT**2
FULL_PULL = 0.39 * SLING_SIZE
"""How far the sling stretches."""

# Standard deviations, from the scatter of real trails and tap clouds.
AIM_NOISE = 0.002
TAP_NOISE = 0.035

POINTS_PER_PIG = 5000
POINTS_PER_BLOCK = 500
POINTS_PER_DAMAGE = 10
POINTS_PER_UNUSED_BIRD = 10000


@dataclass(frozen=True, slots=True)
class Flight:
    speed: float = 2.875 * SLING_SIZE / TIME_UNIT
    run_up: float = FULL_PULL
    """How far behind the pivot a bird has that speed."""
    pull_gain: float = 1.0
    """A partial pull's share of that speed and run-up, over its share of `FULL_PULL`."""
    pivot_right: float = 0.0
    pivot_up: float = 0.0
    """With `pivot_right`, where the real pivot lies from the one that the sling's box suggests."""
    tap_delay: float = 0.0
    blue_kick: float = 3.5
    """The sideways speed of the outer blue birds."""
    blue_gap: float = 0.5
    yellow_speed: float = 30.2
    yellow_speed_per_slope: float = 2.5
    """What a climb of one radian adds."""


@dataclass(frozen=True, slots=True)
class Substance:
    density: float
    friction: float
    restitution: float
    defence: float = 0.0
    """The part of every blow that does no damage."""
    toughness: float = 1.0
    """Divides the damage that a blow does."""
    angular_damping: float = 0.0


@dataclass(frozen=True, slots=True)
class Breed:
    radius: float
    substance: Substance
    damage: Mapping[Material, float]
    """Multiplies its blows."""
    follow_through: Mapping[Material, float]
    """Multiplies the speed that it keeps after breaking a body."""


@dataclass(frozen=True, slots=True)
class Blast:
    """The impulse and the blow at 1 m. Each falls as one over the distance, and ends at its radius."""

    push: float
    push_radius: float
    damage: float
    damage_radius: float


def _factors(**unusual: float) -> dict[Material, float]:
    return {material: unusual.get(material, 1.0) for material in Material}


def _breed(
    radius: float,
    density: float,
    restitution: float,
    damage: Mapping[Material, float],
    follow_through: Mapping[Material, float],
) -> Breed:
    return Breed(radius, Substance(density, 0.3, restitution, angular_damping=2.0), damage, follow_through)


EGG = _breed(0.35, 6, 0, _factors(), _factors())
_BREEDS = {
    Bird.RED: _breed(0.44, 6, 0.43, _factors(), _factors()),
    Bird.BLUE: _breed(0.31, 4.5, 0.25, _factors(ice=4), _factors(ice=1.2)),
    Bird.YELLOW: _breed(0.42, 6, 0.23, _factors(ice=1.2, wood=2.4), _factors(wood=0.7, stone=1.2)),
    Bird.BLACK: _breed(0.52, 6, 0.03, _factors(stone=2.5), _factors(stone=1.2)),
    Bird.WHITE: _breed(0.68, 4, 0.23, _factors(ice=0.8, wood=0.8), _factors()),
}
_SUBSTANCES = {
    Material.ICE: Substance(0.75, 0.7, 0.2, defence=2, angular_damping=0.5),
    Material.WOOD: Substance(1.5, 4, 0, defence=2.5, angular_damping=0.5),
    Material.STONE: Substance(6, 4, 0.1, defence=14, angular_damping=0.5),
    Material.PIG: Substance(2, 0.7, 0.05, defence=1, angular_damping=2),
    Material.TNT: Substance(0.75, 0.7, 0.4, defence=1),
    Material.PROP: Substance(1, 0.7, 0.2, defence=2.5),
}


@dataclass(frozen=True, slots=True)
class Physics:
    flight: Flight = Flight()
    engine: int = 3
    """The major version of Box2D."""
    bird_blow: float = 0.71
    """The force of a bird's blow per unit of its momentum."""
    body_blow: float = 0.71
    """The force of a blow between bodies per unit of the difference of their momenta."""
    ball_damping: float = 0.8
    """Angular damping of round blocks, without which they would roll for ever."""
    ground: Substance = Substance(density=0, friction=0.8, restitution=0)
    substances: Mapping[Material, Substance] = field(default_factory=_SUBSTANCES.copy)
    breeds: Mapping[Bird, Breed] = field(default_factory=_BREEDS.copy)
    black_fuse: float = 2.0
    """Seconds from the black bird's first contact to its blast."""
    egg_speed: float = 20.0
    black_blast: Blast = Blast(push=130, push_radius=8, damage=200, damage_radius=2.6)
    egg_blast: Blast = Blast(push=65, push_radius=5, damage=150, damage_radius=2.6)
    tnt_blast: Blast = Blast(push=65, push_radius=5, damage=150, damage_radius=2.6)
