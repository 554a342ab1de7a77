"""Events put together as attempts and shots: all that the page is given, afterwards or live."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from client.events import Ending
from lab.report import facts
from lab.report.flights import drawn_decision
from world.scene import Page

Part = dict[str, Any]
Keep = Callable[[Part], str]
"""Stores something bulky, which the page loads only to show it, and gives its key."""

_MOST_NOTES = 5
_MOST_STEPS_IN_AN_ATTEMPT = 30


@dataclass(slots=True)
class Step:
    """One shot. `before`, `decision`, `after` and `trail` are keys of parts."""

    id: int
    seconds: float
    before: str | None
    decision: str
    notes: list[str]
    """What went wrong around it."""
    after: str | None = None
    trail: str | None = None
    points: int | None = None


@dataclass(slots=True)
class Attempt:
    number: int
    """Counted over the whole round."""
    level: int | None
    seconds: float
    steps: list[Step] = field(default_factory=list)
    ending: Ending | None = None
    is_cleared: bool = False
    """Its last pig was seen to die."""
    score: int = 0
    best_before: int | None = None
    """Our score to beat."""


class Story:
    def __init__(self, name: str, keep: Keep, most: int | None = None) -> None:
        """Remembers at `most` so many attempts, shots, totals and failures."""
        self.name, self._keep, self._most = name, keep, most
        self.attempts: deque[Attempt] = deque(maxlen=most)
        self.scores: list[int] = []
        self.level: int | None = None
        self._totals: deque[tuple[float, int]] = deque(maxlen=most)
        self._failures: deque[tuple[float, str]] = deque(maxlen=most)
        self._minutes: int | None = None
        self.seconds = self._before_reset = 0.0
        self._is_finished = False
        self._steps = 0
        self._attempt: Attempt | None = None
        self._in_the_air: Step | None = None
        self._notes: list[str] = []
        self._seen: str | None = None
        self._scene: facts.Scene | None = None
        self._is_playing = False
        """In the last picture."""

    def take(self, event: facts.Event) -> None:
        if type(event) is facts.Started:  # after a reset, the seconds count from 0 again
            self._before_reset = max(self._before_reset, self.seconds - event.seconds)
        self.seconds = round(max(self.seconds, self._before_reset + event.seconds), 2)
        match event:
            case facts.Connected():
                self._minutes = event.minutes
            case facts.Started():
                self.level = event.level if isinstance(event, facts.Loaded) else None
                self._attempt, self._notes = None, []
                self._lose_thread()
                self._take_scores(event.scores)
            case facts.Saw():
                self._seen = self._keep(event.model_dump(exclude_none=True))
                self._scene = event.scene or self._scene
                self._is_playing = event.page == Page.PLAYING
            case facts.Considered():
                self._begin_step(event)
            case facts.Scored() if step := self._in_the_air:
                step.after, step.trail = self._seen, self._keep({"dots": event.trail})
                step.points, self._in_the_air = event.points, None
            case facts.Cleared() if self._attempt:
                self._attempt.is_cleared = True
            case facts.Ended():
                self._end_attempt(event)
            case facts.Finished():
                self._is_finished = True
                self._take_scores([level.best for level in event.levels])
            case facts.Failed():
                self._failures.append((self.seconds, event.reason))
                notes = self._in_the_air.notes if self._in_the_air else self._notes
                notes[_MOST_NOTES - 1 :] = [event.reason]

    def _lose_thread(self) -> None:
        """What comes next does not follow from the last picture or shot."""
        self._seen = self._scene = self._in_the_air = None

    def leave_attempt(self) -> None:
        self._attempt = self.level = None
        self._lose_thread()

    def _take_scores(self, scores: list[int]) -> None:
        self.scores = scores
        if not self._totals or self._totals[-1][1] != sum(scores):
            self._totals.append((self.seconds, sum(scores)))

    def _current_attempt(self) -> Attempt:
        if self._attempt is None or len(self._attempt.steps) > _MOST_STEPS_IN_AN_ATTEMPT:
            number = self.attempts[-1].number + 1 if self.attempts else 1
            best = dict(enumerate(self.scores, 1)).get(self.level or 0)
            self._attempt = Attempt(number, self.level, self.seconds, best_before=best)
            self.attempts.append(self._attempt)
        return self._attempt

    def _end_attempt(self, ended: facts.Ended) -> None:
        attempt = self._current_attempt()
        attempt.level, attempt.score = ended.level, ended.score
        attempt.ending = ended.ending or self._likely_ending(ended)
        if attempt.steps:
            attempt.steps[-1].notes = [*attempt.steps[-1].notes, *self._notes][-_MOST_NOTES:]
        self._attempt, self._notes = None, []

    def _likely_ending(self, ended: facts.Ended) -> Ending:
        """For a recording that does not name it."""
        if ended.won or not self._is_playing:
            return Ending.WON if ended.won else Ending.LOST
        return Ending.BROKEN_OFF if self._notes or self._in_the_air else Ending.GIVEN_UP

    def _begin_step(self, considered: facts.Considered) -> None:
        self._steps += 1
        decision = self._keep(drawn_decision(considered, self._scene))
        self._in_the_air = Step(self._steps, self.seconds, self._seen, decision, self._notes)
        attempt = self._current_attempt()
        attempt.steps.append(self._in_the_air)
        attempt.is_cleared, self._notes = False, []
        while self._most and sum(len(it.steps) for it in self.attempts) > self._most:
            self.attempts.popleft()

    def outline(self) -> Part:
        return {
            "name": self.name,
            "minutes": self._minutes,
            "seconds": self.seconds,
            "finished": self._is_finished,
            "scores": self.scores,
            "totals": list(self._totals),
            "attempts": list(self.attempts),
            "failures": list(self._failures),
        }


def as_json(part: object) -> str:
    """Safe inside a script element too."""
    text = json.dumps(
        part, separators=(",", ":"), default=lambda it: {k: getattr(it, k) for k in it.__slots__}
    )
    return text.replace("<", "\\u003c")
