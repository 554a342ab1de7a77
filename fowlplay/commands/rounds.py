"""The commands `play` and `qualify`."""

import asyncio
import contextlib
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from client import playing
from client.agents.loading import load_agent
from client.events import Event, Finished, Listener, log_event
from client.result import Result
from fowlplay import terminal
from lab import qualifying
from learner.experience import Experience


def _run(
    start_round: Callable[[list[Listener]], Coroutine[Any, Any, Result]], as_json: bool, verbose: bool
) -> None:
    """Shows the result so far even if the round is interrupted."""
    terminal.configure_log(verbose)
    results: list[Result] = []

    def keep_result(_seconds: float, event: Event) -> None:
        if isinstance(event, Finished):
            results.append(event.result)

    try:
        # Whatever an agent prints must not get into the result.
        with contextlib.redirect_stdout(sys.stderr), terminal.progress_bar() as bar:
            results.append(asyncio.run(start_round([keep_result, log_event, terminal.RoundProgress(bar)])))
    finally:
        if results:
            terminal.show_result(results[-1], as_json)


def play(
    host: str,
    port: int,
    team: int,
    agent: str,
    aim: str,
    record: Path | None,
    safe_shots: bool,
    as_json: bool,
    verbose: bool,
) -> None:
    def start(listeners: list[Listener]) -> Coroutine[Any, Any, Result]:
        player = load_agent(agent, experience=Experience(), aim=aim)
        return playing.play(
            player, host, port, team, record=record, listeners=listeners, safe_shots=safe_shots
        )

    _run(start, as_json, verbose)


def qualify(
    levels: str,
    minutes: int,
    agent: str,
    aim: str,
    seed: int | None,
    record: Path | None,
    safe_shots: bool,
    as_json: bool,
    verbose: bool,
) -> None:
    def start(listeners: list[Listener]) -> Coroutine[Any, Any, Result]:
        player = load_agent(agent, seed, aim=aim)
        return qualifying.qualify(
            player, levels, minutes, seed, record=record, listeners=listeners, safe_shots=safe_shots
        )

    _run(start, as_json, verbose)
