"""A stroke font for scores."""

import cv2
import numpy as np

from arena.art.palette import Colour
from world.camera import Picture

# Each digit is one stroke through points on a grid 4 wide and 8 high, written as pairs of x and y.
# The 3 and the 5 are narrow and open, or the Java agents would read them as 8.
_STROKES = (
    "10 30 41 47 38 18 07 01 10",
    "02 20 28 08 48",
    "01 10 30 41 43 07 08 48",
    "00 20 31 33 14 35 37 28 08",
    "38 30 05 06 46",
    "30 00 03 23 34 37 28 08",
    "30 10 01 07 18 38 47 45 34 04",
    "00 40 41 18",
    "14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34",
    "18 38 47 41 30 10 01 03 14 44",
)
_GRID, _ADVANCE = 2, 14


def draw_number(picture: Picture, number: int, centre: tuple[int, int], colour: Colour) -> None:
    text = str(number)
    left, top = centre[0] - _ADVANCE * len(text) // 2 + 3, centre[1] - 4 * _GRID
    for place, digit in enumerate(text):
        stroke = np.array([(int(x), int(y)) for x, y in map(tuple, _STROKES[int(digit)].split())])
        points = stroke * _GRID + (left + place * _ADVANCE, top)
        cv2.polylines(picture, [points.astype(np.int32)], False, colour, 2)
