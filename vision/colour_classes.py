"""Sorts pixels by colour, loosely enough to survive JPEG."""

from enum import IntFlag, auto
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from world.camera import Picture

ClassMap = NDArray[np.uint16]
"""The `ColourClass` flags of each pixel."""
Mask = NDArray[np.uint8]


class ColourClass(IntFlag):
    SKY = auto()
    TRAIL = auto()
    GRASS = auto()
    SLING = auto()
    PIG = auto()
    SNOUT = auto()
    HELMET = auto()
    MOUSTACHE = auto()
    FEATHER = auto()
    BRUISE = auto()
    WHITE = auto()
    BODY = auto()
    """Most of a block, a pig or a crate, and nothing of the sky or the earth."""
    FOREIGN = auto()
    """No large thing in the game has such a colour."""


def classify(picture: Picture) -> ClassMap:
    packed = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR565).view(np.uint16)[..., 0]
    return _table().take(packed)


def mask_of(classes: ClassMap, wanted: ColourClass) -> Mask:
    """1 where a pixel has any of the wanted colour classes, else 0."""
    return (classes & np.uint16(wanted)).astype(np.bool_).view(np.uint8)


@cache
def _table() -> ClassMap:
    packed = np.arange(2**16, dtype=np.int32)
    r, g, b = (packed >> 11) * 8 + 4, (packed >> 5 & 63) * 4 + 2, (packed & 31) * 8 + 4
    light = (77 * r + 150 * g + 29 * b) >> 8
    most = np.maximum(r, np.maximum(g, b))
    spread = most - np.minimum(r, np.minimum(g, b))
    sky = (b > 195) & (g > 185) & (r > 130) & (b >= r) & (b >= g - 8)
    rules = {
        ColourClass.SKY: sky,
        ColourClass.TRAIL: (light > 150) & (b > r - 20) & (b - r < 90) & (g < b + 20),
        ColourClass.GRASS: (light < 160) & (g - r > 15) & (g - b > 15),
        ColourClass.SLING: (light > 70)
        & (light < 170)
        & (r - b > 40)
        & (r - g > 8)
        & (r - g < 80)
        & (g >= b),
        ColourClass.PIG: (g > 172) & (g - r > 45) & (g - b > 70),
        ColourClass.SNOUT: (g > 188) & (g - r > 50) & (r - b > 62) & ((r > 112) | (b < 40)),
        ColourClass.HELMET: (spread < 26) & (light > 88) & (light < 138),
        ColourClass.MOUSTACHE: (r > 150) & (r - g > 60) & (g - b > 30) & (g < 125),
        ColourClass.FEATHER: (
            ((r > 130) & (r - g > 80) & (g < 80))  # red
            | ((r > 190) & (g > 160) & (r - b > 12))  # yellow, cream and beaks
            | ((light > 90) & (light < 178) & (b > r - 12) & (abs(b - g - 8) < 30))  # blue, even when greyed
            | ((most < 72) & (spread < 14))  # black
        ),
        ColourClass.BRUISE: (r - g > 25) & (b - g > 25) & (g > 55),
        ColourClass.WHITE: (light > 180) & (abs(b - r) < 4) & (spread < 8),
        ColourClass.BODY: ((most > 130) & (b < 195) & ((r > 165) | (g > 128))) | ((b > 235) & (b - r > 90)),
        ColourClass.FOREIGN: ((spread < 8) & ((light > 195) | (light < 100)))
        | ((b > g + 30) & (light < 170)),
    }
    table = np.zeros(len(packed), dtype=np.uint16)
    for colour_class, chosen in rules.items():
        table[chosen] |= np.uint16(colour_class)
    return table
