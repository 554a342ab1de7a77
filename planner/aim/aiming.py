"""What it takes to aim at pixels: the official planner does, and so does the fitted flight."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from numpy.typing import ArrayLike

from world.camera import Floats
from world.scene import Scene


class Aiming(ABC):
    """A pull is the angle at which the sling is drawn, as in `Shot.angle`."""

    @property
    @abstractmethod
    def reference(self) -> tuple[int, int]:
        """The pixel where the bird rests."""

    @abstractmethod
    def rows(self, pull: ArrayLike, columns: ArrayLike) -> Floats:
        """The flight's row in each column."""

    @abstractmethod
    def aim(self, targets: ArrayLike) -> Floats:
        """For each target pixel, the pulls of the low and the high arc; NaN where there is none."""

    @abstractmethod
    def tap_ms(self, angle: float, column: float, percent: float) -> int:
        """When to tap, for the bird to be that part of the way to a column. 0% is no tap."""

    @abstractmethod
    def column_at(self, pull: float, tap: float) -> float:
        """Where a tap after that many seconds finds the bird."""

    @abstractmethod
    def calibrated(self, pull: float, trail: Sequence[Sequence[float]]) -> Self:
        """Corrected by the dots that a shot left. An implausible trail changes nothing."""

    @abstractmethod
    def moved_to(self, scene: Scene) -> Self:
        """For another picture of the level, with what trails have taught."""

    def pulls_to(self, pixel: ArrayLike) -> list[float]:
        """The pulls that reach one target pixel, flattest first."""
        return [pull for pull in self.aim(pixel)[0].tolist() if not math.isnan(pull)]
