"""A round on disk: its events as JSON lines, beside the pictures that were looked at in full."""

import itertools
import json
from pathlib import Path
from typing import Self

from client.events import Event, Facts, Saw, name_of
from vision.pictures import save_picture

VERSION = 1
SUFFIX = ".jsonl"


class Recorder:
    """A listener. Each round in a folder takes the next free number, so none is overwritten."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"round{number}{SUFFIX}" for number in itertools.count(1))
        self._path = next(path for path in paths if not path.exists())
        self._file = self._path.open("x", encoding="utf-8", buffering=1)
        self._pictures = 0
        self._write({"event": "recording", "version": VERSION})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __call__(self, seconds: float, event: Event) -> None:
        facts = {"event": name_of(event), "seconds": round(seconds, 2)} | event.facts()
        if isinstance(event, Saw):
            self._pictures += 1
            facts["picture"] = name = f"{self._path.stem}-{self._pictures:04}.png"
            save_picture(self._path.with_name(name), event.picture)
        self._write(facts)

    def _write(self, facts: Facts) -> None:
        self._file.write(json.dumps(facts) + "\n")
