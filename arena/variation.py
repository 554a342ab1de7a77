"""The physics of one round, which no agent is told.

Together with the noise of each shot, the spreads make our model predict the arena about as badly as it
predicts the real game; benchmarks/arena.py checks that.
"""

import random
from collections.abc import Iterable
from fnmatch import fnmatch

from world.constants import Physics
from world.layout import Layout
from world.scene import Bird, Material, Scene
from world.tuning import constants_of, shipped_physics, varied, with_constants

_MOTION_SPREAD = 0.3
_MOTION = (
    "substances.*.density",
    "substances.*.friction",
    "substances.*.defence",
    "breeds.*.substance.density",
    "breeds.*.follow_through.*",
    "*.angular_damping",
    "*_blast.push",
    "ball_damping",
    "ground.friction",
)
"""Fits on different real levels disagree this much about how things move."""
_DAMAGE_SPREAD = 0.1
_DAMAGE = ("bird_blow", "body_blow", "substances.*.toughness", "*_blast.damage")
"""They agree far better on how much a blow breaks."""
_BODY_SPREAD = 0.3


def hidden_physics(chance: random.Random, variation: float = 1.0) -> Physics:
    known = constants_of(shipped_physics())

    def named(patterns: Iterable[str]) -> list[str]:
        return [name for name in known if any(fnmatch(name, pattern) for pattern in patterns)]

    physics = varied(shipped_physics(), chance, _MOTION_SPREAD * variation, named(_MOTION))
    # A heavier bird pushes harder, but breaks no more.
    densities = {bird: physics.breeds[bird].substance.density for bird in Bird}
    factors = {
        (name := f"breeds.{bird}.damage.{material}"): known[name]
        * known[f"breeds.{bird}.substance.density"]
        / density
        for bird, density in densities.items()
        for material in Material
    }
    return varied(with_constants(physics, factors), chance, _DAMAGE_SPREAD * variation, named(_DAMAGE))


def hidden_layout(scene: Scene, chance: random.Random, variation: float = 1.0) -> Layout:
    """With each body stronger or weaker than it looks."""
    layout = Layout(scene)
    layout.strengths = [it * chance.lognormvariate(0, _BODY_SPREAD * variation) for it in layout.strengths]
    return layout
