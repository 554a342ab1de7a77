"""How far simulated scores are from real ones."""

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from lab.shots.attempts import RealAttempt
from lab.shots.seen import SeenShot
from planner.shots.positions import Position
from world.flight import Shot
from world.forecast import WorldModel
from world.scene import Bird, Material, Scene

_ROOT_POINTS = 25.0
"""A difference of this size counts as 1. Roots keep one tower that falls from outweighing all else."""


@dataclass(frozen=True)
class Example:
    """Real shots in a row, and the points that they had earned after each."""

    scene: Scene
    shots: tuple[Shot, ...]
    scores: tuple[int, ...]

    @classmethod
    def of_shot(cls, seen: SeenShot) -> Self:
        return cls(seen.scene, (seen.shot,), (seen.recorded.points or 0,))

    @classmethod
    def of_attempt(cls, attempt: RealAttempt) -> Self:
        return cls(attempt.scene, attempt.shots, attempt.scores)

    @cached_property
    def things(self) -> set[Bird | Material]:
        return {*self.scene.birds[: len(self.shots)], *(body.material for body in self.scene.bodies)}

    @property
    def has_blast(self) -> bool:
        return not self.things.isdisjoint((Bird.BLACK, Bird.WHITE, Material.TNT))

    def misfit(self, model: WorldModel, seed: int) -> float:
        """The continuous ranked probability score of two rollouts, as a mean over the shots.

        It is lowest when their scatter is that of the real game, whereas distance alone would favour physics
        in which little happens. Every model gets the same luck from a seed.
        """
        positions, chances, total = [Position(self.scene)] * 2, (Random(2 * seed), Random(2 * seed + 1)), 0.0
        for shot, score in zip(self.shots, self.scores, strict=True):
            positions = [it.after(shot, model, chance) for it, chance in zip(positions, chances, strict=True)]
            one, other, real = map(math.sqrt, (*(it.points for it in positions), score))
            total += (abs(one - real) + abs(other - real) - abs(one - other)) / 2
        return total / len(self.shots) / _ROOT_POINTS
