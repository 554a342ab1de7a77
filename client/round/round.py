"""A whole round: choose a level, attempt it, have the win recorded, and again until time is up."""

import asyncio
import contextlib
import math
from collections.abc import Sequence

from client import events
from client.agent import Agent, Attempt, Standing, most_promising_level
from client.events.failures import Failures
from client.result import Result
from client.round.journal import SavedRound
from client.round.link import Link
from client.round.scoreboard import Scoreboard
from client.round.shooter import Shooter
from client.round.timing import RoundTime
from protocol import messages as m
from protocol.clock import Clock
from protocol.errors import PeerGone, ProtocolError, TimeUp
from world.constants import POINTS_PER_PIG

_LOADS = 3
_NOT_PLAYED = Attempt((), won=False, score=0)
_WATCHDOG = 120.0
"""Seconds of play without a shot that raise an alarm."""
_FAREWELL = 60.0
"""Seconds that an interrupted round may take to have a win recorded."""


class Round:
    def __init__(
        self,
        agent: Agent,
        address: tuple[str, int],
        team: int,
        clock: Clock,
        listeners: Sequence[events.Listener] = (),
        safe_shots: bool = False,
        memory: SavedRound | None = None,
        failures: Failures | None = None,
    ) -> None:
        """`memory` is of a round that was cut off, and may be the one that the server is still in."""
        self._agent, self._clock, self._listeners, self._memory = agent, clock, listeners, memory
        self._failures = failures or Failures()
        self._time = RoundTime(clock)
        self._link = Link(*address, team, clock, self._time, self._emit)
        self._shooter = Shooter(agent, self._link, clock, self._time, self._emit, safe_shots)
        self._match: m.RoundInfo | None = None
        self._scoreboard = Scoreboard(0)
        self._level: int | None = None
        """The one that is being attempted."""
        self._pending: tuple[int, int] | None = None
        """A level whose won page is showing, and its score."""
        self._unread_win: int | None = None
        """A level on which the server seems to have recorded a win whose score we did not see."""
        self._has_left_level_one = False
        """Whether the server's current level is surely a later one. A reset puts it back."""
        self._has_servers_scores = False
        """Whether we have read them since we last joined. Until then, a reset may have wiped them."""
        self._misfiling: set[int] = set()
        self._last_shot = 0.0

    def close(self) -> None:
        self._link.close()
        self._shooter.close()

    async def play(self) -> Result:
        """Plays until the server says that time is up. Leaving any sooner could wipe our scores."""
        time_is_up = False
        try:
            while True:
                await self._play_while_connected()
        except TimeUp:
            time_is_up = True
            self._note_time_up()
        except asyncio.CancelledError:
            with contextlib.suppress(ProtocolError, TimeoutError):
                try:
                    await self._clock.wait_for(self._have_win_recorded(), _FAREWELL)
                except TimeUp:
                    self._note_time_up()
            raise
        finally:
            if self._has_servers_scores or time_is_up:
                self._emit(events.Finished(self._result(), time_is_up))
            elif total := sum(self._scoreboard.recorded):
                reason = (
                    f"there is no result: the server has not said whether it still has our {total:,} points"
                )
                self._emit(events.Failed(reason))
        return self._result()

    def _note_time_up(self) -> None:
        self._count_last_win(self._shooter.abandon())
        if level := self._unread_win:
            reason = f"time is up; the result may lack a last win on level {level}, or some of its points"
            self._emit(events.Failed(reason))

    def _count_last_win(self, attempt: Attempt) -> None:
        """The server's list may never be read again, so the screen stands in for it."""
        self._count_pending()
        if self._level and attempt.shots and self._link.has_recorded_win:
            self._scoreboard.count(self._level, attempt.score)
            self._unread_win = None if attempt.score and self._shooter.saw_last_points else self._level

    def _result(self) -> Result:
        return self._failures.added_to(self._scoreboard.result(self._time.played))

    async def _play_while_connected(self) -> None:
        match = await self._link.join()
        try:
            await self._begin(match)
            while True:
                await self._play_a_level()
        except PeerGone as error:
            self._link.close()
            attempt = self._shooter.abandon()
            self._count_last_win(attempt)
            self._end_cut_off_attempt(attempt)
            self._pending = None
            self._emit(events.Failed(f"{error}; connecting again"))
            await self._clock.sleep(1)

    async def _begin(self, match: m.RoundInfo) -> None:
        """Waits for Start or Recon, and tells from the scores whether the round is the one that we know."""
        self._has_servers_scores = False
        self._emit(events.Connected(match))
        if match != self._match:
            self._take_up(match)
        known = self._scoreboard.recorded
        scores = await self._link.ask(m.MyScores())
        self._scoreboard.take_scores(scores)
        self._has_servers_scores, self._unread_win = True, None
        has_lost_scores = any(now < then for now, then in zip(scores, known, strict=True))
        if has_lost_scores or (not any(scores) and await self._is_back_at_level_one()):
            self._time.note_server_reset()
            self._has_left_level_one = False
            self._emit(events.Failed("the server was reset; replaying any wins that it has lost"))
        self._scoreboard.replays.clear()
        self._emit(events.Started(self._scoreboard.scores))
        self._scoreboard.take_best_of_all(await self._link.ask(m.BestScores()))

    def _take_up(self, match: m.RoundInfo) -> None:
        memory = self._memory if self._memory and self._memory.match in (match, None) else None
        self._match, self._scoreboard, self._has_left_level_one = match, Scoreboard(match.levels), False
        length = 60 * match.minutes if match.minutes else math.inf
        self._time.reset(length, memory.seconds_played if memory else None)
        if memory:
            self._scoreboard.take_scores(memory.scores or self._scoreboard.scores)
            self._scoreboard.recall(memory.attempts)

    async def _is_back_at_level_one(self) -> bool:
        return self._has_left_level_one and await self._link.ask(m.CurrentLevel()) == 1

    def _emit(self, event: events.Event) -> None:
        if isinstance(event, events.Shot | events.Started):
            self._last_shot = self._clock.now()
        events.broadcast([self._failures, *self._listeners], self._time.played, event)

    async def _read_scores(self) -> None:
        self._scoreboard.take_scores(await self._link.ask(m.MyScores()))
        self._scoreboard.take_best_of_all(await self._link.ask(m.BestScores()))

    async def _play_a_level(self) -> None:
        standings = self._scoreboard.with_pending(*self._pending or (0, 0))
        level, win = self._scoreboard.take_lost_win(standings) or (await self._choose_level(standings), None)
        with self._shooter.pondering(standings, loading=level):
            is_at_level = await self._load(level)
        if not is_at_level and level not in self._misfiling:
            self._misfiling.add(level)  # if it is chosen again, a misfiled win is better than none
            self._scoreboard.add(level, _NOT_PLAYED)
            self._emit(events.Failed(f"leaving level {level}: its score would be misfiled", is_alarm=True))
            return
        self._level = level
        self._scoreboard.attempts_begun[level] += 1
        try:
            ended = await self._shooter.attempt(level, self._scoreboard, win.shots if win else ())
        except (PeerGone, TimeUp):
            raise
        except Exception as error:  # leaving the server would wipe our scores
            self._emit(events.Failed(f"the attempt broke off: {error!r}", error))
            ended = events.Ended(level, await self._shooter.finish(), events.Ending.BROKEN_OFF)
        self._end_attempt(ended)
        if (idle := self._clock.now() - self._last_shot) > _WATCHDOG:
            self._emit(events.Failed(f"no shot for {idle:.0f} s; look at the game's window", is_alarm=True))

    def _end_attempt(self, ended: events.Ended) -> None:
        level, attempt, self._level = ended.level, ended.attempt, None
        self._scoreboard.add(level, attempt)
        if attempt.won:
            self._pending = level, attempt.score or POINTS_PER_PIG
        self._emit(ended)

    def _end_cut_off_attempt(self, attempt: Attempt) -> None:
        """One that was cut off before its first shot says nothing about the level."""
        level, self._level = self._level, None
        if level and (attempt.shots or attempt.won):
            if not attempt.won:
                self._scoreboard.cut_off[level] = attempt
            self._end_attempt(events.Ended(level, attempt, events.Ending.BROKEN_OFF))

    async def _choose_level(self, standings: Sequence[Standing]) -> int:
        seconds_left = max(0, self._time.left)

        def choose() -> int:
            return self._scoreboard.standings[self._agent.next_level(standings, seconds_left)].level

        return await self._shooter.aside("choose a level", choose) or most_promising_level(standings)

    async def _load(self, level: int) -> bool:
        """Tells whether the server is at that level. A load records a win, and is quicker than a restart."""
        for _ in range(_LOADS):
            self._has_left_level_one &= level > 1
            await self._send_load(level)
            self._count_pending()
            await self._read_scores()
            counter, state = await self._link.ask(m.CurrentLevel()), await self._link.ask(m.State())
            self._has_left_level_one = counter == level > 1
            if counter == level and state in (m.GameState.PLAYING, m.GameState.LOADING):
                break
            self._emit(events.Failed(f"we loaded level {level}, but the server has {counter}, {state.name}"))
        self._pending = None
        self._emit(events.Loaded(level, self._scoreboard.scores))
        return counter == level

    async def _send_load(self, level: int) -> None:
        try:
            await self._link.ask(m.LoadLevel(level))
        except PeerGone:
            if self._link.has_stalled:  # it may be locked, so the others should come first
                self._scoreboard.add(level, _NOT_PLAYED)
            raise

    def _count_pending(self) -> None:
        if self._pending and self._link.has_recorded_win:
            self._scoreboard.count(*self._pending)

    async def _have_win_recorded(self) -> None:
        if self._link.is_admitted:
            self._end_cut_off_attempt(await self._shooter.finish())
            if await self._link.ask(m.State()) is m.GameState.WON:
                await self._load(await self._link.ask(m.CurrentLevel()))
            await self._read_scores()
