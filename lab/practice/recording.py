"""Attempts that were played without pixels, as a recording that `report` and `replay` open."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.art import draw_play
from client import events
from client.agent import Attempt
from client.events.recorder import Recorder
from client.result import LevelResult, Result
from client.round.drag import drag_for
from protocol.messages import RoundInfo
from vision.sight import Sight
from world.scene import Page, Point, Scene

_SECONDS_A_SHOT = 10.0
"""No time passed, but a report lays the shots out along a time line."""
_DOT_GAP = 10
"""Pixels."""


def record_attempts(attempts: Sequence[Attempt], folder: Path) -> Path | None:
    """Of one level. Gives the new recording, unless there was no room for it."""
    seconds = 0.0
    with Recorder(folder) as recorder:
        for event in _events(attempts):
            recorder(seconds, event)
            seconds += _SECONDS_A_SHOT * isinstance(event, events.Shot)
    return recorder.path


def _events(attempts: Sequence[Attempt]) -> Iterator[events.Event]:
    yield events.Connected(RoundInfo(1, None, 1))
    yield events.Started((0,))
    best = 0
    for attempt in attempts:
        yield events.Loaded(1, (best,))
        yield _saw(attempt.shots[0].before, 0)
        points = 0
        for outcome in attempt.shots:
            points += outcome.points or 0
            yield events.Considered(outcome.decision)
            yield events.Shot(drag_for(outcome.shot, outcome.before), safe=False)
            yield _saw(outcome.after or outcome.before, points, outcome.trail)
            yield events.Scored(replace(outcome, id=uuid.uuid4().hex))
        yield events.Ended(1, attempt)
        best = max(best, attempt.score)
    shots = sum(len(it.shots) for it in attempts)
    result = Result((LevelResult(1, best, len(attempts), shots),), _SECONDS_A_SHOT * shots)
    yield events.Finished(result, time_is_up=True)


def _saw(scene: Scene, points: int, trail: Sequence[Point] = ()) -> events.Saw:
    """The sight is the exact scene that the agent was given."""
    dots = list({x // _DOT_GAP: (x, y) for x, y in trail}.values())
    in_metres = scene.camera.to_metres(dots).tolist() if dots else ()
    return events.Saw(draw_play(scene, points, trail=in_metres), Sight(Page.PLAYING, points, scene))
