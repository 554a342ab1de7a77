"""What recorded shots would do, by `ber`'s ensemble or by simulation."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from lab.shots.seen import SeenShot
from lab.workers import Mapper
from learner.ber.correction import Correction, SimulatedShot
from learner.ber.ensemble import Ensemble
from learner.ber.predictor import ROLLOUTS, simulate_shot
from planner.ber.targets import Targets
from world.camera import Floats
from world.constants import Physics
from world.flight import path_of
from world.forecast import WorldModel

Prediction = dict[str, object]


def predict_by_ber(seen: SeenShot, ensemble: Ensemble) -> Prediction:
    targets = Targets(seen.scene)
    target = targets.target_of(seen.shot, seen.bird)
    points = max(0, round(ensemble.expected_points(seen.bird, [target])[0])) if target else 0
    return {"points": points, "path": _pixels(targets.flight(seen.shot.angle))}


def predict_by_simulation(
    seen: SeenShot, simulated: SimulatedShot, physics: Physics, correction: Correction
) -> Prediction:
    estimate, forecast = correction.estimate(simulated), asdict(simulated.forecast)
    path = seen.scene.camera.to_pixels(path_of(seen.scene.pivot, seen.bird, seen.shot, physics.flight))
    prediction: Prediction = {"points": round(estimate.points), "spread": round(estimate.spread)}
    prediction |= {"simulated_points": round(forecast["points"])}
    prediction |= {name: round(forecast[name], 3) for name in ("pigs_left", "kill_chance", "clear_chance")}
    return prediction | {"path": _pixels(path)}


def simulate(
    shots: Sequence[SeenShot], physics: Physics, mapper: Mapper, rollouts: int = ROLLOUTS, seed: int = 0
) -> Iterator[SimulatedShot]:
    return mapper(functools.partial(_simulate, WorldModel(physics), rollouts, seed), shots, "shots")


def _simulate(model: WorldModel, rollouts: int, seed: int, seen: SeenShot) -> SimulatedShot:
    return simulate_shot(model, seen.scene, seen.bird, seen.shot, rollouts, seed)


def _pixels(path: Floats) -> object:
    return path.round(1).tolist()
