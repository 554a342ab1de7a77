"""The commands `play` and `qualify`."""

import asyncio
import contextlib
import math
import secrets
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any

from client.agent import Agent
from client.agents.loading import load_agent
from client.events import Event, Finished, Listener, log_event
from client.events.broker import Broker
from client.events.telemetry import Telemetry
from client.result import Result
from fowlplay.cli import terminal

StartRound = Callable[..., Coroutine[Any, Any, Result]]
"""Is given `listeners`."""

_SIGNALLED = 128


def load_quietly(name: str, **options: Any) -> Agent:
    with contextlib.redirect_stdout(sys.stderr):
        return load_agent(name, **options)


def note_thinking(seconds: float) -> None:
    if seconds < math.inf:
        terminal.note(f"Thinking {seconds:g} s a shot. As in a competition, and as slowly: --thinking inf")


def telemetry(
    url: str | None, ca_file: Path | None, name: str | None, agent: str, team: int | None = None
) -> Telemetry | None:
    if not url:
        return None
    # A team that resumes its round keeps its topics; local rounds side by side each get their own.
    suffix = secrets.token_hex(2) if team is None else team
    return Telemetry(Broker.at(url, ca_file), name or f"{agent.rpartition(':')[2]}-{suffix}")


def run(start_round: StartRound, as_json: bool, verbose: bool, telemetry: Telemetry | None = None) -> None:
    """Shows the result so far even if the round is interrupted."""
    terminal.configure_log(verbose)
    results: list[Result] = []
    signals: list[int] = []

    def keep_result(_seconds: float, event: Event) -> None:
        if isinstance(event, Finished):
            results.append(event.result)

    async def play(listeners: list[Listener]) -> None:
        round_ = asyncio.create_task(start_round(listeners=listeners))
        with _stopping_on_signals(round_, signals), contextlib.suppress(asyncio.CancelledError):
            results.append(await round_)

    try:
        # Whatever an agent prints must not get into the result.
        with contextlib.redirect_stdout(sys.stderr), terminal.progress_bar() as bar:
            listeners: list[Listener] = [keep_result, log_event, terminal.RoundProgress(bar)]
            with telemetry or contextlib.nullcontext():
                asyncio.run(play([*listeners, telemetry] if telemetry else listeners))
    finally:
        if results:
            terminal.show_result(results[-1], as_json)
    if signals:
        sys.exit(_SIGNALLED + signals[0])


@contextlib.contextmanager
def _stopping_on_signals(round_: asyncio.Task[Result], received: list[int]) -> Iterator[None]:
    """The first signal lets the round have a win recorded, and a second ends it at once."""

    def stop(number: int) -> None:
        received.append(number)
        round_.cancel()
        terminal.note("Stopping, once a win that is under way is recorded. Ctrl-C again stops at once.")

    def handle(number: int, _frame: object) -> None:
        round_.get_loop().call_soon_threadsafe(stop, number)

    # Not the loop's own signal handlers, which Windows lacks.
    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
