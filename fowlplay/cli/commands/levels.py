"""The commands under `levels`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from arena.level_files import (
    DEFAULT_SET,
    Difficulty,
    add_file,
    add_level,
    find_levels,
    load_level,
    printable,
)
from fowlplay.cli import terminal
from lab.levels.exporting import export_level
from lab.levels.generating import generate_levels
from lab.levels.importing import find_sources, import_level, names_for
from lab.levels.showing import describe_level, draw_sheet, summary, with_remarks
from lab.workers import Mapper
from vision.pictures import save_picture
from world.errors import InputError


def import_levels(paths: list[Path], out: Path, as_json: bool) -> None:
    def write(source: Path, path: Path) -> Sequence[str]:
        level = import_level(source)
        add_level(level, path)
        return level.left_out

    terminal.configure_log(verbose=False)
    sources = find_sources(paths)
    _convert(sources, [out / f"{name}.json" for name in names_for(sources)], write, as_json)


def export(sources: list[str], out: Path, as_json: bool) -> None:
    def write(source: Path, path: Path) -> Sequence[str]:
        level = load_level(source)
        try:
            content, left_out = export_level(level)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        add_file(path, content)
        return [*level.left_out, *left_out]

    files = [file for source in sources for file in find_levels(source)]
    # The game looks its levels up by these names.
    _convert(files, [out / f"Level1-{number}.json" for number in range(1, len(files) + 1)], write, as_json)


def _convert(
    sources: list[Path], paths: list[Path], write: Callable[[Path, Path], Sequence[str]], as_json: bool
) -> None:
    """`write` tells what it left out. A source that is refused does not stop the rest."""
    refused = []
    with terminal.progress_bar() as bar:
        for source, path in zip(bar.track(sources, description="files"), paths, strict=True):
            try:
                left_out = write(source, path)
            except (InputError, OSError) as error:
                refused.append(printable(str(error)))
                if as_json:
                    terminal.show({"source": str(source), "error": str(error)}, "", as_json)
            else:
                facts = {"source": str(source), "level": str(path), "left_out": list(left_out)}
                terminal.show(facts, with_remarks(f"{source} -> {path}", left_out), as_json)
    if refused:
        for earlier in refused[:-1]:
            terminal.note(f"fowlplay: {earlier}")
        raise InputError(refused[-1])


def show(sources: list[str] | None, out: Path | None, as_json: bool) -> None:
    levels = [load_level(file) for source in sources or [DEFAULT_SET] for file in find_levels(source)]
    if out and out.suffix and not out.is_dir():
        out.parent.mkdir(parents=True, exist_ok=True)
        save_picture(out, draw_sheet(levels))
    elif out:
        out.mkdir(parents=True, exist_ok=True)
        for number, level in enumerate(levels, 1):  # named so as to replace no screenshot
            save_picture(out / f"level-{number}.drawn.png", draw_sheet([level]))
    for number, level in enumerate(levels, 1):
        terminal.show({"level": number} | describe_level(level), f"{number:2} {summary(level)}", as_json)


def generate(difficulty: str, count: int, seed: int, out: Path, cores: int | None, as_json: bool) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with terminal.progress_bar() as bar, Mapper(cores) as mapper:
        levels = generate_levels(Difficulty(difficulty), count, seed, mapper)
        for number, level in enumerate(bar.track(levels, count, description="levels"), 1):
            path = out / f"{difficulty}-{seed}-{number:02}.json"
            add_level(level, path)
            terminal.show({"level": str(path)} | describe_level(level), summary(level), as_json)
