"""What the agent knew at each picture of a recording: the level, the scores and the shots so far."""

import contextlib
import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

from client.agent import THINKING_SECONDS, Attempt, Decision, Outcome, Standing, Turn
from client.events import schema
from lab.shots.recorded import beside, read_records
from protocol.messages import Drag
from vision.pictures import load_picture
from vision.sight import see
from world.errors import InputError
from world.flight import LONGEST_TAP, Shot, shot_from_release
from world.scene import Scene


class Scenes(dict[Path, Scene | None]):
    """A recording holds no scene in metres, so a picture is read again when it is first needed."""

    def __missing__(self, picture: Path) -> Scene | None:
        self[picture] = None
        with contextlib.suppress(InputError):  # it is reported when it is replayed itself
            self[picture] = see(load_picture(picture)).scene
        return self[picture]


@dataclass(frozen=True, eq=False)
class _Fired:
    moment: "Moment"
    reason: str
    scored: schema.ScoredRecord
    after: Path

    @functools.cached_property
    def outcome(self) -> Outcome | None:
        """None if its picture cannot be read, or if it fired no bird."""
        moment, scored = self.moment, self.scored
        before, after = moment.scenes[moment.picture], moment.scenes[self.after]
        shot = before and moment.drag and shot_of(moment.drag, before)
        if not (before and shot) or (scored.points is None and after and after.birds == before.birds):
            return None
        decision, trail = Decision(shot, reason=self.reason), tuple(scored.trail)
        return Outcome(moment.level, before, decision, scored.points, after, trail, scored.id)


@dataclass(frozen=True, eq=False)
class Moment:
    picture: Path
    drag: Drag | None = None
    """What was fired from this picture."""
    level: int = 1
    attempt: int | None = None
    """With `shot`, as a report numbers them; None unless a shot was fired."""
    shot: int | None = None
    seconds_left: float = math.inf
    scores: tuple[int, ...] = ()
    fired: tuple[_Fired, ...] = ()
    ended: tuple[tuple[schema.EndedRecord, tuple[_Fired, ...]], ...] = ()
    scenes: Scenes = field(default_factory=Scenes)

    def turn(self, scene: Scene, score: int | None) -> Turn:
        """With what vision has just read in the picture."""
        self.scenes[self.picture] = scene
        attempts = [(it.level, Attempt(_outcomes(fired), it.won, it.score)) for it, fired in self.ended]

        def attempts_at(level: int) -> tuple[Attempt, ...]:
            return tuple(attempt for at, attempt in attempts if at == level)

        shots = _outcomes(self.fired)  # before the clock starts, as it may read pictures
        return Turn(
            scene,
            monotonic() + THINKING_SECONDS,
            self.level,
            shots,
            attempts_at(self.level),
            score=score or sum(it.points or 0 for it in shots),
            standings=tuple(Standing(at, it, it, attempts_at(at)) for at, it in enumerate(self.scores, 1)),
            round_seconds_left=self.seconds_left,
        )


def _outcomes(fired: tuple[_Fired, ...]) -> tuple[Outcome, ...]:
    return tuple(it.outcome for it in fired if it.outcome)


def shot_of(drag: Drag, scene: Scene) -> Shot | None:
    release = drag.x + drag.dx, drag.y + drag.dy
    return shot_from_release(scene, release, min(max(drag.tap_ms / 1000, 0), LONGEST_TAP))


def moments_of(recording: Path) -> Iterator[Moment]:
    """A picture comes again whenever more is known of it, such as the shot that was fired from it."""
    now, length, reason = Moment(recording.parent), math.inf, ""
    attempts = shots = 0
    in_the_air = None
    for record in read_records(recording, without=("scene", "tree")):
        match record:
            case schema.ConnectedRecord():
                length = 60 * record.minutes if record.minutes else math.inf
            case schema.StartedRecord() | schema.LoadedRecord():
                level = record.level if isinstance(record, schema.LoadedRecord) else now.level
                now, shots = replace(now, level=level, scores=tuple(record.scores), fired=()), 0
            case schema.SawRecord(picture=str(name)):
                left = max(0, length - record.seconds)
                yield (now := replace(now, picture=beside(recording, name), seconds_left=left))
            case schema.ConsideredRecord():
                reason = record.reason or ""
            case schema.ShotRecord():
                attempts, shots = attempts + (not shots), shots + 1
                yield (in_the_air := replace(now, drag=record.drag(), attempt=attempts, shot=shots))
            case schema.ScoredRecord() if in_the_air:
                now = replace(now, fired=(*now.fired, _Fired(in_the_air, reason, record, now.picture)))
                if now.picture != in_the_air.picture:
                    yield now  # the picture after a shot is recorded before the shot's points are
                in_the_air = None
            case schema.EndedRecord():
                attempts, shots = attempts + (not shots), 0
                now = replace(now, fired=(), ended=(*now.ended, (record, now.fired)))
