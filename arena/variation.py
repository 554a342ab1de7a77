"""The physics of one round, which no agent is told.

Together with the noise of each shot, the spreads make our model predict the arena about as badly as it
predicts the real game; benchmarks/arena.py checks that.
"""

import itertools
import random
from fnmatch import fnmatch

from world.constants import Physics
from world.layout import Layout
from world.scene import Bird, Material, Scene
from world.tuning import constants_of, shipped_physics, with_constants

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


def hidden_physics(chance: random.Random, variation: float = 1.0, around: Physics | None = None) -> Physics:
    physics = around or shipped_physics()
    known = constants_of(physics)
    hidden = dict(known)
    for patterns, spread in ((_MOTION, _MOTION_SPREAD * variation), (_DAMAGE, _DAMAGE_SPREAD * variation)):
        for name in known:
            if any(fnmatch(name, pattern) for pattern in patterns):
                hidden[name] *= chance.lognormvariate(0, spread)
        # Real trails pin the speed down far better than anything else.
        hidden["flight.speed"] *= chance.gauss(1, spread / 100)
    for bird, material in itertools.product(Bird, Material):
        density = f"breeds.{bird}.substance.density"  # a heavier bird pushes harder, but breaks no more
        hidden[f"breeds.{bird}.damage.{material}"] *= known[density] / hidden[density]
    return with_constants(physics, hidden)


def hidden_layout(scene: Scene, chance: random.Random, variation: float = 1.0) -> Layout:
    """With each body stronger or weaker than it looks."""
    layout = Layout(scene)
    layout.strengths = [it * chance.lognormvariate(0, _BODY_SPREAD * variation) for it in layout.strengths]
    return layout
