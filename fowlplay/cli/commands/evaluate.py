"""The command `evaluate`."""

import inspect
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from fowlplay.cli.options import Aim, AsJson, ClusterAddress, Cores, Levels, Variation, World
from lab.defaults import ROLLOUTS_A_SHOT
from world.plain import printable


def evaluate(
    agents: Annotated[
        list[str], Option("--agent", help="search, ber, naive, FILE.py:Class or module:Class; repeat it.")
    ],
    levels: Levels = "competition",
    only: Annotated[
        list[str] | None, Option(metavar="NAME", help="Play only the level of this name; repeat it.")
    ] = None,
    seeds: Annotated[int, Option(min=1, max=10**6, help="Games on each level, each with new luck.")] = 1,
    seed: Annotated[int, Option(min=0, max=2**30, help="The first of those seeds.")] = 1,
    attempts: Annotated[int, Option(min=1, max=1000, help="In a game, which counts its best.")] = 1,
    rollouts: Annotated[
        int, Option(min=1, max=10**6, help="The most that search simulates for each shot.")
    ] = ROLLOUTS_A_SHOT,
    aim: Aim = "official",
    variation: Variation = 1.0,
    world: World = "own",
    out: Annotated[
        Path | None, Option(help="Keep the games and shots here, as CSV.  [default: in the data folder]")
    ] = None,
    record: Annotated[
        Path | None, Option(help="Keep a recording of each game here, for report and replay.")
    ] = None,
    cores: Cores = None,
    cluster: ClusterAddress = None,
    as_json: AsJson = False,
) -> None:
    """Compare agents on the same levels with the same luck, quickly and repeatably."""
    from fowlplay.cli import terminal
    from lab.compare.evaluate import fixtures_for, named_levels, play_fixtures
    from lab.compare.games import Conditions
    from lab.compare.kept_games import GAMES, SHOTS, Fingerprints
    from lab.compare.results import folder_for
    from world.files import data_folder
    from world.tuning import shipped_physics

    conditions = Conditions(attempts, rollouts, variation, aim, shipped_physics(world))
    fixtures = fixtures_for(agents, named_levels(levels, only or ()), range(seed, seed + seeds), conditions)
    folder = out or folder_for(map(Fingerprints(), fixtures), data_folder() / "evaluations")
    with terminal.mapper(cores, cluster) as mapper:
        evaluation = play_fixtures(fixtures, mapper, folder, record, terminal.note)
    lines = [str(evaluation), f"{GAMES} and {SHOTS} are in {folder}"]
    shown = min(evaluation.games, key=lambda it: it.score)
    if shown.recording:
        lines.append(
            f"{GAMES} names each game's recording, for `fowlplay report {shlex.quote(shown.recording)}`"
        )
    elif not shown.score:
        # Without --out, whose tables it would replace.
        source = next(it.source for it in fixtures if it.agent == shown.agent)
        again: dict[str, object] = {
            "agent": source,
            "levels": levels,
            "only": shown.level,
            "seed": shown.seed,
        }
        given = {
            "attempts": attempts,
            "rollouts": rollouts,
            "aim": aim,
            "variation": variation,
            "world": world,
        }
        defaults = inspect.signature(evaluate).parameters
        again |= {name: value for name, value in given.items() if value != defaults[name].default}
        options = " ".join(f"--{name} {shlex.quote(str(value))}" for name, value in again.items())
        lines.append(printable(f"To see a lost game: fowlplay evaluate {options} --record lost"))
    terminal.show(evaluation.as_json() | {"folder": str(folder)}, "\n".join(lines), as_json)
