"""What a team has learnt, in its data folder: weights, physics, each shot on a server, and each match."""

import json
import math
from collections.abc import Callable, Container
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from learner.bandits.matches import Context, Match
from learner.ber.ensemble import Ensemble, Observation
from learner.ber.weights import SHIPPED, load_weights, save_weights
from learner.store.database import PATIENCE, Database, Row
from learner.store.trouble import BackgroundWriter
from planner.ber.targets import Features
from planner.ber.tree import Kind
from world.constants import Physics
from world.files import data_folder
from world.plain import plain
from world.scene import Bird
from world.tuning import FILE_NAME, physics_in_use, save_physics

PRACTICE = "practice"
"""A data folder within the data folder, for all that comes from the arena. No agent starts from it."""

SHOT_WRITER = BackgroundWriter("its shots")
"""For the shots of a round. A read waits until it has written them."""


class Experience:
    _patience = PATIENCE

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or data_folder())
        self.weights_path = self.folder / "weights.npz"
        self.physics_path = self.folder / FILE_NAME
        self._database = Database(self.folder / "experience.sqlite", self._patience)
        self._practice_database = Database(self.folder / PRACTICE / "experience.sqlite", self._patience)

    def ensemble(self, without: Container[str] = ()) -> Ensemble:
        """The team's weights, or else the shipped ones, with each stored shot but those in `without`."""
        ensemble = self._weights()
        for observation in self.real_shots():
            if observation.shot_id not in without:
                ensemble.learn(observation)
        return ensemble

    def real_shots(self) -> list[Observation]:
        return [observation for _, observation in self._shots()]

    def physics(self) -> Physics:
        return physics_in_use(self.folder)

    def prepare_to_save(self) -> None:
        """Fails before a long training would: on a folder that cannot be made, or files that are not ours."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.ensemble()
        self.physics()
        self.matches()

    def save(self, ensemble: Ensemble, physics: Physics) -> None:
        save_physics(physics, self.physics_path)
        save_weights(ensemble, self.weights_path)

    def remember(self, observation: Observation, is_practice: bool = False) -> None:
        (self._practice_database if is_practice else self._database).add("shots", *shot_row(observation))

    def move_to_practice(self, shot_ids: Container[str]) -> None:
        for database, observation in self._shots():
            if observation.shot_id in shot_ids:
                self.remember(observation, is_practice=True)
                database.remove("shots", observation.shot_id)

    def remember_match(self, match: Match) -> None:
        game, level, features = match.context
        self._database.add(
            "matches",
            None,
            datetime.now(UTC).isoformat(timespec="seconds"),
            *(
                game,
                plain(level),
                json.dumps([float(it) for it in features]),
                json.dumps(dict(match.settings), default=plain),
            ),
            *(bool(match.won), float(match.score), float(match.reward), float(match.iterations_per_move)),
        )

    def matches(self) -> list[Match]:
        """In the order of play. A bandit that learns from them goes on where the last one stopped."""
        return self._rows(self._database, "matches", _match)

    def _weights(self) -> Ensemble:
        return load_weights(self.weights_path if self.weights_path.exists() else SHIPPED)

    def _shots(self) -> list[tuple[Database, Observation]]:
        SHOT_WRITER.wait()
        databases = self._database, self._database.waiting_rows()
        return [(it, shot) for it in databases for shot in self._rows(it, "shots", _observation)]

    def _rows(self, database: Database, table: str, parse: Callable[..., Row]) -> list[Row]:
        return database.read(table, parse)


def shot_row(shot: Observation) -> tuple[object, ...]:
    return shot.shot_id, shot.bird, shot.kind, *shot.features, shot.points


def _observation(shot_id: str, bird: str, kind: str, *numbers: float) -> Observation:
    if not all(map(math.isfinite, numbers)):
        raise ValueError("a number is not finite")
    return Observation(Bird(bird), Kind(kind), Features(*numbers[:-1]), numbers[-1], shot_id)


def _match(*row: Any) -> Match:
    _, _, game, level, features, settings, won, *numbers = row
    context = Context(game, level, tuple(json.loads(features)))
    return Match(context, dict(json.loads(settings)), bool(won), *numbers)
