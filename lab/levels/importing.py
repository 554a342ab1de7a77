"""Levels from screenshots and from level files: ours, the game's and those of Science Birds."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.chrome.schema import is_level_file
from arena.level_files import MAX_SETTLING_SECONDS, Level, level_of, load_level, name_of, read_level_text
from lab.levels.checking import fallen, misplaced
from lab.levels.science_birds import read_science_birds
from vision import pictures
from vision.sight import see
from world.camera import Picture
from world.errors import InputError
from world.files import files_in
from world.geometry import is_heaped
from world.scene import Scene
from world.settling import settled, stands


def find_sources(paths: Iterable[Path], out: Path) -> list[Path]:
    """Each once. A folder stands for the sources in it; one with none stays, to be refused in its turn."""
    found = ((path.is_dir() and _sources_in(path, out)) or [path] for path in paths)
    return list(dict.fromkeys(source for sources in found for source in sources))


def _sources_in(folder: Path, out: Path) -> list[Path]:
    """Without the earlier imports and the labels that may lie beside the sources."""
    files = files_in(folder, ".json", ".xml", *pictures.SUFFIXES)
    stems, is_out = Counter(file.stem for file in files), folder.resolve() == out.resolve()
    return [
        file
        for file in files
        if file.suffix.lower() != ".json" or _is_level(file, may_be_ours=not is_out and stems[file.stem] == 1)
    ]


def _is_level(path: Path, may_be_ours: bool) -> bool:
    try:
        text = read_level_text(path)
    except (InputError, OSError):
        return True  # to be refused in its turn
    return is_level_file(text) or (may_be_ours and '"scene"' in text and '"bodies"' in text)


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


class Imported(NamedTuple):
    level: Level
    warnings: list[str]


def import_level(source: Path) -> Imported:
    if source.is_dir():
        raise InputError(f"{source}: no screenshot or level file in this folder")
    if source.suffix.lower() == ".json":
        level = load_level(source)
        if is_level_file(read_level_text(source)):
            return Imported(level, [])  # it has dropped into place, as in the game
        with _naming(source):
            return _checked(level)
    is_picture = source.suffix.lower() in pictures.SUFFIXES
    content = pictures.load_picture(source) if is_picture else read_level_text(source)
    with _naming(source):
        scene = read_science_birds(content) if isinstance(content, str) else _seen(content)
        level = _at_rest(level_of(name_of(source), scene))
    return Imported(level, [*fallen(scene, level.scene)])


@contextmanager
def _naming(source: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _checked(level: Level) -> Imported:
    """A level in our format stays as it is, if it stands."""
    scene = level.scene
    if is_heaped(scene):
        raise InputError("its objects lie inside one another")
    warnings = [*misplaced(scene)]
    if not stands(scene):
        try:
            level = _at_rest(level, MAX_SETTLING_SECONDS)
        except InputError as error:
            raise InputError("; ".join((str(error), *warnings))) from None
        warnings += (*fallen(scene, level.scene), "it does not stand, so it is saved as it comes to rest")
    return Imported(level, warnings)


def _at_rest(level: Level, cpu_seconds: float = math.inf) -> Level:
    scene = settled(level.scene, cpu_seconds)
    if len(scene.pigs) < len(level.scene.pigs):
        raise InputError("a pig leaves the world before any shot")
    return level.model_copy(update={"scene": level_of(level.name, scene).scene, "solution": ()})


def _seen(picture: Picture) -> Scene:
    sight = see(picture)
    if sight.scene is None:
        raise InputError(sight.problem or f"no level in play (the page is '{sight.page}')")
    if not sight.scene.pigs or not sight.scene.birds:
        raise InputError(f"no {'birds' if sight.scene.pigs else 'pigs'} in the picture")
    return replace(sight.scene, loaded=True)
