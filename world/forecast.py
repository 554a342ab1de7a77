"""The noisy rollout, and what several of them say about a shot."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from world.constants import Physics
from world.flight import Shot
from world.layout import Layout
from world.noise import USUAL, Noise, guessed_physics
from world.physics import Simulation
from world.plain import plain
from world.scene import Bird
from world.tuning import physics_in_use

ROLLOUTS = 24
"""For a prediction."""

_AFTERMATH = 4.5
"""Seconds simulated from the first contact. Little is scored later."""


@dataclass(frozen=True, slots=True)
class Forecast:
    points: float
    """Expected, without the bonus for unused birds."""
    spread: float
    """The standard deviation of the points."""
    pigs_left: float
    kill_chance: float
    """Of at least one pig."""
    clear_chance: float


class WorldModel:
    def __init__(self, physics: Physics | None = None, guesses: int = 24, noise: Noise = USUAL) -> None:
        """Each rollout takes one of so many `guesses` at the constants."""
        self.physics, self.noise = physics or physics_in_use(), noise
        self._guesses = list(
            guessed_physics(self.physics, guesses if noise.constants else 1, noise.constants, Random(0))
        )

    @contextmanager
    def rollout(
        self, layout: Layout, bird: Bird, shot: Shot, chance: Random, aftermath: float | None = None
    ) -> Iterator[Simulation]:
        """The simulation after one shot. With no `aftermath` in seconds, it stops as soon as all is slow."""
        physics, fired = chance.choice(self._guesses), self.noise.of_shot(shot, chance)
        with Simulation(self.noise.of_layout(layout, chance), physics) as simulation:
            simulation.play(bird, fired, aftermath or _AFTERMATH, hasty=aftermath is None)
            yield simulation

    def rollouts(
        self, layout: Layout, bird: Bird, shot: Shot, count: int, seed: int = 0
    ) -> Iterator[Simulation]:
        """Each simulation is open until the next is asked for."""
        chance = Random(plain(seed))
        for _ in range(count):
            with self.rollout(layout, bird, shot, chance) as simulation:
                yield simulation

    def forecast(self, layout: Layout, bird: Bird, shot: Shot, rollouts: int = 16, seed: int = 0) -> Forecast:
        ends = [(it.points, it.pigs_left) for it in self.rollouts(layout, bird, shot, rollouts, seed)]
        points, pigs = zip(*ends, strict=True)
        pigs_before = len(layout.scene.pigs)
        return Forecast(
            statistics.fmean(points),
            statistics.pstdev(points),
            statistics.fmean(pigs),
            statistics.fmean(left < pigs_before for left in pigs),
            statistics.fmean(left == 0 for left in pigs),
        )
