"""Levels from screenshots, the game's level files and Science Birds files."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import structlog
from scipy.spatial import KDTree

from arena.chrome.schema import is_level_file
from arena.level_files import Level, level_of, load_level, name_of, read_level_text
from lab.levels.science_birds import read_science_birds
from vision import pictures
from vision.sight import see
from world.camera import Picture
from world.errors import InputError
from world.files import files_in
from world.scene import Scene
from world.settling import settled

_FALL_METRES = 1.0


def find_sources(paths: Iterable[Path]) -> list[Path]:
    """Each once. A folder stands for the sources in it; one with none stays, to be refused in its turn."""
    found = ((path.is_dir() and _sources_in(path)) or [path] for path in paths)
    return list(dict.fromkeys(source for sources in found for source in sources))


def _sources_in(folder: Path) -> list[Path]:
    """Of JSON files only the game's, since earlier imports and labels may lie beside the sources."""
    files = files_in(folder, ".json", ".xml", *pictures.SUFFIXES)
    return [file for file in files if file.suffix.lower() != ".json" or _is_from_game(file)]


def _is_from_game(path: Path) -> bool:
    try:
        return is_level_file(read_level_text(path))
    except (InputError, OSError):
        return True  # to be refused in its turn


def names_for(sources: Sequence[Path]) -> list[str]:
    """Their stems. If two have the same, all get the folders that tell them apart, and then their suffix."""
    stems = [source.stem for source in sources]
    folders = [source.absolute().parent.parts for source in sources]
    shared = len(list(itertools.takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    placed = [
        "-".join((*(folder[max(1, shared) :] or folder[-1:]), stem))
        for folder, stem in zip(folders, stems, strict=True)
    ]
    typed = [f"{name}-{source.suffix[1:]}" for name, source in zip(placed, sources, strict=True)]
    return max(stems, placed, typed, key=lambda names: len({name.casefold() for name in names}))


def import_level(source: Path) -> Level:
    if source.is_dir():
        raise InputError(f"{source}: no screenshot, .xml file or level of the game in this folder")
    if source.suffix.lower() == ".json":
        return load_level(source)
    is_picture = source.suffix.lower() in pictures.SUFFIXES
    content = pictures.load_picture(source) if is_picture else read_level_text(source)
    name = name_of(source)
    try:
        scene = read_science_birds(content) if isinstance(content, str) else _seen(content)
        at_rest = settled(level_of(name, scene).scene)
        if len(at_rest.pigs) < len(scene.pigs):
            raise InputError("a pig leaves the world before any shot")
        level = level_of(name, at_rest)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if fallen := _fallen(scene, level.scene):
        structlog.get_logger().warning(
            "bodies fell before it came to rest", source=str(source), bodies=fallen
        )
    return level


def _fallen(before: Scene, after: Scene) -> int:
    old, new = (np.array([(body.x, body.y) for body in scene.bodies]) for scene in (before, after))
    distances, _ = KDTree(new).query(old)
    return int(np.count_nonzero(distances > _FALL_METRES))


def _seen(picture: Picture) -> Scene:
    sight = see(picture)
    if sight.scene is None:
        raise InputError(sight.problem or f"no level in play (the page is '{sight.page}')")
    if not sight.scene.pigs or not sight.scene.birds:
        raise InputError(f"no {'birds' if sight.scene.pigs else 'pigs'} in the picture")
    return replace(sight.scene, loaded=True)
