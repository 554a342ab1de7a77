"""What a team has learnt, in its data folder: weights, physics, each shot on a server, and each match."""

import json
import math
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import platformdirs

from learner.database import Database
from learner.ensemble import Ensemble, Lesson
from learner.matches import Context, Match
from learner.weights import SHIPPED, load_weights, save_weights
from planner.targets import Features
from planner.tree import Kind
from world.constants import Physics
from world.scene import Bird
from world.tuning import load_physics, save_physics, shipped_physics


class Experience:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(
            os.environ.get("FOWLPLAY_DATA") or platformdirs.user_data_dir("fowlplay")
        )
        self._weights_path = self.folder / "weights.npz"
        self._physics_path = self.folder / "physics.json"
        self._database = Database(self.folder / "experience.sqlite")

    def ensemble(self) -> Ensemble:
        """The team's weights, or else the shipped ones, brought up to date with every stored shot."""
        ensemble = load_weights(self._weights_path if self._weights_path.exists() else SHIPPED)
        for lesson in self._database.read("shots", _lesson):
            ensemble.learn(lesson)
        return ensemble

    def physics(self) -> Physics:
        return load_physics(self._physics_path) if self._physics_path.exists() else shipped_physics()

    def prepare_to_save(self) -> None:
        """Fails before a long training would: on a folder that cannot be made, or files that are not ours."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.ensemble()
        self.physics()
        self.matches()

    def save(self, ensemble: Ensemble, physics: Physics) -> None:
        save_physics(physics, self._physics_path)
        save_weights(ensemble, self._weights_path)

    def remember(self, lesson: Lesson) -> None:
        self._database.add("shots", lesson.shot_id, lesson.bird, lesson.kind, *lesson.features, lesson.points)

    def remember_match(self, match: Match) -> None:
        game, level, features = match.context
        self._database.add(
            "matches",
            None,
            datetime.now(UTC).isoformat(timespec="seconds"),
            *(game, level, json.dumps([float(it) for it in features]), json.dumps(dict(match.settings))),
            *(bool(match.won), float(match.score), float(match.reward), float(match.iterations_per_move)),
        )

    def matches(self) -> list[Match]:
        """In the order of play. A bandit that learns from them goes on where the last one stopped."""
        return self._database.read("matches", _match)


def _lesson(shot_id: str, bird: str, kind: str, *numbers: float) -> Lesson:
    if not all(map(math.isfinite, numbers)):
        raise ValueError("a number is not finite")
    return Lesson(Bird(bird), Kind(kind), Features(*numbers[:-1]), numbers[-1], shot_id)


def _match(*row: Any) -> Match:
    _, _, game, level, features, settings, won, *numbers = row
    context = Context(game, level, tuple(json.loads(features)))
    return Match(context, dict(json.loads(settings)), bool(won), *numbers)
