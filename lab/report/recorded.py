"""A recording as a timeline, with its pictures."""

import contextlib
from pathlib import Path, PureWindowsPath

from lab.report.timeline import Part, Timeline
from lab.shots.recorded import read_records, recordings_in
from vision.pictures import load_picture
from world.camera import Picture
from world.errors import InputError


class RecordedRound:
    def __init__(self, path: Path) -> None:
        """`path` is a recording, or a folder with just one."""
        self.path = _only_recording(path) if path.is_dir() else path
        self.parts: dict[str, Part] = {}
        self.unread_pictures: dict[str, str] = {}
        """Why, by name."""
        self.timeline = Timeline(self.path.stem, self._store_part)
        for record in read_records(self.path):
            self.timeline.take(record)

    def _store_part(self, part: Part) -> str:
        key = str(len(self.parts))
        self.parts[key] = part
        return key

    def picture(self, key: str | None) -> Picture | None:
        name = self.parts[key].get("picture") if key else None
        if name is None:
            return None
        try:
            return load_picture(self._beside(name))
        except InputError as error:
            self.unread_pictures[name] = str(error)
            return None

    def is_made_of(self, file: Path) -> bool:
        inputs = [self.path]
        for part in self.parts.values():
            with contextlib.suppress(InputError, KeyError):
                inputs.append(self._beside(part["picture"]))
        return file.exists() and any(it.exists() and it.samefile(file) for it in inputs)

    def _beside(self, name: str) -> Path:
        """A recording may come from anyone, and its report may be passed on."""
        folder = self.path.parent
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            if PureWindowsPath(name).name == name and (folder / name).resolve().parent == folder.resolve():
                return folder / name
        raise InputError(f"{name!r} is not in the recording's folder")


def _only_recording(folder: Path) -> Path:
    *others, last = recordings_in(folder)
    if others:
        raise InputError(f"{folder}: holds {len(others) + 1} rounds; name one, such as {last}")
    return last
