"""The commands `play`, `qualify` and `serve`."""

import asyncio
import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.level_files import load_levels
from arena.server import Arena
from client import playing
from client.agents.loading import load_agent
from client.events import Listener, log_event
from fowlplay import terminal
from lab import qualifying
from learner.experience import Experience


@contextlib.contextmanager
def _watched(verbose: bool) -> Iterator[list[Listener]]:
    terminal.configure_log(verbose)
    # Whatever an agent prints must not get into the result.
    with contextlib.redirect_stdout(sys.stderr), terminal.progress_bar() as bar:
        yield [log_event, terminal.RoundProgress(bar)]


def play(
    host: str,
    port: int,
    team: int,
    agent: str,
    record: Path | None,
    safe_shots: bool,
    as_json: bool,
    verbose: bool,
) -> None:
    with _watched(verbose) as listeners:
        player = load_agent(agent, experience=Experience())
        round_ = playing.play(
            player, host, port, team, record=record, listeners=listeners, safe_shots=safe_shots
        )
        result = asyncio.run(round_)
    terminal.show_result(result, as_json)


def qualify(
    levels: str,
    minutes: int,
    agent: str,
    seed: int | None,
    record: Path | None,
    safe_shots: bool,
    as_json: bool,
    verbose: bool,
) -> None:
    with _watched(verbose) as listeners:
        player = load_agent(agent, seed)
        round_ = qualifying.qualify(
            player, levels, minutes, seed, record=record, listeners=listeners, safe_shots=safe_shots
        )
        result = asyncio.run(round_)
    terminal.show_result(result, as_json)


def serve(host: str, port: int, levels: str, minutes: int, seed: int | None) -> None:
    arena = Arena(load_levels(levels), minutes, seed)

    async def run() -> None:
        async with arena.serving(host, port) as bound_port:
            terminal.note(f"Serving {levels} on {host}:{bound_port}; Ctrl-C stops")
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run())
