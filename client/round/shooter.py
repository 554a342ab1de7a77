"""One attempt at a level: shot after shot, until it ends or leads nowhere."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from client import events
from client.agent import THINKING_SECONDS, Agent, Attempt, Decision, Outcome, Standing, Turn, Wait, decide
from client.events.failures import FALLBACK
from client.round.deadline_thread import Answer, DeadlineThread
from client.round.drag import drag_for
from client.round.link import Link
from client.round.remedies import NO_PIG
from client.round.rest import Rest, is_same_scene
from client.round.scoreboard import Scoreboard, has_no_new_pig
from client.round.timing import RoundTime
from client.round.watcher import Watcher
from planner.aim.plain import plain_shot
from protocol import messages as m
from protocol.clock import Clock
from vision.sight import Sight
from vision.view import Problem
from world.constants import POINTS_PER_PIG, POINTS_PER_UNUSED_BIRD
from world.flight import Shot
from world.scene import Bird, Scene

_MOST_SHOTS = 15
"""More than any level has birds."""
_MOST_DUDS = 2
"""Shots in a row that fire no bird, before a new load. If that does not help, it rings."""
_MOST_BLIND_SHOTS = 4
"""Shots with no pig in view, over all attempts, until a pig is seen again or a level is won."""
_MOST_SECOND_THOUGHTS = 2
_QUICK_RELOADS = 2
"""Attempts in a row that are left without a shot, before the client waits for the operator between loads."""
_RECENT_SHOTS, _DUDS_FOR_SAFETY = 12, 3
"""With so many duds among the recent shots, safe shots take the place of fast ones."""
_BLIND_ANGLES = [math.radians(angle) for angle in (20, 10, 30, 62, 15, 40, 25)]
REPLAY = "It repeats an attempt that the server has lost."
_BLIND = "The picture could not be read, or the last shot fired no bird."

# In seconds.
_ASIDE = 2.0
_WAIT_FOR_OPERATOR = 20.0
_FLAT_FLIGHT, _STEEP_FLIGHT = 1.5, 4.0


class Shooter:
    def __init__(
        self, agent: Agent, link: Link, clock: Clock, time: RoundTime, emit: events.Emit, safe_shots: bool
    ) -> None:
        self._agent, self._link, self._clock, self._time, self._emit = agent, link, clock, time, emit
        self._safe_shots = safe_shots
        self._watcher = Watcher(link, clock, time, emit, self._tell_cleared)
        self._thread = DeadlineThread("the agent", THINKING_SECONDS, clock, emit)
        self._recent_duds: deque[bool] = deque(maxlen=_RECENT_SHOTS)
        self._shots: tuple[Outcome, ...] = ()
        self._in_the_air: Outcome | None = None
        self._unreadable_levels: set[int] = set()
        self._blind_shots = self._unplayed_attempts = self._duds_in_a_row = 0

    def close(self) -> None:
        self._watcher.close()
        self._thread.close()

    async def aside(self, what: str, job: Callable[[], Answer]) -> Answer | None:
        """Runs an optional method of the agent, briefly near the end: a win may be waiting."""
        return await self._thread.ask(what, job, min(_ASIDE, max(0.1, self._time.left / 4)))

    def pondering(
        self, standings: Sequence[Standing], loading: int | None = None
    ) -> AbstractContextManager[None]:
        def ponder(is_over: Callable[[], bool]) -> None:
            self._agent.ponder(Wait(tuple(standings), loading, is_over, self._clock.now))

        return self._thread.meanwhile("ponder", ponder)

    async def attempt(
        self, level: int, scoreboard: Scoreboard, script: Sequence[Outcome] = ()
    ) -> events.Ended:
        """The shots of `script` come first, for as long as they fit the birds and the pigs."""
        self._shots, self._in_the_air = (), None
        self._watcher.has_shots_to_replay = bool(script)
        rest = await self._watcher.wait_for_opening(level)
        if rest.sight.scene and scoreboard.forget_if_other(level, rest.sight.scene):
            script = ()
        duds = second_thoughts = 0
        while rest.state is m.GameState.PLAYING:
            scene = rest.scene_to_aim_in
            reason = self._reason_to_leave(level, rest, duds)
            if reason or scene is None:
                return await self._leave(level, rest, reason or rest.problem or Problem.NO_SLING)
            # A lost win is worth replaying however late: a safe shot may yet have it recorded.
            if self._time.is_too_late_to_shoot and not script:
                await self._watcher.wait_for_time_up(has_fired=bool(self._shots))
                rest = await self._watcher.look_again(rest, has_fired=bool(self._shots))
                continue
            turn = self._turn(level, rest, scene, scoreboard)
            decision = await self._choose(
                turn, script, scoreboard, is_blind=rest.sight.scene is None or duds > 0
            )
            if decision is None:
                return events.Ended(level, self._ended(rest), events.Ending.GIVEN_UP)
            latest = await self._watcher.look_again(rest, has_fired=bool(self._shots))
            scene = latest.scene_to_aim_in
            if scene is None or not _still_holds(rest, latest, second_thoughts):
                self._emit(events.Saw(latest.picture, latest.sight))
                rest, second_thoughts = latest, second_thoughts + 1
                continue
            self._emit(events.Considered(decision))
            if latest.picture is not rest.picture:  # a recorded drag goes with the last picture before it
                self._emit(events.Saw(latest.picture, latest.sight))
            scoreboard.shots_fired[level] += 1
            self._watcher.has_shots_to_replay = len(script) > len(self._shots) + 1
            self._blind_shots += not latest.shows_pigs
            rest, was_fired = await self._shoot(turn, decision, drag_for(decision.shot, scene), latest)
            duds, second_thoughts, self._unplayed_attempts = 0 if was_fired else duds + 1, 0, 0
        if rest.state is m.GameState.WON:
            self._blind_shots = 0
        return events.Ended(level, self._ended(rest))

    async def _choose(
        self, turn: Turn, script: Sequence[Outcome], scoreboard: Scoreboard, is_blind: bool
    ) -> Decision | None:
        """None if the agent gives up."""
        if is_blind:
            return Decision(_fallback_shot(turn.scene, scoreboard.shots_fired[turn.level]), reason=_BLIND)
        if (known := script[len(self._shots) :]) and self._can_repeat(known[0], turn.scene):
            return Decision(known[0].shot, reason=REPLAY)
        gives_up = partial(self._agent.gives_up, turn)
        if len(self._shots) > 0 and await self.aside("say if it gives up", gives_up):
            return None
        return await self._decide(turn)

    def _can_repeat(self, outcome: Outcome, scene: Scene) -> bool:
        """The game is noisy. Once a replay has gone another way, the agent is asked if there is time."""
        is_on_course = not self._shots or has_no_new_pig(scene, outcome.before)
        return outcome.before.bird is scene.bird and (is_on_course or not self._time.until_last_moment)

    async def _leave(self, level: int, rest: Rest, reason: str) -> events.Ended:
        self._emit(events.Failed(f"leaving the attempt: {reason}"))
        self._unplayed_attempts += not self._shots
        if self._unplayed_attempts > _QUICK_RELOADS:
            await self._watcher.wait_for_operator(_WAIT_FOR_OPERATOR)
        return events.Ended(level, self._ended(rest), events.Ending.BROKEN_OFF)

    async def finish(self) -> Attempt:
        """Waits for the end of a shot that is under way, and fires no other."""
        if self._in_the_air is None:
            return self.abandon()
        rest = await self._watcher.wait_for_rest(self._in_the_air.before.bird or Bird.RED)
        self._shots += (self._in_the_air,)
        return self._ended(rest)

    def abandon(self) -> Attempt:
        """The attempt as far as it got. If its last pig was seen to die, it is worth replaying."""
        last, shots, self._shots, self._in_the_air = self._in_the_air, self._shots, (), None
        shots = (*shots, last) if last else shots
        won = bool(shots) and self._watcher.saw_no_pig_left
        return Attempt(shots, won, _with_bonus(self._watcher.running_score, shots) if won else 0)

    @property
    def saw_last_points(self) -> bool:
        """Whether the cleared level was at rest when its score was last read."""
        return self._watcher.has_final_running_score

    def _tell_cleared(self) -> None:
        if last := self._in_the_air:
            self._emit(events.Cleared(last.level, Attempt((*self._shots, last), won=True, score=0)))

    def _ended(self, rest: Rest) -> Attempt:
        shots, self._shots, self._in_the_air = self._shots, (), None
        if rest.state is not m.GameState.WON:
            return Attempt(shots, won=False, score=0)
        reckoned = _with_bonus(rest.running_score, shots) or rest.sight.score
        return Attempt(shots, won=True, score=rest.final_score or reckoned or 0)

    def _reason_to_leave(self, level: int, rest: Rest, duds: int) -> str | None:
        if rest.problem and level not in self._unreadable_levels:
            # A new load clears most views. If this one comes again, shots in the dark are all that is left.
            self._unreadable_levels.add(level)
            return rest.problem
        if rest.is_ready and self._shots:
            self._unreadable_levels.discard(level)
        if rest.shows_pigs:
            self._blind_shots = 0
        elif self._blind_shots >= _MOST_BLIND_SHOTS or rest.look.problem is Problem.POP_UP:
            return rest.problem or NO_PIG
        if duds >= _MOST_DUDS:
            return "its shots are not fired"
        # A bird or pig that vision missed is worth a shot, for as long as such shots earn something.
        is_fruitless = not rest.is_ready and self._shots and self._shots[-1].points == 0
        if is_fruitless or len(self._shots) >= _MOST_SHOTS:
            return rest.problem or "it does not go on or end"
        return None

    def _guess_scene(self, level: int, scoreboard: Scoreboard) -> Scene | None:
        """For when vision fails: the last scene of this level that it did read."""
        outcomes = [it for attempt in scoreboard.standings[level].attempts for it in attempt.shots[:1]]
        last = (self._shots or outcomes)[-1:]
        return replace(last[0].before, birds=last[0].before.birds[bool(self._shots) :]) if last else None

    def _turn(self, level: int, rest: Rest, bare_sling: Scene, scoreboard: Scoreboard) -> Turn:
        scene = rest.sight.scene or self._guess_scene(level, scoreboard) or bare_sling
        score = rest.sight.score or sum(it.points or 0 for it in self._shots)
        deadline = self._clock.now() + min(THINKING_SECONDS, max(1, self._time.left - 1))
        return Turn(
            scene,
            deadline,
            level,
            self._shots,
            scoreboard.standings[level].attempts,
            self._clock.now,
            score,
            tuple(scoreboard.standings.values()),
            self._time.left,
        )

    async def _decide(self, turn: Turn) -> Decision:
        decision = await self._thread.ask("shoot", partial(decide, self._agent, turn), turn.seconds_left)
        return decision or Decision(plain_shot(turn.scene), reason=FALLBACK)

    def _is_safe(self, shot: Shot) -> bool:
        spare = self._time.until_last_moment - shot.tap
        if spare <= 0:  # no request could follow it in time
            return True
        # A safe shot that outlasts the round would hide its score from us.
        return (self._safe_shots and spare > m.SAFE_WAIT) or sum(self._recent_duds) >= _DUDS_FOR_SAFETY

    async def _shoot(self, turn: Turn, decision: Decision, drag: m.Drag, before: Rest) -> tuple[Rest, bool]:
        """Also tells whether a bird left the sling."""
        safe = self._is_safe(decision.shot)
        self._emit(events.Shot(drag, safe))
        outcome = self._in_the_air = Outcome(
            turn.level, turn.scene, decision, None, is_real=before.sight.is_real
        )
        with self.pondering(turn.standings):
            await self._link.ask(m.Shoot(drag, safe))
            if not safe:
                flight = max(0, _least_flight_seconds(decision.shot) - decision.shot.tap)
                await self._watcher.pause(flight, may_win=True)
            after = await self._watcher.wait_for_rest(turn.bird, before.sight.score)
        points = _points_earned(before, after, unused_birds=len(turn.scene.birds[1:]))
        now = after.sight
        is_dud = not points and _shows_no_launch(before.sight, now, self._watcher.saw_action)
        self._duds_in_a_row = self._duds_in_a_row + 1 if is_dud else 0
        self._recent_duds.append(is_dud and not safe)
        # A dud says nothing about the target.
        outcome = replace(outcome, points=None if is_dud else points, after=now.scene, trail=now.trail)
        self._emit(events.Scored(outcome))
        if is_dud:
            self._in_the_air = None
            reason = "the shot was acknowledged, but no bird left the sling"
            self._emit(events.Failed(reason, is_alarm=self._duds_in_a_row > _MOST_DUDS))
        else:
            self._in_the_air = outcome
            await self.aside("learn", partial(self._agent.learn, outcome))
            self._shots, self._in_the_air = (*self._shots, outcome), None
        return after, not is_dud


def _with_bonus(running_score: int | None, shots: Sequence[Outcome]) -> int:
    """What a win with those shots scores; 0 if that is not known."""
    unused_birds = len(shots[-1].before.birds[1:]) if shots else 0
    return running_score + POINTS_PER_UNUSED_BIRD * unused_birds if running_score else 0


def _still_holds(planned: Rest, latest: Rest, second_thoughts: int) -> bool:
    """Whether a decision is still to be fired. In the end any scene will do: one may never stand still."""
    if latest.problem != planned.problem or latest.shows_pigs != planned.shows_pigs:
        return False
    return second_thoughts >= _MOST_SECOND_THOUGHTS or is_same_scene(planned.sight.scene, latest.sight.scene)


def _shows_no_launch(before: Sight, after: Sight, saw_action: bool) -> bool:
    if not (before.scene and after.scene and before.scene.birds == after.scene.birds):
        return False
    # With no queue in view, the bird on the sling may be the next one, come from beyond the screen's edge.
    return len(after.scene.birds) > 1 or not (saw_action or before.trail != after.trail)


def _fallback_shot(scene: Scene, number: int) -> Shot:
    return plain_shot(scene) if scene.bodies else Shot(_BLIND_ANGLES[number % len(_BLIND_ANGLES)])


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
