"""Finds the button that closes a pop-up: a round orange one, with a white tick."""

import cv2
import numpy as np

from world.camera import Picture

# In pixels.
_SMALLEST, _LARGEST = 22, 70
_FRAME = 5
"""The panel's frame has the button's colour and touches it, but is thinner than this."""
_BELOW_MENU_BUTTONS = 70

_LEAST_TICK, _MOST_TICK = 0.04, 0.5
_LEAST_FILLED, _MOST_FILLED = 0.7, 0.88
"""How much of its box a disc fills."""


def find_close_button(picture: Picture) -> tuple[int, int] | None:
    """Its centre, in a picture that shows no playable level.

    The side menu's buttons are orange too, but square.
    """
    orange = cv2.inRange(picture, np.array((215, 120, 0)), np.array((255, 235, 150)))
    orange[:_BELOW_MENU_BUTTONS] = 0
    thick = cv2.morphologyEx(orange, cv2.MORPH_OPEN, np.ones((_FRAME, _FRAME), np.uint8))
    # The tick cuts the orange in two.
    joined = cv2.morphologyEx(thick, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)))
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        short, long = sorted((width, height))
        if short < _SMALLEST or long > min(_LARGEST, 1.25 * short):
            continue
        filled = cv2.contourArea(cv2.convexHull(outline)) / ((width - 1) * (height - 1))
        middle = picture[y + height // 4 : y + height - height // 4, x + width // 4 : x + width - width // 4]
        tick = np.mean(middle.min(axis=2) > 200)
        if _LEAST_FILLED < filled < _MOST_FILLED and _LEAST_TICK < tick < _MOST_TICK:
            return x + width // 2, y + height // 2
    return None
