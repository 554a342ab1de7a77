"""What a shot leaves, for agents that look ahead."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from planner.shots.positions import Position
from world.constants import POINTS_PER_UNUSED_BIRD
from world.files import data_folder
from world.flight import Shot
from world.forecast import WorldModel
from world.plain import plain
from world.scene import Scene
from world.tuning import physics_in_use


@dataclass(frozen=True, slots=True)
class Rollout:
    scene: Scene
    """As the shot leaves it, with the next bird on the sling."""
    points: int
    """Of this shot, without the bonus."""

    @property
    def won(self) -> bool:
        return not self.scene.pigs

    @property
    def is_over(self) -> bool:
        return self.won or not self.scene.birds

    @property
    def bonus(self) -> int:
        """For the unused birds, if the level is won."""
        return self.won * POINTS_PER_UNUSED_BIRD * len(self.scene.birds)


def simulate(scene: Scene, shot: Shot, seed: int = 0, model: WorldModel | None = None) -> Rollout:
    """One noisy rollout with the scene's first bird. Shots with the same seed meet the same luck."""
    after = Position(scene).after(shot, model or _model_of(data_folder()), Random(plain(seed)))
    return Rollout(after.scene, after.points)


@cache
def _model_of(folder: Path) -> WorldModel:
    return WorldModel(physics_in_use(folder))
