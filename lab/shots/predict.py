"""What recorded shots would do, by `ber`'s ensemble or by simulation."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from lab.shots.seen import SeenShot
from lab.workers import Mapper
from learner.ber.ensemble import Ensemble
from planner.ber.targets import Targets
from world.camera import Floats
from world.constants import Physics
from world.flight import path_of
from world.forecast import ROLLOUTS, WorldModel
from world.layout import Layout

Prediction = dict[str, object]


def predict_by_ber(seen: SeenShot, ensemble: Ensemble) -> Prediction:
    targets = Targets(seen.scene)
    target = targets.target_of(seen.shot, seen.bird)
    points = max(0, round(ensemble.expected_points(seen.bird, [target])[0])) if target else 0
    return {"points": points, "path": _pixels(targets.flight(seen.shot.angle))}


def predict_by_simulation(
    shots: Sequence[SeenShot], physics: Physics, mapper: Mapper, rollouts: int = ROLLOUTS, seed: int = 0
) -> Iterator[Prediction]:
    return mapper(functools.partial(_simulate, WorldModel(physics), rollouts, seed), shots, "shots")


def _simulate(model: WorldModel, rollouts: int, seed: int, seen: SeenShot) -> Prediction:
    forecast = asdict(model.forecast(Layout(seen.scene), seen.bird, seen.shot, rollouts, seed))
    path = seen.scene.camera.to_pixels(path_of(seen.scene.pivot, seen.bird, seen.shot, model.physics.flight))
    prediction: Prediction = {name: round(forecast[name]) for name in ("points", "spread")}
    prediction |= {"simulated_points": prediction["points"]}
    prediction |= {name: round(forecast[name], 3) for name in ("pigs_left", "kill_chance", "clear_chance")}
    return prediction | {"path": _pixels(path)}


def _pixels(path: Floats) -> object:
    return path.round(1).tolist()
