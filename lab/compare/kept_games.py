"""The folder of an evaluation: its tables, and the games from which it can go on."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import pydantic

from lab.compare.bouts import agent_files, digest_of
from lab.compare.evaluation import Evaluation
from lab.compare.games import Fixture, Game
from lab.compare.results import RESULTS
from lab.sources import sources
from world.errors import InputError
from world.files import files_in, replace_file

GAMES, SHOTS = "games.csv", "shots.csv"
_KEPT = "kept-games.jsonl"


class _Line(pydantic.BaseModel):
    fingerprint: str
    game: Game


class Fingerprints:
    """A game's changes with all that is known to decide it. An agent made by a function has none."""

    def __init__(self) -> None:
        self._of_agent = functools.cache(_agent_digest)

    def __call__(self, it: Fixture) -> str:
        if not isinstance(it.source, str):
            return ""
        facts = self._of_agent(it.source), it.agent, it.level, it.scene, it.seed, it.conditions
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _agent_digest(name: str) -> str:
    own, *ours = agent_files(name)
    beside = files_in(own.parent, ".py") if own.is_file() else []
    return digest_of(name, [*beside, *ours, *sources("arena", "lab", "world")])


class KeptGames:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / _KEPT
        own = [it for it in (RESULTS, GAMES, SHOTS) if (folder / it).exists()]
        if own and not self._path.exists():
            raise InputError(f"{folder / own[0]}: is not of an evaluation; give --out another folder")
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self.games: dict[str, Game] = {}
        """By fingerprint."""
        with self._path.open("rb") as lines:
            for line in lines:
                with contextlib.suppress(pydantic.ValidationError):  # it was cut off, and is played again
                    kept = _Line.model_validate_json(line)
                    self.games[kept.fingerprint] = kept.game

    def add(self, fingerprint: str, game: Game) -> None:
        if fingerprint:
            self.games[fingerprint] = game
            with self._path.open("ab") as file:
                file.write(self._lines([fingerprint]))

    def forget(self, fingerprints: Iterable[str]) -> None:
        for fingerprint in fingerprints:
            self.games.pop(fingerprint, None)
        replace_file(self._path, self._lines(self.games))

    def finish(self, evaluation: Evaluation) -> None:
        replace_file(self._folder / GAMES, evaluation.games_table())
        replace_file(self._folder / SHOTS, evaluation.shots_table())
        replace_file(self._folder / RESULTS, json.dumps(evaluation.as_json()).encode())

    def _lines(self, fingerprints: Iterable[str]) -> bytes:
        """Each begins with a line break, in case the one before was cut off."""
        lines = ({"fingerprint": it, "game": self.games[it].model_dump()} for it in fingerprints)
        return "".join(f"\n{json.dumps(it)}" for it in lines).encode()
