"""Fits the physical constants to recorded shots. Each part is kept only if it predicts other shots better."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from lab.shots.seen import SeenShot
from lab.train.held_out import by_level, refit_if_better
from lab.train.physics import taps, trails
from lab.train.physics.collisions import fit_collisions
from lab.train.physics.loss import Aftermath, misfit
from lab.workers import Mapper
from world.constants import Flight, Physics
from world.forecast import WorldModel
from world.layout import Layout

_PAIRS_OF_ROLLOUTS = 4


def fit_physics(
    start: Physics, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None, seed: int
) -> Physics:
    shots = by_level(shots)
    return refit_if_better(
        replace(start, flight=refit_flight(start.flight, shots, mapper)),
        shots,
        lambda physics, known: fit_collisions(physics, known, mapper, generations, seed),
        lambda physics, unknown: list(mapper(functools.partial(_misfit, WorldModel(physics)), unknown)),
        is_costly=True,
    )


def refit_flight(start: Flight, shots: Sequence[SeenShot], mapper: Mapper) -> Flight:
    flight = refit_if_better(start, trails.find_trails(start, shots), trails.fit_free_flight, trails.errors)
    found = taps.find_taps(flight, shots, mapper)
    flight = refit_if_better(flight, found, taps.fit_delay, taps.delay_errors)
    for bird in taps.ABILITIES:
        own = [tap for tap in found if tap.bird is bird]
        flight = refit_if_better(flight, own, taps.fit_ability, taps.ability_errors)
    return flight


def _misfit(model: WorldModel, seen: SeenShot) -> float:
    """Every model gets the same luck."""
    rollouts = model.rollouts(Layout(seen.scene), seen.bird, seen.shot, 2 * _PAIRS_OF_ROLLOUTS)
    ends = [Aftermath.of(it.points, it.bodies().values()) for it in rollouts]
    real = Aftermath.seen_in(seen.after, seen.recorded.points)
    return sum(misfit(ends[first : first + 2], real) for first in range(0, len(ends), 2))
