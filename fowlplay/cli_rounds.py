"""The names and options of the commands that play a round or show one."""

import functools
from typing import Annotated

import typer
from typer import Option

from fowlplay.options import (
    DEFAULT_AGENT,
    DEFAULT_LEVELS,
    LOOPBACK,
    RECORD_MB,
    AgentName,
    Aim,
    AsJson,
    Levels,
    Minutes,
    Record,
    RecordCap,
    SafeShots,
    Seed,
    Verbose,
)
from protocol.messages import DEFAULT_TEAM, PORT

app = typer.Typer()


@app.command()
def play(
    host: Annotated[str, Option(help="The server's address.")] = LOOPBACK,
    port: Annotated[int, Option(min=1, max=65535)] = PORT,
    team: Annotated[int, Option(min=0, max=2**31 - 1, help="The team's number.")] = DEFAULT_TEAM,
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    record: Record = None,
    record_mb: RecordCap = RECORD_MB,
    safe_shots: SafeShots = False,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Play a round on an AIBirds server, or resume one that was cut off."""
    from client import playing
    from fowlplay.commands import rounds
    from learner.experience import Experience

    player = rounds.load_quietly(agent, experience=Experience(), aim=aim)
    start = functools.partial(
        playing.play,
        player,
        host,
        port,
        team,
        record=record,
        record_megabytes=record_mb,
        safe_shots=safe_shots,
    )
    rounds.run(start, as_json, verbose)


@app.command()
def qualify(
    levels: Levels = DEFAULT_LEVELS,
    minutes: Minutes = 30,
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    seed: Seed = None,
    record: Record = None,
    record_mb: RecordCap = RECORD_MB,
    safe_shots: SafeShots = False,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Start the arena and play a round on it."""
    from fowlplay.commands import rounds
    from lab import qualifying

    player = rounds.load_quietly(agent, seed=seed, aim=aim)
    start = functools.partial(
        qualifying.qualify,
        player,
        levels,
        minutes,
        seed,
        record=record,
        record_megabytes=record_mb,
        safe_shots=safe_shots,
    )
    rounds.run(start, as_json, verbose)
