"""The names and options of `fowlplay levels`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from fowlplay.cli.options import AsJson, Cores

app = typer.Typer(help="Import, export, generate and show levels.", rich_markup_mode=None)

_Folder = Annotated[Path, Option(file_okay=False, help="The folder for the levels.")]


@app.command("import")
def import_levels(
    paths: Annotated[
        list[Path],
        Argument(help="Screenshots, level files or folders of them."),
    ],
    out: _Folder,
    as_json: AsJson = False,
) -> None:
    """Make levels from screenshots, the game's level files and Science Birds files."""
    from fowlplay.cli.commands import levels

    levels.import_levels(paths, out, as_json)


@app.command()
def export(
    sources: Annotated[list[str], Argument(help="Level files, folders or bundled sets.")],
    out: _Folder,
    as_json: AsJson = False,
) -> None:
    """Write levels in the format of Angry Birds Chrome."""
    from fowlplay.cli.commands import levels

    levels.export(sources, out, as_json)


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
    from fowlplay.cli.commands import levels

    levels.show(sources, out, as_json)


@app.command()
def generate(
    out: _Folder,
    difficulty: Annotated[Literal["easy", "competition"], Option(help="How hard they are.")] = "competition",
    count: Annotated[int, Option(min=1, max=1000, help="How many levels.")] = 8,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same levels.")] = 0,
    cores: Cores = None,
    as_json: AsJson = False,
) -> None:
    """Make new levels, each with a proven solution."""
    from fowlplay.cli.commands import levels

    levels.generate(difficulty, count, seed, out, cores, as_json)
