"""What a shot may do, from several simulations of all that is not known exactly."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace

from world.constants import AIM_NOISE, TAP_NOISE, Physics
from world.flight import LONGEST_TAP, Shot
from world.layout import Layout
from world.physics import Simulation
from world.scene import Bird
from world.tuning import shipped_physics, varied

_SLING_METRES = 0.05
"""The standard deviation of where the sling is seen."""

_AFTERMATH = 5.0
"""Seconds simulated from the first contact. Little is scored later."""
_GUESSES = 16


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
    def __init__(self, physics: Physics | None = None, guesses: int = _GUESSES) -> None:
        self.physics = physics or shipped_physics()
        chance = random.Random(0)
        self._guesses = [_misplaced(varied(self.physics, chance), chance) for _ in range(guesses)]

    def rollouts(
        self, layout: Layout, bird: Bird, shot: Shot, count: int, seed: int = 0
    ) -> Iterator[Simulation]:
        """Each simulation is open until the next is asked for. Shots with one seed meet the same luck."""
        chance = random.Random(seed)
        for number in range(count):
            angle, tap = chance.gauss(shot.angle, AIM_NOISE), abs(chance.gauss(shot.tap, TAP_NOISE))
            with Simulation(layout, self._guesses[(seed + number) % len(self._guesses)]) as simulation:
                fired = replace(shot, angle=angle, tap=shot.tap and min(tap, LONGEST_TAP))
                simulation.play(bird, fired, _AFTERMATH, hasty=True)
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


def _misplaced(physics: Physics, chance: random.Random) -> Physics:
    """Moving the sling is the same as misjudging where the whole structure stands."""
    flight = physics.flight
    right, up = chance.gauss(flight.pivot_right, _SLING_METRES), chance.gauss(flight.pivot_up, _SLING_METRES)
    return replace(physics, flight=replace(flight, pivot_right=right, pivot_up=up))
