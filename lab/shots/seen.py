"""Recorded shots with what vision makes of their pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.level_files import load_level
from lab.shots.recorded import RecordedShot
from lab.workers import Mapper
from vision.pictures import load_picture
from vision.sight import Sight, see
from world.flight import Shot, grabs_bird, shot_from_release
from world.scene import Bird, Page, Scene


@dataclass(frozen=True, slots=True)
class SeenShot:
    recorded: RecordedShot
    scene: Scene
    bird: Bird
    shot: Shot
    after: Sight | None = None

    @property
    def has_same_view(self) -> bool:
        """Whether the camera stayed put, so that a pixel of the after picture is the same place."""
        later = self.after.scene if self.after else None
        return later is not None and abs(later.camera.origin_x - self.scene.camera.origin_x) <= 1


def see_file(path: Path) -> Sight:
    """A level file stands for the game's screen before the level's first shot."""
    if path.suffix.lower() == ".json":
        return Sight(Page.PLAYING, 0, load_level(path).scene, is_real=True)
    return see(load_picture(path))


def see_shots(
    shots: Sequence[RecordedShot], mapper: Mapper, with_after: bool = False
) -> list[SeenShot | None]:
    """None for a shot that cannot have fired a bird."""
    if not with_after:
        shots = [replace(shot, after=None) for shot in shots]
    sights = sights_of(shots, mapper)
    return [seen_shot(shot, sights) for shot in shots]


def sights_of(shots: Sequence[RecordedShot], mapper: Mapper) -> dict[Path, Sight]:
    paths = list(dict.fromkeys(path for shot in shots for path in (shot.picture, shot.after) if path))
    return dict(zip(paths, mapper(see_file, paths, "pictures"), strict=True))


def seen_shot(recorded: RecordedShot, sights: Mapping[Path, Sight]) -> SeenShot | None:
    scene, after = sights[recorded.picture].scene, sights[recorded.after] if recorded.after else None
    if scene is None or scene.bird is None:
        return None
    drag = recorded.drag
    if not (drag.is_allowed and grabs_bird(scene, (drag.x, drag.y))):
        return None
    shot = shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy), drag.tap_ms / 1000)
    return SeenShot(recorded, scene, scene.bird, shot, after) if shot else None
