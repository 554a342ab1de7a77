"""Runs a round for `play` and `qualify`, with its progress, its result and Ctrl-C."""

import asyncio
import contextlib
import math
import secrets
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from client.agents.loading import load_agent
from client.agents.search.agent import SearchAgent
from client.events import Event, Finished, Listener
from client.events.broker import Broker
from client.events.log import log_event
from client.events.telemetry import Telemetry
from client.result import Result
from fowlplay.cli import terminal
from fowlplay.cli.options import RoundOptions
from learner.store.experience import Experience

StartRound = Callable[..., Coroutine[Any, Any, Result]]
"""Is given the agent, and the keywords that `play` and `qualify` share."""

_SIGNALLED = 128


def run_round(
    start: StartRound,
    options: RoundOptions,
    thinking: float,
    team: int | None = None,
    seed: int | None = None,
    experience: Experience | None = None,
) -> None:
    """A round without a `team` is a local one. Shows the result so far even if it is interrupted."""
    terminal.configure_log(options.verbose)
    telemetry = _telemetry(options, team)
    with contextlib.redirect_stdout(sys.stderr):
        agent = load_agent(options.agent, seed, experience, options.aim, thinking, options.cores)
    if team is None and isinstance(agent, SearchAgent) and agent.thinking_limit == thinking < math.inf:
        terminal.note(f"Thinking {thinking:g} s a shot. As in a competition, and as slowly: --thinking inf")
    shared = {
        "record": options.record,
        "record_megabytes": options.record_mb,
        "safe_shots": options.safe_shots,
    }
    results: list[Result] = []
    signals: list[int] = []

    def keep_result(_seconds: float, event: Event) -> None:
        if isinstance(event, Finished):
            results.append(event.result)

    async def play(listeners: list[Listener]) -> None:
        round_ = asyncio.create_task(start(agent, listeners=listeners, **shared))
        with _stopping_on_signals(round_, signals), contextlib.suppress(asyncio.CancelledError):
            results.append(await round_)

    try:
        # Whatever an agent prints must not get into the result.
        with contextlib.redirect_stdout(sys.stderr), terminal.progress_bar(auto_refresh=False) as bar:
            listeners: list[Listener] = [keep_result, log_event, terminal.RoundProgress(bar)]
            with telemetry or contextlib.nullcontext():
                asyncio.run(play([*listeners, telemetry] if telemetry else listeners))
    finally:
        if results:
            terminal.show_result(results[-1], options.as_json)
    if signals:
        sys.exit(_SIGNALLED + signals[0])


def _telemetry(options: RoundOptions, team: int | None) -> Telemetry | None:
    if not options.mqtt:
        return None
    # A team that resumes its round keeps its topics; local rounds side by side each get their own.
    suffix = secrets.token_hex(2) if team is None else team
    name = options.mqtt_name or f"{options.agent.rpartition(':')[2]}-{suffix}"
    return Telemetry(Broker.at(options.mqtt, options.mqtt_ca), name)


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
