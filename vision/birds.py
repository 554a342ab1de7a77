"""Finds the bird on the sling and those that wait their turn."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.sling import pivot_of, rough_scale
from vision.tints import Tint, Tints, mask_of
from world.camera import PixelBox
from world.scene import Bird

_PLUMAGE = {
    Bird.RED: (Tint.RED, 0.45, 0.16),
    Bird.YELLOW: (Tint.YELLOW, 0.45, 0.13),
    Bird.BLUE: (Tint.BLUE, 0.3, 0.085),
    Bird.BLACK: (Tint.BLACK, 0.55, 0.36),
    Bird.WHITE: (Tint.CREAM, 0.65, 0.16),
}


class SeenBird(NamedTuple):
    """In pixels."""

    bird: Bird
    x: float
    y: float


def _spot(tints: Tints, left: int, top: int, right: int, bottom: int, scale: float) -> list[SeenBird]:
    left, top = max(left, 0), max(top, 0)
    near = tints[top:bottom, left:right]
    found = []
    for bird, (tint, radius, least) in _PLUMAGE.items():
        side = 2 * round(radius * scale) + 1
        counts = cv2.boxFilter(mask_of(near, tint), cv2.CV_32F, (side, side), normalize=False, borderType=0)
        counts = cv2.blur(counts, (3, 3))
        counts *= counts >= cv2.dilate(counts, np.ones((5, 5), np.uint8))
        for _ in range(12):
            _, most, _, (x, y) = cv2.minMaxLoc(counts)
            if most < least * scale**2:
                break
            cv2.circle(counts, (x, y), max(side - 3, 5), 0, -1)
            found.append(SeenBird(bird, left + x, top + y))
    return found


def bird_on_sling(tints: Tints, sling: PixelBox) -> SeenBird | None:
    scale, (x, y) = rough_scale(sling), pivot_of(sling)
    pouch = tints[round(y - 0.6 * scale) : round(y + 0.6 * scale), round(x - 2) : round(x + 0.45 * scale)]
    shares = {bird: mask_of(pouch, tint).sum() / least for bird, (tint, _, least) in _PLUMAGE.items()}
    bird = max(shares, key=shares.__getitem__)
    return SeenBird(bird, x, y) if shares[bird] > 0.3 * scale**2 else None


def waiting_birds(tints: Tints, sling: PixelBox, ground_y: float) -> list[SeenBird]:
    scale, (x, y) = rough_scale(sling), pivot_of(sling)
    birds = _spot(
        tints, max(round(x - 18 * scale), 0), round(y + scale), round(x + 9 * scale), int(ground_y), scale
    )
    birds = [bird for bird in birds if bird.x > 40 or bird.y < 372]
    left = [bird for bird in birds if bird.x < x]
    return sorted(left or birds, key=lambda bird: abs(bird.x - x))
