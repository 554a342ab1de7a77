"""Names for shots that come without one, so that each counts once wherever its files are moved."""

import contextlib
import hashlib
from pathlib import Path, PurePosixPath

from vision.pictures import MAX_FILE_BYTES, load_picture
from world.errors import InputError


def id_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def content_id(path: Path) -> str:
    """Of a picture's pixels, or of a level file. Empty if it cannot be read, which vision then reports."""
    with contextlib.suppress(InputError, OSError):
        if path.suffix.lower() != ".json":
            return hashlib.sha256(load_picture(path).tobytes()).hexdigest()
        if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
            return hashlib.sha256(b"".join(path.read_bytes().split())).hexdigest()
    return ""


def spellings(cell: str, path: Path) -> list[str]:
    """How a table may have named this file before it was moved: as now, or from any folder above it."""
    parts = path.resolve().parts
    tails = (str(PurePosixPath(*parts[first:])) for first in range(len(parts)))
    return list(dict.fromkeys([cell, *tails]))
