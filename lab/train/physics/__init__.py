"""Fits the physical constants to recorded shots."""

from collections.abc import Sequence
from dataclasses import replace

from lab.shots.seen import SeenShot
from lab.train.physics.collisions import fit_collisions
from lab.train.physics.taps import fit_taps
from lab.train.physics.trails import fit_free_flight
from lab.workers import Mapper
from world.constants import Physics


def fit_physics(
    start: Physics, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None, seed: int
) -> Physics:
    flight = fit_taps(fit_free_flight(start.flight, shots), shots, mapper)
    return fit_collisions(replace(start, flight=flight), shots, mapper, generations, seed)
