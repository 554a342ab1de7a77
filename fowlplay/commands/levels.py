"""The commands under `levels`."""

from pathlib import Path

from arena.level_files import DEFAULT_SET, Difficulty, add_level, load_levels
from fowlplay import terminal
from lab.levels.generating import generate_levels
from lab.levels.importing import find_sources, import_level, names_for
from lab.levels.showing import describe_level, draw_sheet, summary
from lab.workers import Mapper
from vision.pictures import save_picture
from world.errors import InputError


def import_levels(paths: list[Path], out: Path, as_json: bool) -> None:
    """A source that is refused does not stop the rest."""
    terminal.configure_log(verbose=False)
    sources, refused = find_sources(paths), []
    with terminal.progress_bar() as bar:
        for source, name in zip(bar.track(sources, description="files"), names_for(sources), strict=True):
            path = out / f"{name}.json"
            try:
                add_level(import_level(source), path)
            except (InputError, OSError) as error:
                refused.append(str(error))
                if as_json:
                    terminal.show({"source": str(source), "error": str(error)}, "", as_json)
            else:
                terminal.show({"source": str(source), "level": str(path)}, f"{source} -> {path}", as_json)
    if refused:
        for earlier in refused[:-1]:
            terminal.note(f"fowlplay: {earlier}")
        raise InputError(refused[-1])


def show(sources: list[str] | None, out: Path | None, as_json: bool) -> None:
    levels = [level for source in sources or [DEFAULT_SET] for level in load_levels(source)]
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
