"""The physics of one round, which no agent is told."""

import random

from world.constants import Physics
from world.tuning import shipped_physics, varied


def hidden_physics(chance: random.Random, variation: float = 1.0) -> Physics:
    return varied(shipped_physics(), chance, 0.3 * variation)
