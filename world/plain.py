"""Users' values, made plain."""

import unicodedata
from typing import Any


def plain(value: Any) -> Any:
    """A numpy number as Python's own, which `random`, JSON and SQLite insist on. All else stays as it is."""
    return value.item() if hasattr(value, "item") else value


def printable(text: str) -> str:
    """With nothing that a terminal would obey."""
    return "".join(
        it if it.isprintable() or unicodedata.category(it) == "Zs" else repr(it)[1:-1] for it in text
    )
