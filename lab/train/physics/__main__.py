"""Refits the shipped physics: python -m lab.train.physics ../shared/real-game [--world other]"""

from pathlib import Path

import typer

from lab.shots.attempts import RealAttempt, read_attempts
from lab.shots.recorded import read_shots
from lab.shots.seen import see_shots
from lab.train.physics import examples_of
from lab.train.physics.collisions import fit_collisions
from lab.train.physics.loss import Example
from lab.workers import Mapper
from world.constants import Physics
from world.scene import Bird
from world.tuning import SHIPPED, save_physics, shipped_physics

LEFT_OUT = ("03", "08", "14", "21")
"""These levels judge the result, and so does every other attempt with black birds."""


def is_fitted_to(attempt: RealAttempt) -> bool:
    return Bird.BLACK in attempt.scene.birds and attempt.number % 2 == 1


def fit(recordings: Path, world: str = "own", generations: int | None = None, seed: int = 0) -> None:
    """It goes on from the shipped constants, and replaces them."""
    start = shipped_physics(world)
    shots = read_shots(recordings / "shots.csv")
    shots = [it for it in shots if not it.picture.name.startswith(LEFT_OUT)]
    with Mapper() as mapper:
        examples = examples_of([it for it in see_shots(shots, mapper) if it])
        examples += [
            Example.of_attempt(it) for it in read_attempts(recordings / "attempts.csv") if is_fitted_to(it)
        ]
        save_physics(fit_collisions(start, examples, mapper, generations, seed), SHIPPED[world], Physics())


if __name__ == "__main__":
    typer.run(fit)
