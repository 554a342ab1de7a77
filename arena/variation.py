"""The physics of one round, which no agent is told.

Together with the noise of each shot, the spreads make our model predict the arena no better than it predicts
real levels that it was not fitted on; benchmarks/arena.py checks that.
"""

import random

from world.constants import Physics
from world.layout import Layout
from world.noise import guessed_physics
from world.scene import Scene
from world.tuning import shipped_physics, with_constants

_CONSTANTS_SPREAD = 2.5
"""Times the spread that the agents' model allows for. It also stands in for errors in the model's form."""
_SPEED_SPREAD = 0.003
"""Real trails pin the speed down far better than anything else."""
_BODY_SPREAD, _PULL_SPREAD = 0.5, 0.1


def hidden_physics(chance: random.Random, variation: float = 1.0, around: Physics | None = None) -> Physics:
    (physics,) = guessed_physics(around or shipped_physics(), 1, _CONSTANTS_SPREAD * variation, chance)
    speed = physics.flight.speed * chance.gauss(1, _SPEED_SPREAD * variation)
    pull_gain = physics.flight.pull_gain * chance.lognormvariate(0, _PULL_SPREAD * variation)
    return with_constants(physics, {"flight.speed": speed, "flight.pull_gain": pull_gain})


def hidden_layout(scene: Scene, chance: random.Random, variation: float = 1.0) -> Layout:
    """With each body stronger or weaker than it looks."""
    layout = Layout(scene)
    layout.strengths = [it * chance.lognormvariate(0, _BODY_SPREAD * variation) for it in layout.strengths]
    return layout
