"""What a team has learnt, in its data folder: trained weights, and each shot played on a server since."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from learner.ensemble import Ensemble, Lesson
from learner.weights import SHIPPED, load_weights
from planner.targets import Features
from planner.tree import Kind
from world.errors import InputError
from world.scene import Bird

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
        self.weights_path = self.folder / "ber.npz"
        self._shots_path = self.folder / "experience.sqlite"

    def ensemble(self) -> Ensemble:
        """The team's weights, or else the shipped ones, brought up to date with every stored shot."""
        ensemble = load_weights(self.weights_path if self.weights_path.exists() else SHIPPED)
        if self._shots_path.exists():
            with self._database() as database:
                for shot_id, bird, kind, *features, points in database.execute("SELECT * FROM shots"):
                    ensemble.learn(Lesson(Bird(bird), Kind(kind), Features(*features), points, shot_id))
        return ensemble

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
