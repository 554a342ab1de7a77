"""What a team has learnt, in its data folder: weights, physics, and each shot played on a server."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from learner.ensemble import Ensemble, Lesson
from learner.weights import SHIPPED, load_weights, save_weights
from planner.targets import Features
from planner.tree import Kind
from world.constants import Physics
from world.errors import InputError
from world.scene import Bird
from world.tuning import load_physics, save_physics, shipped_physics

VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS shots (
    id TEXT PRIMARY KEY, bird TEXT, kind TEXT, weight REAL, weight_above REAL, distance REAL, points REAL
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Experience:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(
            os.environ.get("FOWLPLAY_DATA") or platformdirs.user_data_dir("fowlplay")
        )
        self._weights_path = self.folder / "weights.npz"
        self._physics_path = self.folder / "physics.json"
        self._shots_path = self.folder / "experience.sqlite"

    def ensemble(self) -> Ensemble:
        """The team's weights, or else the shipped ones, brought up to date with every stored shot."""
        ensemble = load_weights(self._weights_path if self._weights_path.exists() else SHIPPED)
        if self._shots_path.exists():
            with self._database() as database:
                for shot_id, bird, kind, *features, points in database.execute("SELECT * FROM shots"):
                    ensemble.learn(Lesson(Bird(bird), Kind(kind), Features(*features), points, shot_id))
        return ensemble

    def physics(self) -> Physics:
        return load_physics(self._physics_path) if self._physics_path.exists() else shipped_physics()

    def prepare_to_save(self) -> None:
        """Fails before a long training would: on a folder that cannot be made, or files that are not ours."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.ensemble()
        self.physics()

    def save(self, ensemble: Ensemble, physics: Physics) -> None:
        save_physics(physics, self._physics_path)
        save_weights(ensemble, self._weights_path)

    def remember(self, lesson: Lesson) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        row = (lesson.shot_id, lesson.bird, lesson.kind, *lesson.features, lesson.points)
        with self._database() as database:
            database.execute("INSERT OR IGNORE INTO shots VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self._shots_path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise InputError(f"{self._shots_path}: this experience needs a newer fowlplay")
                if not version:
                    database.executescript(_SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._shots_path}: {error}") from error
