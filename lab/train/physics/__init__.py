"""Fits the physical constants to recorded shots. Each part is kept only if it predicts other shots better."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from lab.shots.seen import SeenShot
from lab.train.held_out import by_level, refit_if_better
from lab.train.physics import taps, trails
from lab.train.physics.collisions import fit_collisions
from lab.train.physics.loss import Example
from lab.workers import Mapper
from vision.pictures import is_lossy_file
from world.constants import Flight, Physics
from world.forecast import WorldModel

_PAIRS_OF_ROLLOUTS = 4


def fit_physics(
    start: Physics, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None, seed: int
) -> Physics:
    shots = by_level(shots)
    return refit_if_better(
        replace(start, flight=refit_flight(start.flight, shots, mapper)),
        examples_of(shots),
        lambda physics, known: fit_collisions(physics, known, mapper, generations, seed),
        lambda physics, unknown: list(mapper(functools.partial(_misfit, WorldModel(physics)), unknown)),
        is_costly=True,
    )


def examples_of(shots: Sequence[SeenShot]) -> list[Example]:
    # JPEG blurs the blocks, and a scene that was misread teaches the wrong physics.
    lossless = (it for it in shots if not is_lossy_file(it.recorded.picture))
    return [Example.of_shot(it) for it in lossless if it.recorded.points is not None]


def refit_flight(start: Flight, shots: Sequence[SeenShot], mapper: Mapper) -> Flight:
    flight = refit_if_better(start, trails.find_trails(start, shots), trails.fit_free_flight, trails.errors)
    found = taps.find_taps(flight, shots, mapper)
    flight = refit_if_better(flight, found, taps.fit_delay, taps.delay_errors)
    for bird in taps.ABILITIES:
        own = [tap for tap in found if tap.bird is bird]
        flight = refit_if_better(flight, own, taps.fit_ability, taps.ability_errors)
    return flight


def _misfit(model: WorldModel, example: Example) -> float:
    return sum(example.misfit(model, seed) for seed in range(_PAIRS_OF_ROLLOUTS))
