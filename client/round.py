"""A whole round: choose a level, attempt it, have the win recorded, and again until time is up."""

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from client import events
from client.agent import Agent, Attempt, Decision, Outcome, Standing, Turn, decide, most_promising_level
from client.aiming import drag_for
from client.result import LevelResult, Result
from client.thinker import Answer, Thinker
from client.watching import Rest, Watcher
from planner.plain import plain_shot
from protocol import messages as m
from protocol.clock import Clock
from protocol.connection import Connection
from protocol.errors import TimeUp
from world.constants import POINTS_PER_PIG, POINTS_PER_UNUSED_BIRD
from world.flight import Shot
from world.scene import Scene

THINKING_SECONDS = 10.0

_MOST_SHOTS = 15
"""More than any level has birds: past it, the shots are not being fired."""

# In seconds.
_ASIDE = 2.0
_START_UNCERTAINTY = 2.0
"""The server's clock has run for up to this long when its first reply comes."""
_FLAT_FLIGHT, _STEEP_FLIGHT = 1.5, 4.0
_SAFE_WAIT = 15.0


class Round:
    def __init__(
        self,
        connection: Connection,
        agent: Agent,
        clock: Clock,
        listeners: Sequence[events.Listener] = (),
        safe_shots: bool = False,
    ) -> None:
        self._connection, self._agent, self._clock = connection, agent, clock
        self._listeners, self._safe_shots = listeners, safe_shots
        self._watcher = Watcher(connection, clock, self._emit)
        self._thinker = Thinker(clock, self._emit)
        self._standings: dict[int, Standing] = {}
        self._attempts_begun: Counter[int] = Counter()
        self._shots_fired: Counter[int] = Counter()
        self._start: float | None = None
        self._length = math.inf
        connection.on_stall = self._report_stall

    async def play(self, team: int = m.DEFAULT_TEAM) -> Result:
        """Plays until the server says that time is up. Leaving any sooner could wipe our scores."""
        try:
            with contextlib.suppress(TimeUp):
                await self._join(team)
                await self._play_levels()
        finally:
            self._thinker.close()
            if self._start is not None:
                self._emit(events.Finished(self._result()))
        return self._result()

    async def _play_levels(self) -> None:
        last: tuple[int, Attempt] | None = None
        while True:
            level = await self._choose_level()
            await self._load(level, last)
            last = level, await self._attempt(level)
            standing = self._standings[level]
            self._standings[level] = replace(standing, attempts=(*standing.attempts, last[1]))
            self._emit(events.Ended(*last))

    def _result(self) -> Result:
        levels = tuple(
            LevelResult(level, standing.best, self._attempts_begun[level], self._shots_fired[level])
            for level, standing in self._standings.items()
        )
        return Result(levels, self._seconds_played)

    @property
    def _seconds_played(self) -> float:
        return 0 if self._start is None else self._clock.now() - self._start

    @property
    def _seconds_left(self) -> float:
        """No message gives it."""
        return self._length - _START_UNCERTAINTY - self._seconds_played

    async def _aside(self, what: str, job: Callable[[], Answer]) -> Answer | None:
        """Runs an optional method of the agent, briefly near the end: a win may be waiting."""
        return await self._thinker.ask(what, job, min(_ASIDE, max(0.1, self._seconds_left / 4)))

    def _emit(self, event: events.Event) -> None:
        events.broadcast(self._listeners, self._seconds_played, event)

    def _report_stall(self, request: m.Request[Any], seconds: float) -> None:
        cause = "; Start may not have been pressed yet" if self._start is None else ""
        self._emit(events.Failed(f"still waiting, after {seconds:.0f} s, for the reply to {request}{cause}"))

    async def _join(self, team: int) -> None:
        match = await self._connection.ask(m.Configure(team))
        self._standings = {level: Standing(level) for level in range(1, match.levels + 1)}
        self._length = 60 * match.minutes if match.minutes else math.inf
        self._emit(events.Connected(match))
        await self._read_scores()  # answered only after Start
        self._start = self._clock.now()

    async def _read_scores(self) -> None:
        for level, best in enumerate(await self._connection.ask(m.MyScores()), 1):
            self._standings[level] = replace(self._standings[level], best=best)
        for level, best in enumerate(await self._connection.ask(m.BestScores()), 1):
            self._standings[level] = replace(self._standings[level], best_of_all=best)

    async def _choose_level(self) -> int:
        standings, seconds_left = tuple(self._standings.values()), self._seconds_left

        def choose() -> int:
            return self._standings[self._agent.next_level(standings, seconds_left)].level

        return await self._aside("choose a level", choose) or most_promising_level(standings)

    async def _load(self, level: int, last: tuple[int, Attempt] | None) -> None:
        """A load is what records a win. It is also quicker than a restart."""
        await self._connection.ask(m.LoadLevel(level))
        if last:  # our own reading of the score stands in, should time be up before the list is read
            standing = self._standings[last[0]]
            self._standings[last[0]] = replace(standing, best=max(standing.best, last[1].score))
        await self._read_scores()
        current = await self._connection.ask(m.CurrentLevel())
        if current != level:
            self._emit(events.Failed(f"we loaded level {level}, but the server counts it as {current}"))
        self._emit(events.Loaded(level, tuple(standing.best for standing in self._standings.values())))

    async def _attempt(self, level: int) -> Attempt:
        self._attempts_begun[level] += 1
        shots: tuple[Outcome, ...] = ()
        rest = await self._watcher.wait_for_rest()
        while scene := self._scene_to_shoot_in(rest, shots):
            deadline = self._clock.now() + min(THINKING_SECONDS, max(1, self._seconds_left - 1))
            turn = Turn(scene, deadline, level, shots, self._standings[level].attempts, self._clock.now)
            if shots and await self._gives_up(turn):
                break
            outcome, rest = await self._take_turn(turn, rest)
            shots += (outcome,)
        won = rest.state is m.GameState.WON
        # The won page's number climbs for a while, so it may show less than the running score did.
        return Attempt(shots, won, max(rest.sight.score or 0, rest.running_score or 0) if won else 0)

    def _scene_to_shoot_in(self, rest: Rest, shots: tuple[Outcome, ...]) -> Scene | None:
        if rest.state is not m.GameState.PLAYING:
            return None
        # A bird or pig that vision missed is worth a shot, for as long as such shots earn something.
        is_stuck = len(shots) >= _MOST_SHOTS or (not rest.is_ready and shots and not shots[-1].points)
        if is_stuck or rest.sight.scene is None:
            self._emit(
                events.Failed(f"leaving the attempt: {rest.sight.problem or 'it does not go on or end'}")
            )
            return None
        return rest.sight.scene

    async def _gives_up(self, turn: Turn) -> bool:
        return bool(await self._aside("say if it gives up", lambda: self._agent.gives_up(turn)))

    async def _take_turn(self, turn: Turn, before: Rest) -> tuple[Outcome, Rest]:
        plain = Decision(plain_shot(turn.scene))
        decision = (
            await self._thinker.ask("shoot", lambda: decide(self._agent, turn), turn.seconds_left) or plain
        )
        self._emit(events.Considered(decision))
        drag = drag_for(decision.shot, turn.scene)
        # The server finishes a safe shot, and records its win, even past time-up.
        safe = self._safe_shots or self._seconds_left < _SAFE_WAIT + decision.shot.tap
        self._emit(events.Shot(drag, safe))
        await self._connection.ask(m.Shoot(drag, safe))
        self._shots_fired[turn.level] += 1
        if not safe:
            await self._clock.sleep(max(0, _least_flight_seconds(decision.shot) - decision.shot.tap))
        after = await self._watcher.wait_for_rest(turn.bird)
        points = _points_earned(before, after, unused_birds=len(turn.scene.birds[1:]))
        if not points and after.sight.scene and after.sight.scene.birds == turn.scene.birds:
            self._emit(events.Failed("the shot was acknowledged, but no bird left the sling"))
            points = None  # it says nothing about the target
        outcome = Outcome(turn.level, turn.scene, decision, points, after.sight.scene, after.sight.trail)
        self._emit(events.Scored(outcome))
        await self._aside("learn", lambda: self._agent.learn(outcome))
        return outcome, after


def _least_flight_seconds(shot: Shot) -> float:
    """There is nothing to see before then, and a steep shot may be above the screen, where it seems still."""
    return max(_FLAT_FLIGHT, _STEEP_FLIGHT * math.sin(shot.angle))


def _points_earned(before: Rest, after: Rest, unused_birds: int) -> int | None:
    score, least = after.running_score, 0
    if after.state is m.GameState.WON:
        least = POINTS_PER_PIG
        if score is None and after.sight.score:  # a safe shot goes straight to the won page
            score = after.sight.score - POINTS_PER_UNUSED_BIRD * unused_birds
    if score is None or before.sight.score is None or score - before.sight.score < least:
        return None
    return score - before.sight.score
