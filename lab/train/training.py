"""Fits the physics and trains the ensemble, on recorded shots and on local play."""

import random
from collections.abc import Sequence
from dataclasses import replace

from lab.shots.predict import simulate
from lab.shots.recorded import RecordedShot
from lab.shots.seen import SeenShot, see_shots
from lab.train.physics.collisions import fit_collisions
from lab.train.physics.taps import fit_taps
from lab.train.physics.trails import fit_free_flight
from lab.train.search_play import play_matches
from lab.train.self_play import observations_of_play
from lab.workers import Mapper
from learner.bandits.modules import module_bandits, shipped_matches
from learner.ber.correction import Correction
from learner.ber.ensemble import Ensemble, Observation
from learner.store.experience import Experience
from planner.ber.targets import Targets
from world.constants import Physics

_REFIT_EVERY = 500
"""Local shots."""
_ROLLOUTS = 8


def train_on_recorded(
    ensemble: Ensemble,
    physics: Physics,
    recorded: Sequence[RecordedShot],
    mapper: Mapper,
    generations: int | None = None,
    seed: int = 0,
) -> Physics:
    """Changes `ensemble`, and returns the refitted physics.

    The physics learn from all the shots if any is new, and the ensemble from each shot once.
    """
    given = {shot.id: shot for shot in recorded if shot.id}
    new_ids = given.keys() - ensemble.simulated_ids
    if not (new_ids or generations):
        return physics
    shots = [seen for seen in see_shots(list(given.values()), mapper, with_after=True) if seen]
    new = unsimulated = [seen for seen in shots if seen.recorded.id in new_ids]
    start, physics = physics, fit_physics(physics, shots, mapper, generations, seed)
    if replace(physics, flight=start.flight) != start:
        ensemble.correction, unsimulated = Correction(), shots  # it knew the errors of the old collisions
    teach_correction(ensemble.correction, physics, unsimulated, mapper)
    for observation in filter(None, map(observation_of, new)):
        ensemble.learn(observation)
    ensemble.simulated_ids |= new_ids
    ensemble.fit_precisions()
    return physics


def fit_physics(
    start: Physics, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None, seed: int
) -> Physics:
    flight = fit_taps(fit_free_flight(start.flight, shots), shots, mapper)
    return fit_collisions(replace(start, flight=flight), shots, mapper, generations, seed)


def teach_correction(
    correction: Correction, physics: Physics, shots: Sequence[SeenShot], mapper: Mapper
) -> None:
    for seen, simulated in zip(shots, simulate(shots, physics, mapper, _ROLLOUTS), strict=True):
        if seen.recorded.points is not None:
            correction.learn(simulated, seen.recorded.points)


def observation_of(seen: SeenShot) -> Observation | None:
    aimed_at = seen.recorded.aimed_at
    if aimed_at is None and (target := Targets(seen.scene).target_of(seen.shot, seen.bird)):
        aimed_at = target.kind, target.features
    if aimed_at is None or seen.recorded.points is None:
        return None
    return Observation(seen.bird, *aimed_at, seen.recorded.points, seen.recorded.id)


def train_locally(
    ensemble: Ensemble, physics: Physics, shots: int, seed: int | None, mapper: Mapper | None = None
) -> None:
    """Changes `ensemble`."""
    mapper = mapper or Mapper(cores=1)
    observations = observations_of_play(ensemble, physics, shots, seed, mapper)
    for number, observation in enumerate(mapper.track(observations, shots, "local shots"), 1):
        ensemble.learn(observation)
        if number % _REFIT_EVERY == 0:
            ensemble.fit_precisions()
    ensemble.fit_precisions()


def train_modules(
    known: Experience, target: Experience, count: int, seed: int | None, mapper: Mapper
) -> None:
    """Each match is stored as it ends."""
    seed = random.getrandbits(31) if seed is None else seed
    bandits = module_bandits([*shipped_matches(), *known.matches()], seed)
    for match in mapper.track(play_matches(bandits, count, seed, mapper), count, "matches"):
        target.remember_match(match)
