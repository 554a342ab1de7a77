"""The files of one kind in a folder, in the order that a person expects."""

import re
from pathlib import Path


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """With 2 before 10, and suffixes in any letter case."""
    # macOS leaves a hidden "._name" beside each file on foreign disks.
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(
        (path for path in visible if path.suffix.lower() in suffixes and path.is_file()), key=_order
    )


def _order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name
