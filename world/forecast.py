"""The noisy rollout, and what several of them say about a shot."""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from world.constants import Physics
from world.flight import Shot
from world.layout import Layout
from world.noise import FACTORS, USUAL, Noise, guessed_physics
from world.physics import Simulation
from world.scene import Bird
from world.tuning import shipped_physics

GUESSES = 24

_AFTERMATH = 5.0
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
    def __init__(
        self,
        physics: Physics | None = None,
        guesses: int | Sequence[Sequence[float]] = GUESSES,
        noise: Noise = USUAL,
    ) -> None:
        """`guesses` at the constants are as `guessed_physics` takes them, or else how many to draw."""
        self.physics, self.noise = physics or shipped_physics(), noise
        if isinstance(guesses, int):
            guesses = _balanced_guesses(guesses, noise.constants)
        self._guesses = guessed_physics(self.physics, guesses) if noise.constants else [self.physics]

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
        chance = Random(seed)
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


def _balanced_guesses(count: int, spread: float) -> list[list[float]]:
    """In antithetic pairs, so that even a few are centred on the constants."""
    chance = Random(0)
    draws = ([chance.gauss(0, spread) for _ in FACTORS] for _ in range(0, count, 2))
    return [[sign * it for it in draw] for draw in draws for sign in (1, -1)][:count]
