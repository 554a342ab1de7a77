"""A round on disk: its events as JSON lines, beside the pictures that were looked at in full."""

import contextlib
import errno
import itertools
import re
from pathlib import Path
from typing import IO, Self

import structlog

from client.defaults import RECORD_MEGABYTES
from client.events import Event, Saw
from client.events.encoding import as_json, record_of
from client.events.schema import VERSION, HeaderRecord, Record
from vision.pictures import save_picture

SUFFIX = ".jsonl"

_LARGEST_EVENT = 1_300_000
"""A screenshot that does not compress at all, and its line."""


class Recorder:
    """A listener. Each round in a folder takes the next free number, so none is overwritten.

    When the folder reaches its cap or the disk is full, the recording ends and play goes on.
    """

    def __init__(self, folder: str | Path, megabytes: float = RECORD_MEGABYTES) -> None:
        folder = Path(folder)
        self._folder, self._megabytes = folder, megabytes
        self._file: IO[bytes] | None = None
        self._pictures = 0
        self.path: Path | None = None
        """None if there was no room to begin."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._room = megabytes * 1e6 - sum(path.stat().st_size for path in folder.glob("round*"))
            if self._has_room():
                self._create()
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self._stop(str(error))

    def _create(self) -> None:
        # The pictures of a round keep their names when its .jsonl file is renamed.
        taken = {re.split("[-.]", path.name.lower())[0] for path in self._folder.iterdir()}
        for number in itertools.count(1):
            self._name = f"round{number}"
            if self._name in taken:
                continue
            with contextlib.suppress(FileExistsError):
                self.path = self._folder / f"{self._name}{SUFFIX}"
                self._file = self.path.open("xb", buffering=0)
                break
        self._write(HeaderRecord.model_construct(event="recording", version=VERSION))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def __call__(self, seconds: float, event: Event) -> None:
        if not (self._file and self._has_room()):
            return
        more = {}
        try:
            if isinstance(event, Saw):
                self._pictures += 1
                path = self._folder / f"{self._name}-{self._pictures:04}.png"
                save_picture(path, event.picture)
                self._room -= path.stat().st_size
                more["picture"] = path.name
            self._write(record_of(seconds, event, **more))
        except OSError as error:
            self._stop(str(error))

    def _has_room(self) -> bool:
        if self._room < _LARGEST_EVENT:
            self._stop(f"{self._folder} has reached its cap of {self._megabytes:g} MB")
        return self._room >= _LARGEST_EVENT

    def _write(self, record: Record) -> None:
        line = as_json(record, (", ", ": ")).encode() + b"\n"
        self._room -= len(line)
        if self._file and self._file.write(line) < len(line):
            raise OSError(errno.ENOSPC, "No space left on device")

    def _stop(self, reason: str) -> None:
        self.__exit__()
        with contextlib.suppress(OSError):
            structlog.get_logger().warning("the recording ends here", reason=reason)
