"""The physics of one round, which no agent is told."""

import random
from fnmatch import fnmatch

from world.constants import Physics
from world.tuning import UNCERTAIN, constants_of, shipped_physics, varied

_SPREAD = 0.3
"""Enough for our model to predict the arena about as badly as the real game; benchmarks/arena.py checks."""
_ALSO_HIDDEN = (
    "substances.*.defence",
    "breeds.*.substance.density",
    "breeds.*.substance.angular_damping",
    "breeds.*.damage.*",
    "breeds.*.follow_through.*",
    "*_blast.push",
    "*_blast.damage",
    "ball_damping",
    "ground.friction",
)


def hidden_physics(chance: random.Random, variation: float = 1.0) -> Physics:
    physics = shipped_physics()
    more = [name for name in constants_of(physics) if any(fnmatch(name, it) for it in _ALSO_HIDDEN)]
    return varied(physics, chance, _SPREAD * variation, (*UNCERTAIN, *more))
