"""Our own files, by which two versions of the program are told apart."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def sources(*packages: str) -> list[Path]:
    """Their code and data, in the same order on every system."""
    paths = (path for package in packages for path in (ROOT / package).rglob("[!.]*"))
    return sorted((path for path in paths if path.suffix in (".py", ".npz", ".json")), key=Path.as_posix)
