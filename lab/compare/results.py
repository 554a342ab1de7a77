"""A folder of bouts, each played once."""

import hashlib
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

import pydantic

from lab.compare.bouts import Bout, BoutResult
from world.errors import InputError
from world.files import read_limited, replace_file

RESULTS, CHART = "results.json", "chart.png"


def folder_for(fingerprints: Iterable[str], parent: Path) -> Path:
    """That of an unfinished comparison of the same bouts or games, or else a new one."""
    name = hashlib.sha256("".join(fingerprints).encode()).hexdigest()[:8]
    folders = (parent / f"{name}-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not (folder / RESULTS).exists())


def recording_folder(parent: Path, *names: str) -> Path:
    """Named in a way that any system and shell takes. The recorder numbers rounds that share a folder."""
    return parent / "_".join(re.sub(r"\W+", "-", it)[-40:].strip("-") for it in names)


class ResultStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "bouts"
        if not self._folder.exists() and (own := [it for it in (RESULTS, CHART) if (folder / it).exists()]):
            raise InputError(f"{folder / own[0]}: is not of a tournament; give --out another folder")
        self._folder.mkdir(parents=True, exist_ok=True)

    def log_of(self, bout: Bout) -> Path:
        """Where the client's output goes."""
        return self._folder / f"{bout.fingerprint}.log"

    def load(self, bout: Bout) -> BoutResult | None:
        path = self.log_of(bout).with_suffix(".json")
        try:
            return (
                BoutResult.model_validate_json(read_limited(path, 20, "a result")) if path.exists() else None
            )
        except pydantic.ValidationError as error:
            raise InputError(f"{path}: this result is damaged, or needs a newer fowlplay") from error

    def save(self, bout: Bout, played: BoutResult) -> None:
        if played.game_seconds:  # a command that could not start may be mended
            replace_file(self.log_of(bout).with_suffix(".json"), played.model_dump_json().encode())
