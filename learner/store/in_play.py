"""The data folder during a round, when nobody may be there to mend it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from learner.ber.ensemble import Ensemble, Observation
from learner.ber.weights import SHIPPED, load_weights
from learner.store.database import Database, Row, Unavailable
from learner.store.experience import SHOT_WRITER, Experience, shot_row
from learner.store.trouble import set_aside, warn
from world.constants import Physics
from world.errors import InputError
from world.tuning import shipped_physics

Content = TypeVar("Content")

_NEWER = "newer fowlplay"
"""In the message for a file of a later version, which is sound and so stays in its place."""


class ExperienceInPlay(Experience):
    """Does without what it cannot read, and never makes its caller wait for a write."""

    _patience = 1.0

    @staticmethod
    def of(experience: Experience | str | Path | None) -> Experience | None:
        folder = experience.folder if isinstance(experience, Experience) else experience
        return ExperienceInPlay(folder) if folder else None

    def physics(self) -> Physics:
        return _read_or_else(self.physics_path, super().physics, shipped_physics)

    def remember(self, observation: Observation, is_practice: bool = False) -> None:
        SHOT_WRITER.submit(partial(self._store, shot_row(observation), is_practice))

    def _weights(self) -> Ensemble:
        return _read_or_else(self.weights_path, super()._weights, partial(load_weights, SHIPPED))

    def _rows(self, database: Database, table: str, parse: Callable[..., Row]) -> list[Row]:
        return _read_or_else(database.path, partial(super()._rows, database, table, parse), list)

    def _store(self, row: tuple[object, ...], is_practice: bool) -> None:
        database = self._practice_database if is_practice else self._database
        waiting = database.waiting_rows()
        try:
            _add(database, row)
        except InputError:
            _add(waiting, row)
            return
        for earlier in waiting.read("shots", lambda *columns: columns):
            database.add("shots", *earlier)
            waiting.remove("shots", earlier[0])


def _add(database: Database, row: tuple[object, ...]) -> None:
    try:
        database.add("shots", *row)
    except InputError as error:
        if not _is_damage(error):
            raise
        warn("%s; %s", error, set_aside(database.path))
        database.add("shots", *row)


def _read_or_else(path: Path, read: Callable[[], Content], fallback: Callable[[], Content]) -> Content:
    try:
        return read()
    except Exception as error:  # numpy's and zipfile's errors for a damaged file are of many kinds
        cause = error if isinstance(error, InputError | OSError) else f"{path}: {error!r}"
        warn("%s; %s", cause, set_aside(path) if _is_damage(error) else "playing without it")
        return fallback()


def _is_damage(error: Exception) -> bool:
    return not isinstance(error, Unavailable | OSError | MemoryError) and _NEWER not in str(error)
