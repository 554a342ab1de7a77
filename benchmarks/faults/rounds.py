"""One round with faults, and what became of its wins."""

import contextlib
import time
from collections import Counter
from dataclasses import dataclass

from arena.faults import Fault
from arena.round_state import Rules, Team
from arena.server import Arena
from benchmarks.faults.proxy import Proxy, company
from client import events
from client.result import Result
from client.round.play import play
from protocol.clock import Clock, SkippingClock

LOST = "lost wins"
TOO_LATE = "wins that a fault took too late for a replay"
MISSED = "wins whose replay missed, too late for another"

_TEAM = 1

# In seconds.
_TO_FIRST_SHOT, _TO_NEXT_SHOT, _TO_NEXT_LEVEL = 10, 8, 10
"""What a replay takes: joining and loading, each further shot, and the won page."""
_LAST_REQUEST = 1
"""A server that comes back later than this before time-up can record nothing."""


class _ProcessorTime(Clock):
    def now(self):
        return time.process_time()


class _RoundClock(SkippingClock, _ProcessorTime):
    """Other programs on the machine cost the round nothing."""


@dataclass
class Report:
    result: Result
    teams: list[Team]
    """Ours on the server: one, and another after each reset."""
    happened: Counter
    timeline: list
    """The events, each with its time on the clock."""
    absences: list
    """From when to when the server was away or silent."""
    blocked_views: list
    """From when to when only the operator could have mended the view."""
    last_hidden: float
    """When a fault last kept the game out of sight."""
    forfeits: list
    """Wins that the client itself threw away, by a load before the won page."""

    @property
    def scores(self):
        return self.teams[-1].scores

    @property
    def claimed(self):
        return [level.best for level in self.result.levels]

    @property
    def heard(self):
        return [event for _, event in self.timeline]

    @property
    def time_up(self):
        return self.teams[-1].started + self.teams[-1].seconds_allowed

    def of(self, kind):
        return [event for event in self.heard if isinstance(event, kind)]

    def missing_wins(self):
        """The levels whose win the server lacks in the end, each with the reason.

        It goes by what happened in the arena, whether the client saw that or not. A replay is charged the
        time that it should take, so that a slow client is not excused for the time that it has used up.
        """
        last = self.teams[-1]
        wins = sorted(win for team in self.teams for win in (*team.wins, *team.unrecorded_wins))
        # A replay need not score the same, so after a drop any win of the level will do.
        losses = {it.level: it for it in wins if it.time < self.time_up and not self.scores[it.level - 1]}
        since = max([last.started, *(win.time for win in losses.values())])
        needed, missed = -_TO_NEXT_LEVEL, 0
        for win in losses.values():
            attempts = self._attempts_at(win.level)
            shots = len([it for it in attempts if it[0] < win.time][-1])
            replay = _TO_FIRST_SHOT + _TO_NEXT_SHOT * (shots - 1)
            needed += replay + _TO_NEXT_LEVEL
            missed += (replay + _TO_NEXT_SHOT) * sum(it[0] > since and len(it) >= shots for it in attempts)
        spare = self._playable_after(since) - needed
        missing = dict.fromkeys(losses, LOST if spare > missed else MISSED if missed else TOO_LATE)
        was_there_at_the_end = not any(a < self.time_up - _LAST_REQUEST < b for a, b in self.absences)
        for win in last.unrecorded_wins:
            is_better = win.time >= self.time_up and win.score > self.scores[win.level - 1]
            if is_better and missing.get(win.level) != LOST:
                missing[win.level] = LOST if was_there_at_the_end else TOO_LATE
        return missing

    def _attempts_at(self, level):
        """The times of each one's shots."""
        attempts = []
        for moment, event in self.timeline:
            if isinstance(event, events.Loaded):
                attempts.append((event.level, []))
            elif isinstance(event, events.Shot):
                attempts[-1][1].append(moment)
        return [shots for number, shots in attempts if number == level and shots]

    def _playable_after(self, start):
        seconds = (start + it for it in range(int(self.time_up - start)))
        return sum(not any(a <= it < b for a, b in self.absences + self.blocked_views) for it in seconds)


async def faulty_round(
    agent, levels, minutes, schedule, seed, alone=False, variation=1.0, window_faults=(), longest_stall=60
):
    """`schedule` is the proxy's, and `window_faults` are the arena's. The clock runs on through them all."""
    clock, timeline, notes, teams = _RoundClock(), [], [], []

    def note(it):
        notes.append(it.text)
        if (team := arena.teams.get(_TEAM)) and not any(team is known for known in teams):
            teams.append(team)

    def hear(_, event):
        if not isinstance(event, events.Saw):
            timeline.append((clock.now(), event))

    options = {"variation": variation, "faults": window_faults, "new_clock": lambda: clock, "on_note": note}
    arena = Arena(levels, Rules(minutes), seed, **options)
    async with arena.serving(port=0) as port, contextlib.nullcontext() if alone else company(port):
        proxy = Proxy(port, clock, schedule, seed, longest_stall)
        async with proxy.serving() as near:
            result = await play(agent, port=near, team=_TEAM, listeners=[hear], clock=clock)
    start, stuck = teams[-1].started, (Fault.STUCK_POP_UP, Fault.STUCK_ZOOM)
    blocked = [(start + it.start, start + it.end) for it in window_faults if it.fault in stuck]
    forfeits = [text for text in notes if "before the won page" in text]
    end = start + teams[-1].seconds_allowed
    hiding = [it for it in window_faults if it.fault is not Fault.ZOOMED_IN and start + it.start < end]
    last_hidden = max([proxy.last_hidden, *(start + it.end for it in hiding)])
    return Report(result, teams, proxy.happened, timeline, proxy.absences, blocked, last_hidden, forfeits)
