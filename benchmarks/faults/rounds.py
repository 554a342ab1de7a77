"""One round with faults, and what became of its wins."""

import contextlib
from collections import Counter
from dataclasses import dataclass

from arena.round_state import Rules
from arena.server import Arena
from benchmarks.faults.proxy import Proxy, company
from client import events
from client.round.play import play
from protocol.clock import SkippingClock

_TEAM = 1


@dataclass
class Report:
    scores: list
    """The server's."""
    claimed: list
    """The client's."""
    happened: Counter
    heard: list
    forfeits: list
    """Wins that the client itself threw away, by a load before the won page."""

    def of(self, kind):
        return [event for event in self.heard if isinstance(event, kind)]

    @property
    def unrestored(self):
        """Levels that were seen to be won, and that the server lacks in the end."""
        return {it.level for it in self.of(events.Ended) if it.attempt.won and not self.scores[it.level - 1]}


async def faulty_round(agent, levels, minutes, schedule, seed, alone=False, variation=1.0):
    """The time that the server is away is given back, unless the round begins anew anyway."""
    clock, heard, notes, teams = SkippingClock(), [], [], []

    def note(it):
        notes.append(it.text)
        if _TEAM in arena.teams:
            teams.append(arena.teams[_TEAM])

    def give_back(seconds):
        if teams and teams[-1].seconds_left > 0:
            teams[-1].seconds_allowed += seconds

    arena = Arena(levels, Rules(minutes), seed, variation=variation, new_clock=lambda: clock, on_note=note)
    async with arena.serving(port=0) as port, contextlib.nullcontext() if alone else company(port):
        proxy = Proxy(port, clock, schedule, seed, give_back)
        async with proxy.serving() as near:
            listeners = [lambda _, event: isinstance(event, events.Saw) or heard.append(event)]
            result = await play(agent, port=near, team=_TEAM, listeners=listeners, resume=False, clock=clock)
    forfeits = [text for text in notes if "before the won page" in text]
    return Report(teams[-1].scores, [level.best for level in result.levels], proxy.happened, heard, forfeits)
