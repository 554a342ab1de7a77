"""Events put together as attempts and shots: all that the page is given, afterwards or live."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from client.events import Ending, schema
from lab.report.decision import drawn_decision

Part = dict[str, Any]
StorePart = Callable[[Part], str]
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
class TimelineAttempt:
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


class Timeline:
    def __init__(self, name: str, store_part: StorePart, most: int | None = None) -> None:
        """Remembers at `most` so many attempts, shots, totals and failures."""
        self.name, self._store_part, self._most = name, store_part, most
        self.attempts: deque[TimelineAttempt] = deque(maxlen=most)
        self.scores: list[int] = []
        self.level: int | None = None
        self._totals: deque[tuple[float, int]] = deque(maxlen=most)
        self._failures: deque[tuple[float, str]] = deque(maxlen=most)
        self._minutes: int | None = None
        self.seconds = self._before_reset = 0.0
        self._is_finished = False
        self._steps = 0
        self._attempt: TimelineAttempt | None = None
        self._in_the_air: Step | None = None
        self._notes: list[str] = []
        self._seen: str | None = None
        self._scene: schema.SceneRecord | None = None

    def take(self, event: schema.EventRecord) -> None:
        if isinstance(event, schema.StartedRecord):  # after a reset, the seconds count from 0 again
            self._before_reset = max(self._before_reset, self.seconds - event.seconds)
        self.seconds = round(max(self.seconds, self._before_reset + event.seconds), 2)
        match event:
            case schema.ConnectedRecord():
                self._minutes = event.minutes
            case schema.StartedRecord() | schema.LoadedRecord():
                self.level = event.level if isinstance(event, schema.LoadedRecord) else None
                self._attempt, self._notes = None, []
                self._forget_context()
                self._take_scores(event.scores)
            case schema.SawRecord():
                shown = event.model_dump(exclude={"event", "pigs", "blocks"}, exclude_none=True)
                self._seen = self._store_part(shown)
                self._scene = event.scene or self._scene
            case schema.ConsideredRecord():
                self._begin_step(event)
            case schema.ScoredRecord() if step := self._in_the_air:
                step.after, step.trail = self._seen, self._store_part({"dots": event.trail})
                step.points, self._in_the_air = event.points, None
            case schema.ClearedRecord() if self._attempt:
                self._attempt.is_cleared = True
            case schema.EndedRecord():
                self._end_attempt(event)
            case schema.FinishedRecord():
                self._is_finished = True
                self._take_scores([level.best for level in event.levels])
            case schema.FailedRecord():
                self._failures.append((self.seconds, event.reason))
                notes = self._in_the_air.notes if self._in_the_air else self._notes
                notes[_MOST_NOTES - 1 :] = [event.reason]

    def _forget_context(self) -> None:
        """What comes next does not follow from the last picture or shot."""
        self._seen = self._scene = self._in_the_air = None

    def leave_attempt(self) -> None:
        self._attempt = self.level = None
        self._forget_context()

    def _take_scores(self, scores: list[int]) -> None:
        self.scores = scores
        if not self._totals or self._totals[-1][1] != sum(scores):
            self._totals.append((self.seconds, sum(scores)))

    def _current_attempt(self) -> TimelineAttempt:
        if self._attempt is None or len(self._attempt.steps) > _MOST_STEPS_IN_AN_ATTEMPT:
            number = self.attempts[-1].number + 1 if self.attempts else 1
            best = dict(enumerate(self.scores, 1)).get(self.level or 0)
            self._attempt = TimelineAttempt(number, self.level, self.seconds, best_before=best)
            self.attempts.append(self._attempt)
        return self._attempt

    def _end_attempt(self, ended: schema.EndedRecord) -> None:
        attempt = self._current_attempt()
        attempt.level, attempt.score, attempt.ending = ended.level, ended.score, ended.ending
        if attempt.steps:
            attempt.steps[-1].notes = [*attempt.steps[-1].notes, *self._notes][-_MOST_NOTES:]
        self._attempt, self._notes = None, []

    def _begin_step(self, considered: schema.ConsideredRecord) -> None:
        self._steps += 1
        decision = self._store_part(drawn_decision(considered, self._scene))
        self._in_the_air = Step(self._steps, self.seconds, self._seen, decision, self._notes)
        attempt = self._current_attempt()
        attempt.steps.append(self._in_the_air)
        attempt.is_cleared, self._notes = False, []
        while self._most and sum(len(it.steps) for it in self.attempts) > self._most:
            self.attempts.popleft()

    def overview(self) -> Part:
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


def page_json(part: object) -> str:
    """Safe inside a script element too."""
    text = json.dumps(
        part, separators=(",", ":"), default=lambda it: {k: getattr(it, k) for k in it.__slots__}
    )
    return text.replace("<", "\\u003c")
