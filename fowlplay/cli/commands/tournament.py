"""The command `tournament`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Option

from fowlplay.cli.options import AsJson, ClusterAddress, Cores, Levels, Minutes, Thinking, Variation, World
from lab.defaults import PATIENCE


def tournament(
    agents: Annotated[list[str] | None, Option("--agent", help="One of our agents; repeat it.")] = None,
    rivals: Annotated[
        list[str] | None,
        Option(
            "--rival", metavar="NAME=COMMAND", help="A client for 127.0.0.1:2004, or for {port}; repeat it."
        ),
    ] = None,
    levels: Levels = "competition",
    minutes: Minutes = 30,
    rounds: Annotated[int, Option(min=1, max=1000, help="For each entrant, at each stage.")] = 1,
    seed: Annotated[int, Option(min=0, max=2**30, help="Of the first round.")] = 1,
    bracket: Annotated[
        bool, Option("--bracket", help="Go on from the league to groups and a final.")
    ] = False,
    variation: Variation = 1.0,
    world: World = "own",
    patience: Annotated[
        int, Option(min=1, max=86_400, help="Seconds of silence that count as a hang.")
    ] = PATIENCE,
    out: Annotated[
        Path | None, Option(help="Keep results here, and reuse those kept.  [default: in the data folder]")
    ] = None,
    record: Annotated[
        Path | None, Option(help="Keep a recording of each round of our agents here, for report and replay.")
    ] = None,
    realtime: Annotated[
        bool, Option("--realtime", help="Skip none of a rival's waits, so that its own clock is right.")
    ] = False,
    thinking: Thinking = math.inf,
    cores: Cores = None,
    cores_each: Annotated[
        int | None, Option(min=1, help="For each bout.  [default: 1, or all if bouts must take turns]")
    ] = None,
    cluster: ClusterAddress = None,
    as_json: AsJson = False,
) -> None:
    """Compare our agents and other clients on the same levels."""
    from arena.level_files import load_levels
    from fowlplay.cli.run_tournament import run_tournament
    from lab.compare.formats import Plan
    from world.tuning import shipped_physics

    plan = Plan(
        load_levels(levels),
        minutes,
        rounds,
        seed,
        variation,
        patience,
        thinking=thinking,
        record=record,
        realtime=realtime,
        around=shipped_physics(world),
    )
    run_tournament(plan, agents or [], rivals or [], bracket, out, as_json, cores, cores_each, cluster)
