"""Finds pigs by their snouts, and tells their forms apart."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.tints import Tint, Tints, mask_of
from world.catalogue import FORMS
from world.scene import Point

_BARE = ("small pig", "medium pig", "large pig")
_SHIFTS = np.mgrid[-2:3, -3:4].reshape(2, -1).T
_RINGS_PER_PIXEL = 2


class Pig(NamedTuple):
    """In pixels."""

    x: float
    y: float
    radius: float
    form: str


def find_snouts(tints: Tints, scale: float) -> list[Point]:
    """The centre of each pig's snout, from left to right."""
    snout = mask_of(tints, Tint.SNOUT)
    left, top, width, height = cv2.boundingRect(snout)
    if not width:
        return []
    left, top = max(left - 2, 0), max(top - 2, 0)
    snout = snout[top : top + height + 4, left : left + width + 4]
    # Nostrils cut a small snout into pieces.
    joined = cv2.dilate(snout, np.ones((3, 3), np.uint8))
    patches, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = sorted(map(cv2.boundingRect, patches), key=lambda box: -box[2] * box[3])
    found: list[tuple[float, float, float]] = []
    for x, y, width, height in boxes:
        column, row = left + x + (width - 1) / 2, top + y + (height - 1) / 2
        reach = max(width, height) / 2 + 0.25 * scale
        around = tints[_square(column, row, reach)]
        skin = mask_of(around, Tint.PIG).sum() - mask_of(around, Tint.SNOUT).sum()
        is_new = all((column - x) ** 2 + (row - y) ** 2 > apart**2 for x, y, apart in found)
        if is_new and skin >= 0.1 * scale**2:
            found.append((column, row, max(0.75 * scale, max(width, height))))
    return sorted((x, y) for x, y, _ in found)


def find_pigs(tints: Tints, scale: float) -> list[Pig]:
    return [_measure(tints, x, y, scale) for x, y in find_snouts(tints, scale)]


def _square(x: float, y: float, reach: float) -> tuple[slice, slice]:
    return np.s_[
        max(round(y - reach), 0) : round(y + reach) + 1, max(round(x - reach), 0) : round(x + reach) + 1
    ]


def _measure(tints: Tints, x: float, y: float, scale: float) -> Pig:
    """Tries discs around the snout, and keeps the one with most skin just inside and least just outside."""
    window = _square(x, y, 1.8 * scale + 3)
    near = tints[window]
    corner = np.array((window[1].start, window[0].start))
    centres = _SHIFTS + np.array((x, y)) - corner
    rows, columns = np.nonzero(mask_of(near, Tint.PIG | Tint.SNOUT))
    distances = np.hypot(columns - centres[:, :1], rows - centres[:, 1:])
    radii = np.array([FORMS[name].width / 2 * scale for name in _BARE])
    inside = (distances < radii[:, None, None] - 0.5).sum(axis=2) / (np.pi * (radii[:, None] - 0.5) ** 2)
    rim = (abs(distances - radii[:, None, None] - 1) < 1).sum(axis=2) / (4 * np.pi * (radii[:, None] + 1))
    size, best = np.unravel_index((inside - rim).argmax(), inside.shape)
    x, y = (centres[best] + corner).tolist()
    return Pig(x, y, float(radii[size]), _BARE[size])
