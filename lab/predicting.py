"""Recorded shots as the ensemble sees them: to predict their points, or to learn from them."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lab.recorded_shots import RecordedShot
from learner.ensemble import Ensemble, Lesson
from planner.targets import Candidate, Targets
from vision.pictures import load_picture
from vision.sight import see
from world.flight import shot_from_release
from world.scene import Bird, Scene

_PICTURES_KEPT = 64


@dataclass(frozen=True, slots=True)
class TracedShot:
    recorded: RecordedShot
    path: list[list[float]]
    """In pixels; empty if the picture shows no bird on a sling."""
    bird: Bird | None = None
    target: Candidate | None = None

    def lesson(self) -> Lesson | None:
        aimed_at = self.recorded.aimed_at
        if aimed_at is None and self.target:
            aimed_at = self.target.kind, self.target.features
        if self.bird is None or aimed_at is None or self.recorded.points is None:
            return None
        return Lesson(self.bird, *aimed_at, self.recorded.points, self.recorded.id)

    def expected_points(self, ensemble: Ensemble) -> int | None:
        """0 for a shot that meets nothing."""
        if self.bird is None:
            return None
        return max(0, round(ensemble.expected_points(self.bird, [self.target])[0])) if self.target else 0


def trace_shots(shots: Iterable[RecordedShot]) -> Iterator[TracedShot]:
    look_at = functools.lru_cache(_PICTURES_KEPT)(_look_at)
    for recorded in shots:
        seen = look_at(recorded.picture)
        if seen is None:
            yield TracedShot(recorded, [])
            continue
        (scene, targets), drag = seen, recorded.drag
        shot = shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy), drag.tap_ms / 1000)
        if shot is None:
            yield TracedShot(recorded, [], scene.bird)
        else:
            yield TracedShot(
                recorded,
                targets.flight(shot.angle).round(1).tolist(),
                scene.bird,
                targets.target_of(shot, scene.birds[0]),
            )


def _look_at(picture: Path) -> tuple[Scene, Targets] | None:
    scene = see(load_picture(picture)).scene
    return (scene, Targets(scene)) if scene and scene.bird else None
