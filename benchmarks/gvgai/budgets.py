"""python -m benchmarks.gvgai.budgets LEVELS_FOLDER --steps 200 --steps 3400"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks.gvgai import report
from benchmarks.gvgai.matches import LEVELS, Fixture, play
from lab.workers import Mapper
from world.errors import InputError


def main(
    levels: Annotated[Path, typer.Argument(help="The folder with jaws_lvl0.txt and the like.")],
    steps: Annotated[
        list[int], typer.Option(min=1, help="Forward steps a move. Give it once for each budget.")
    ],
    game: Literal["camelRace", "crossfire", "jaws"] = "jaws",
    matches: Annotated[int, typer.Option(min=LEVELS, help="For each budget.")] = 30,
    cores: Annotated[int | None, typer.Option(min=1, help="All, unless given.")] = None,
    seed: int = 1,
) -> None:
    """How the base agent's wins depend on its budget."""
    print(report.HEADING)
    try:
        with Mapper(cores) as mapper:
            for budget in steps:
                fixtures = [
                    Fixture(levels, game, number % LEVELS, {}, f"{seed} base {game} {number}", budget)
                    for number in range(matches)
                ]
                print(report.line(f"{budget} steps", list(mapper(play, fixtures))), flush=True)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
