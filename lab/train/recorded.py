"""Trains the physics and the ensemble on shots that were really played."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

from lab.shots.seen import SeenShot
from lab.train.held_out import by_level, refit_if_better
from lab.train.physics import fit_physics
from lab.workers import Mapper
from learner.ber.basis import basis
from learner.ber.ensemble import Ensemble, Observation
from planner.ber.targets import Targets
from world.constants import Physics


@dataclass(frozen=True, slots=True)
class Trained:
    ensemble: Ensemble
    physics: Physics
    new_shots: int = 0
    """Those with a target and points that were not given before, even if the weights did not take them."""


def train_on_recorded(
    start: Trained, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None = None, seed: int = 0
) -> Trained:
    """The physics learn from all the shots if any is new, and the ensemble from each shot once."""
    shots, known = by_level(shots), copy.deepcopy(start.ensemble)
    for ids in (known.shot_ids, known.given_ids):
        ids.update([it.recorded.id for it in shots if not ids.isdisjoint(it.recorded.former_ids)])
    unlearnt = [
        it for seen in shots if seen.recorded.id not in known.shot_ids and (it := observation_of(seen))
    ]
    # Adding shots to a posterior is a small step, so any gain will do. Blank weights have nothing to lose.
    ensemble = (
        refit_if_better(known, unlearnt, _taught, _errors, margin=0)
        if known.shots
        else _taught(known, unlearnt)
    )
    new = [seen for seen in shots if seen.recorded.id not in known.given_ids]
    new_shots = sum(ensemble is not known or it.shot_id not in known.given_ids for it in unlearnt)
    physics = start.physics
    if new or new_shots or generations:
        physics = fit_physics(physics, shots, mapper, generations, seed)
        ensemble.given_ids |= {seen.recorded.id for seen in shots}
    return Trained(ensemble, physics, new_shots)


def observation_of(seen: SeenShot) -> Observation | None:
    aimed_at = seen.recorded.aimed_at
    if aimed_at is None and (target := Targets(seen.scene).target_of(seen.shot, seen.bird)):
        aimed_at = target.kind, target.features
    if aimed_at is None or seen.recorded.points is None:
        return None
    return Observation(seen.bird, *aimed_at, seen.recorded.points, seen.recorded.id)


def _taught(start: Ensemble, observations: Sequence[Observation]) -> Ensemble:
    ensemble = copy.deepcopy(start)
    for observation in observations:
        ensemble.learn(observation)
    ensemble.fit_precisions()
    return ensemble


def _errors(ensemble: Ensemble, observations: Sequence[Observation]) -> list[float]:
    def expected(it: Observation) -> float:
        return float(basis(it.features)[0] @ ensemble.regressors[it.bird, it.kind].mean(ensemble.precisions))

    return [(expected(it) - it.points) ** 2 for it in observations]
