"""python -m benchmarks.gvgai LEVELS_FOLDER [--quick]"""

import dataclasses
import json
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.gvgai import report
from benchmarks.gvgai.experiment import FULL, QUICK, Experiment
from benchmarks.gvgai.matches import GAMES, LEVELS, load_game
from lab.workers import Mapper
from world.errors import InputError


def main(
    levels: Annotated[Path, typer.Argument(help="The folder with camelRace_lvl0.txt and the like.")],
    quick: Annotated[bool, typer.Option("--quick", help="One short run.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(help="For the matches and the curves; matches that are there are not played again."),
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="All, unless given.")] = None,
    runs: Annotated[int | None, typer.Option(min=1)] = None,
    training: Annotated[int | None, typer.Option(min=1, help="Matches for each game and run.")] = None,
    test: Annotated[int | None, typer.Option(min=LEVELS, help="The same, and for the base agent.")] = None,
    rehearsal: Annotated[bool, typer.Option(help="Without it, only the thesis's 32 combinations.")] = True,
    seed: int = 1,
) -> None:
    """Plays the base agent, trains the bandits, and tests what they learnt. The last line is JSON."""
    given = {name: it for name, it in {"runs": runs, "training": training, "test": test}.items() if it}
    plan = dataclasses.replace(QUICK if quick else FULL, rehearsal=rehearsal, seed=seed, **given)
    try:
        for game in GAMES:
            for level in range(LEVELS):
                load_game(levels, game, level)
        out = out or Path(tempfile.mkdtemp(prefix="gvgai-"))
        out.mkdir(parents=True, exist_ok=True)
        with Mapper(cores) as mapper:
            results = Experiment(plan, levels, out, mapper).run(lambda it: print(it, file=sys.stderr))
        report.draw_curves(results, curves := out / "learning-curves.png")
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(
        *report.lines(results), f"Learning curves: {curves}", json.dumps(report.win_rates(results)), sep="\n"
    )


if __name__ == "__main__":
    typer.run(main)
