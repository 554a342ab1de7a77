"""Plays a bout of a fowlplay agent."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from client import events
from client.agents.loading import load_agent
from client.defaults import LOOPBACK
from client.events.failures import Failures
from client.events.log import log_event
from client.events.recorder import Recorder
from client.round.journal import Journal
from client.round.round import Round
from lab.compare.bouts import Bout, BoutResult
from lab.compare.referee import Referee
from lab.compare.results import recording_folder
from protocol.clock import SkippingClock
from protocol.messages import DEFAULT_TEAM


def play_agent(
    bout: Bout, earlier: BoutResult, scratch: Path, tell: Callable[[BoutResult], None]
) -> BoutResult:
    """The journal is kept in `scratch`, so that a restart takes up the round as `play` would."""
    clock = SkippingClock()
    referee, failures = Referee(bout, earlier, lambda: clock), Failures()

    def listen(seconds: float, event: events.Event) -> None:
        if isinstance(event, events.Failed):
            referee.mistakes[event.reason] += 1
        tell(played())

    def played() -> BoutResult:
        errors = dict(Counter(earlier.errors) + failures.errors)
        fallback_shots = earlier.fallback_shots + failures.fallback_shots
        return referee.played().model_copy(update={"errors": errors, "fallback_shots": fallback_shots})

    async def play() -> None:
        async with referee.arena.serving(LOOPBACK, 0) as port:
            listeners: list[events.Listener] = [journal, listen, log_event, *filter(None, [recorder])]
            round_ = Round(
                agent, (LOOPBACK, port), DEFAULT_TEAM, clock, listeners, memory=memory, failures=failures
            )
            with contextlib.closing(round_):
                await round_.play()

    agent = load_agent(bout.entrant.name, bout.seed, thinking=bout.thinking, cores=bout.cores)
    journal = Journal(scratch, LOOPBACK, 0, DEFAULT_TEAM)
    # The journal goes by the calendar's clock, which has missed the waits that were skipped.
    memory = journal.memory and replace(journal.memory, start=time.time() - referee.played().game_seconds)
    folder = bout.record and recording_folder(bout.record, bout.entrant.name, f"seed {bout.seed}")
    with Recorder(folder) if folder else contextlib.nullcontext() as recorder:
        asyncio.run(play())
    return played()
