"""The commands under `levels`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from fowlplay.cli.options import DEFAULT_LEVELS, AsJson, Cores
from world.errors import InputError

app = typer.Typer(help="Import, export, generate and show levels.", rich_markup_mode=None)

_Folder = Annotated[Path, Option(file_okay=False, help="The folder for the levels.")]
_Remarks = dict[str, list[str]]
"""By their key in the JSON."""


@app.command("import")
def import_levels(
    paths: Annotated[list[Path], Argument(help="Screenshots, level files or folders of them.")],
    out: _Folder,
    search: Annotated[bool, Option(help="Try to win each level, and warn if no way is found.")] = True,
    as_json: AsJson = False,
) -> None:
    """Make and check levels, from screenshots and from files: ours, the game's and Science Birds'."""
    from arena.level_files import add_level
    from fowlplay.cli import terminal
    from lab.levels.checking import unwon
    from lab.levels.importing import find_sources, import_level, names_for

    def write(source: Path, path: Path) -> _Remarks:
        level, warnings = import_level(source)
        add_level(level, path)
        return {"left_out": [*level.left_out], "warnings": [*warnings, *(unwon(level) if search else ())]}

    terminal.configure_log(verbose=False)
    sources = find_sources(paths, out)
    _convert(sources, [out / f"{name}.json" for name in names_for(sources)], write, as_json)


@app.command()
def export(
    sources: Annotated[list[str], Argument(help="Level files, folders or bundled sets.")],
    out: _Folder,
    as_json: AsJson = False,
) -> None:
    """Write levels in the format of Angry Birds Chrome."""
    from arena.level_files import add_file, find_levels, load_level
    from lab.levels.exporting import export_level

    def write(source: Path, path: Path) -> _Remarks:
        level = load_level(source)
        try:
            content, left_out = export_level(level)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        add_file(path, content)
        return {"left_out": [*level.left_out, *left_out]}

    files = [file for source in sources for file in find_levels(source)]
    # The game looks its levels up by these names.
    _convert(files, [out / f"Level1-{number}.json" for number in range(1, len(files) + 1)], write, as_json)


@app.command()
def show(
    sources: Annotated[
        list[str] | None, Argument(help="Level files, folders or bundled sets.  [default: the default set]")
    ] = None,
    out: Annotated[
        Path | None, Option(help="A picture file for all the levels, or a folder for a picture of each.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List levels, and draw them."""
    from arena.level_files import find_levels, load_level
    from fowlplay.cli import terminal
    from lab.levels.showing import describe_level, draw_sheet, summary
    from vision.pictures import save_drawing

    levels = [load_level(file) for source in sources or [DEFAULT_LEVELS] for file in find_levels(source)]
    if out and out.suffix and not out.is_dir():
        out.parent.mkdir(parents=True, exist_ok=True)
        save_drawing(out, draw_sheet(levels))
    elif out:
        out.mkdir(parents=True, exist_ok=True)
        for number, level in enumerate(levels, 1):  # named so as to replace no screenshot
            save_drawing(out / f"level-{number}.drawn.png", draw_sheet([level]))
    for number, level in enumerate(levels, 1):
        terminal.show({"level": number} | describe_level(level), f"{number:2} {summary(level)}", as_json)


@app.command()
def generate(
    out: _Folder,
    difficulty: Annotated[
        Literal["easy", "competition", "finals"], Option(help="How hard they are.")
    ] = "competition",
    count: Annotated[int, Option(min=1, max=1000, help="How many levels.")] = 8,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same levels.")] = 0,
    cores: Cores = None,
    as_json: AsJson = False,
) -> None:
    """Make new levels, each with a proven solution."""
    from arena.level_files import Difficulty, add_level
    from fowlplay.cli import terminal
    from lab.levels.generating import generate_levels
    from lab.levels.showing import describe_level, summary
    from lab.workers import Mapper

    out.mkdir(parents=True, exist_ok=True)
    with terminal.progress_bar() as bar, Mapper(cores) as mapper:
        levels = generate_levels(Difficulty(difficulty), count, seed, mapper)
        for number, level in enumerate(bar.track(levels, count, description="levels"), 1):
            path = out / f"{difficulty}-{seed}-{number:02}.json"
            add_level(level, path)
            terminal.show({"level": str(path)} | describe_level(level), summary(level), as_json)


def _convert(
    sources: list[Path], paths: list[Path], write: Callable[[Path, Path], _Remarks], as_json: bool
) -> None:
    """A source that is refused does not stop the rest."""
    from fowlplay.cli import terminal
    from lab.levels.showing import with_remarks
    from world.plain import printable

    refused = []
    with terminal.progress_bar() as bar:
        for source, path in zip(bar.track(sources, description="files"), paths, strict=True):
            try:
                remarks = write(source, path)
            except (InputError, OSError) as error:
                refused.append(printable(str(error)))
                if as_json:
                    terminal.show({"source": str(source), "error": str(error)}, "", as_json)
            else:
                facts = {"source": str(source), "level": str(path), **remarks}
                texts = [text for kind in remarks.values() for text in kind]
                terminal.show(facts, with_remarks(f"{source} -> {path}", texts), as_json)
    terminal.fail_if_any(refused)
