"""Finding, listing and writing files."""

import mmap
import os
import re
from pathlib import Path

import platformdirs

from world.errors import InputError

DATA_VARIABLE = "FOWLPLAY_DATA"
DRAWN = b"Drawn by fowlplay"
"""In the metadata of a picture that we can draw again."""


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir("fowlplay"))


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """The files with those suffixes, in any letter case, with 2 before 10."""
    # macOS leaves a hidden "._name" beside each file on foreign disks.
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(
        (path for path in visible if path.suffix.lower() in suffixes and path.is_file()), key=_order
    )


def _order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def read_limited(path: Path, megabytes: int, what: str) -> bytes:
    """Goes by what it reads, since a pipe or a device has no size."""
    with path.open("rb") as file:
        content = file.read(megabytes * 10**6 + 1)
    if len(content) > megabytes * 10**6:
        raise InputError(f"{path}: over {megabytes} MB, which is too large for {what}")
    return content


def check_replaceable(path: Path, mark: bytes = DRAWN) -> None:
    """Refuses a file of the user's own. What we wrote there earlier has our `mark` in it."""
    if not (path.is_file() and path.stat().st_size):
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content.find(mark) < 0:
            raise InputError(f"{path}: exists and may be your own; remove it, or give --out another name")


def replace_file(path: Path, content: bytes) -> None:
    """Leaves either the old file or the new one, whenever the program or the machine is stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
