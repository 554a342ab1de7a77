"""The journal's files. They have types of their own, so that renaming a live class changes no file.

An agent that resumes is given its attempts with their scenes, but without its reasons for each shot.
"""

from typing import Literal, Self

import pydantic

from client.agent import Attempt, Decision, Outcome
from world.camera import Box, Camera
from world.flight import Shot, within_a_turn
from world.scene import Bird, Body, Material, Scene, Shape

_Points = tuple[tuple[float, float], ...]


class _Saved(pydantic.BaseModel, from_attributes=True):
    """Is filled from the live object's attributes of the same names."""


class _SavedCamera(_Saved):
    pixels_per_metre: float
    origin_x: float
    ground_y: float


class _SavedBody(_Saved):
    material: Material
    shape: Shape
    x: float
    y: float
    width: float
    height: float
    angle: float
    form: str
    health: float
    corners: _Points
    welds: tuple[int, ...] = ()


class _SavedScene(_Saved):
    camera: _SavedCamera
    sling: tuple[float, float, float, float]
    birds: tuple[Bird, ...]
    bodies: tuple[_SavedBody, ...]
    hills: tuple[_Points, ...]
    loaded: bool

    def restored(self) -> Scene:
        camera, bodies = Camera(**vars(self.camera)), tuple(Body(**vars(it)) for it in self.bodies)
        return Scene(camera, Box(*self.sling), self.birds, bodies, self.hills, self.loaded)


class _SavedShot(_Saved):
    angle: float
    tap: float
    power: float


class _SavedDecision(_Saved):
    shot: _SavedShot


class _SavedOutcome(_Saved):
    level: int
    before: _SavedScene
    decision: _SavedDecision
    points: int | None
    after: _SavedScene | None
    trail: _Points
    id: str

    def restored(self) -> Outcome:
        shot = self.decision.shot
        decision = Decision(Shot(within_a_turn(shot.angle), shot.tap, shot.power))
        after = self.after.restored() if self.after else None
        return Outcome(self.level, self.before.restored(), decision, self.points, after, self.trail, self.id)


class _SavedAttempt(_Saved):
    shots: tuple[_SavedOutcome, ...]
    won: bool
    score: int


class AttemptFile(_Saved):
    version: Literal[1] = 1
    level: int
    attempt: _SavedAttempt

    def restored(self) -> tuple[int, Attempt]:
        shots = tuple(it.restored() for it in self.attempt.shots)
        return self.level, Attempt(shots, self.attempt.won, self.attempt.score)


class RoundFile(_Saved):
    version: Literal[1] = 1
    match: tuple[int, int | None, int]
    """The round's number, its minutes and its number of levels."""
    start: float
    """By the calendar's clock, which alone outlives a power cut."""
    scores: tuple[int, ...]

    @pydantic.model_validator(mode="after")
    def _has_a_score_for_each_level(self) -> Self:
        if len(self.scores) != self.match[2]:
            raise ValueError("the scores do not fit the round")
        return self
