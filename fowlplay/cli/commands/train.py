"""The command `train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fowlplay.cli.options import AsJson, ClusterAddress, Cores, Seed
from lab.defaults import LOCAL_SHOTS
from world.errors import InputError


def train(
    sources: Annotated[
        list[Path] | None,
        Option("--from", help="A recording, a CSV table of shots, or a folder of screenshots."),
    ] = None,
    more_sources: Annotated[list[Path] | None, Argument(metavar="[MORE]...", help="Further ones.")] = None,
    local_shots: Annotated[
        int | None, Option(min=0, help=f"Shots of local play.  [default: {LOCAL_SHOTS}, or 0 with --from]")
    ] = None,
    matches: Annotated[
        int, Option(min=0, max=100_000, help="Attempts from which search learns its modules; 1 CPU s each.")
    ] = 0,
    generations: Annotated[
        int | None, Option(min=0, help="Of the fit of collisions.  [default: 8, if there are enough shots]")
    ] = None,
    blank: Annotated[bool, Option("--blank", help="Start from nothing; needs a new --out.")] = False,
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(help="A folder for the weights and physics.  [default: the data folder]")
    ] = None,
    cores: Cores = None,
    cluster: ClusterAddress = None,
    as_json: AsJson = False,
) -> None:
    """Fit the physics and the weights to recorded shots and local play."""
    from dataclasses import asdict

    from fowlplay.cli import terminal
    from lab.train.folders import train_folder
    from lab.train.modules import train_modules
    from learner.store.experience import PRACTICE, Experience

    sources = [*(sources or []), *(more_sources or [])]
    if blank and out is None:
        raise InputError("--blank needs --out, so that the team's trained weights are not lost")
    if local_shots is None:
        local_shots = 0 if sources or matches else LOCAL_SHOTS
    target = Experience(out)
    with terminal.mapper(cores, cluster) as mapper:
        done = train_folder(out, sources, local_shots, mapper, blank, generations, seed)
        if matches:
            train_modules(target if target.matches() else Experience(), target, matches, seed, mapper)
    if done.unread:
        count, first = len(done.unread), done.unread[0]
        terminal.note(
            f"fowlplay: shots left out until their pictures can be read: {count}. The first is {first}"
        )
    new = done.new_shots - done.practice_shots
    refitted = f"{done.refitted_constants} constants refitted"
    lines = [f"{target.folder}: {new:,} new shots, {done.shots:,} in all; {refitted}"]
    if done.learnt_shots < new:
        left_out = new - done.learnt_shots
        lines.append(
            f"The weights did not take in {left_out:,} of them: real shots were predicted no better."
        )
    if done.practice_shots:
        lines.append(
            f"{target.folder / PRACTICE}: {done.practice_shots:,} new shots of the arena, kept apart"
        )
    facts = {"folder": str(target.folder), **asdict(done), "matches": matches}
    terminal.show(facts, "\n".join(lines), as_json)
