"""Reads a number from light digits on a dark panel."""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from world.camera import Picture

SHAPES_FILE = Path(__file__).with_name("fitted") / "digits.json"
GLYPH_WIDTH, GLYPH_HEIGHT = 8, 12

Glyphs = NDArray[np.float32]
"""One row of shades for each digit."""

_INK = 160
_SHORTEST_DIGIT = 14
_LEAST_LIKENESS = 0.75


def cut_glyphs(window: Picture) -> Glyphs:
    """The digit-sized patches of ink from left to right, each stretched to one size."""
    shades = cv2.cvtColor(window, cv2.COLOR_RGB2GRAY)
    _, patches, boxes, _ = cv2.connectedComponentsWithStats((shades > _INK).view(np.uint8), connectivity=4)
    glyphs = []
    for patch in np.argsort(boxes[1:, 0]) + 1:
        x, y, width, height, _ = boxes[patch]
        if height >= _SHORTEST_DIGIT:
            ink = (patches[y : y + height, x : x + width] == patch).astype(np.float32)
            glyphs.append(cv2.resize(ink, (GLYPH_WIDTH, GLYPH_HEIGHT), interpolation=cv2.INTER_AREA))
    return np.array(glyphs, dtype=np.float32).reshape(-1, GLYPH_WIDTH * GLYPH_HEIGHT)


def read_number(window: Picture, shapes: Glyphs | None = None) -> int | None:
    """None unless every glyph looks like a digit. `shapes` holds 0 to 9 of each font in turn."""
    glyphs = cut_glyphs(window)
    if not len(glyphs):
        return None
    likeness = _normalised(glyphs) @ _normalised(_known_shapes() if shapes is None else shapes).T
    if likeness.max(axis=1).min() < _LEAST_LIKENESS:
        return None
    return int("".join(str(shape % 10) for shape in likeness.argmax(axis=1)))


def _normalised(glyphs: Glyphs) -> Glyphs:
    centred = glyphs - glyphs.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6))


@cache
def _known_shapes() -> Glyphs:
    fonts = json.loads(SHAPES_FILE.read_text(encoding="utf-8"))
    return np.array([list(shape) for font in fonts.values() for shape in font], dtype=np.float32)
