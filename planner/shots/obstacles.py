"""What stands in a bird's way, as a grid that answers for thousands of points at once."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from world.camera import Floats
from world.scene import Outline

Places = NDArray[np.complex128]

_CELL = 0.25
_CORNER, _COLUMNS, _ROWS = -30 - 1j, 560, 200
_MARGIN = 3
"""Cells across a small bird."""


class Obstacles:
    def __init__(self, outlines: Iterable[Floats]) -> None:
        self._grid = np.zeros((_ROWS, _COLUMNS), np.uint8)
        for corners in outlines:
            cells = [np.rint((corners - (_CORNER.real, _CORNER.imag)) / _CELL).astype(np.int32)]
            cv2.fillPoly(self._grid, cells, 1)
            cv2.polylines(self._grid, cells, True, 1, _MARGIN - 1)
        self._grid[-1] = 0  # it stands for all the sky above

    def hit(self, places: Places) -> NDArray[np.bool_]:
        cells = (places - _CORNER) / _CELL + (0.5 + 0.5j)
        rows, columns = cells.imag.clip(0, _ROWS - 1), cells.real.clip(0, _COLUMNS - 1)
        return np.asarray(self._grid[rows.astype(np.intp), columns.astype(np.intp)] > 0)


@lru_cache(maxsize=16)
def hill_obstacles(hills: tuple[Outline, ...]) -> Obstacles:
    return Obstacles(map(np.array, hills))
