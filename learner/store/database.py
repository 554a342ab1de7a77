"""The SQLite file: its tables, and access that is safe beside other processes."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from world.errors import InputError

Row = TypeVar("Row")

_TABLES = {
    "shots": """id TEXT PRIMARY KEY, bird TEXT, kind TEXT, weight REAL, weight_above REAL, distance REAL,
        points REAL""",
    "matches": """id INTEGER PRIMARY KEY, played TEXT, game TEXT, level TEXT, features TEXT, settings TEXT,
        won INTEGER, score REAL, reward REAL, iterations_per_move REAL""",
}
VERSION = 2

PATIENCE = 60.0
"""Seconds, with another process's transaction."""


class Unavailable(InputError):
    """The file may be sound, but it is locked or read-only, or its disk is full."""


class Database:
    """Reading changes nothing. The first write makes the file."""

    def __init__(self, path: Path, patience: float = PATIENCE) -> None:
        self.path, self._patience = path, patience
        self._pages_checked = False

    def waiting_rows(self) -> "Database":
        """A second file, for rows that this one could not take at the time."""
        return Database(self.path.with_suffix(".waiting.sqlite"), self._patience)

    def read(self, table: str, parse: Callable[..., Row]) -> list[Row]:
        """`parse` gets a row's columns."""
        if not self.path.exists():
            return []
        with self._transaction("DEFERRED") as (database, is_empty):
            rows = [] if is_empty else database.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()
        try:
            return [parse(*row) for row in rows]
        except (ValueError, TypeError, InputError) as error:
            raise InputError(f"{self.path}: a row of {table} is damaged: {error}") from error

    def add(self, table: str, *columns: object) -> None:
        """A row whose id is there already is left out."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The lock comes first: of two readers that both want to write, SQLite fails one at once.
        with self._transaction("IMMEDIATE") as (database, is_empty):
            if is_empty:
                for name, definition in _TABLES.items():
                    database.execute(f"CREATE TABLE {name} ({definition})")
                database.execute(f"PRAGMA user_version = {VERSION}")
            database.execute(
                f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})", columns
            )

    def remove(self, table: str, row_id: object) -> None:
        with self._transaction("IMMEDIATE") as (database, _):
            database.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))

    @contextlib.contextmanager
    def _transaction(self, mode: str) -> Iterator[tuple[sqlite3.Connection, bool]]:
        """Also tells whether the file has no tables yet."""
        try:
            connection = sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)
            with contextlib.closing(connection) as database, database:
                database.execute(f"BEGIN {mode}")
                yield database, not self._checked_tables(database)
        except sqlite3.OperationalError as error:
            raise Unavailable(f"{self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path}: {error}") from error

    def _checked_tables(self, database: sqlite3.Connection) -> set[str]:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise InputError(f"{self.path}: this experience needs a newer fowlplay")
        found = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if version == 1 and "shots" in found:
            raise InputError(f"{self.path}: this experience is of version 1, which is too old; move it away")
        if not (found.issuperset(_TABLES) if version == VERSION else not version and not found):
            raise InputError(f"{self.path}: this database does not hold fowlplay's tables")
        # It reads the whole file, so it is done once and not for each row.
        if not self._pages_checked and database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise InputError(f"{self.path}: the file is damaged")
        self._pages_checked = True
        return found
