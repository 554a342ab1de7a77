"""Finds the sling, and gives its box as the official client measures it."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from vision.colour_classes import ClassMap, ColourClass, Mask, classify, mask_of
from vision.ground import has_turf, zoom_from_ground
from world.camera import Picture, PixelBox
from world.scene import SLING_SIZE, Point

_SEARCHED = np.s_[60:, :620]
_SHORTEST_FORK, _NARROWEST_FORK = 24, 7
_MOST_PATCHES = 8
_FORK = shapely.MultiLineString(
    [[(-0.52, 0.62), (-0.42, 1.3), (0, 2.1), (0, 4.3)], [(0.52, 0.55), (0.42, 1.3), (0, 2.1)]]
)
"""The middle of the real sling's pale wood, in metres right of its stem and down from its pouch."""
_FORK_THICKNESS = 0.32
_FORK_BOX = (-0.81, -0.87, 1.39, 5.2)
"""The detector's box in the same frame: left, top, width and height."""
_FORK_BLUR = 0.7
_WORST_MISFIT = 0.48
"""Of an empty sky's. Slings have under 0.2 in lossless pictures, and buildings over 0.5."""
_MBR_WOOD = (345, 418, 273, 281, 209, 346, 354, 282, 351)
"""The colours that the official detector fills the sling through, at three bits a channel."""


def find_sling(picture: Picture, classes: ClassMap, ground_y: float) -> PixelBox | None:
    """The box that the official client's MBR detector gives, also where that detector fails."""
    wood = mask_of(classes[_SEARCHED], ColourClass.SLING)
    traced = _traced(picture, wood)
    if traced and is_lossless(picture, traced):
        return traced
    # A lossy file or floating points break the fork into pieces, but the soil tells what size to look for.
    zoom = has_turf(picture, ground_y) and zoom_from_ground(picture, ground_y)
    matched = _matched(wood[: int(ground_y) + 8 - _SEARCHED[0].start], zoom) if zoom else traced
    # Where the two agree the trace is whole, and it is the more exact.
    return traced if traced and matched and np.abs(np.subtract(traced, matched)).max() <= 3 else matched


def _matched(wood: Mask, zoom: float) -> PixelBox | None:
    """Where the wood looks most like the real game's fork."""
    pattern = _fork_pattern(round(zoom, 1))
    if len(wood) < len(pattern):
        return None
    margin = pattern.shape[1] // 2
    soft = cv2.GaussianBlur(np.pad(wood, ((0, 0), (margin, 0))).astype(np.float32), (0, 0), _FORK_BLUR)
    misfit, _, (left, top), _ = cv2.minMaxLoc(cv2.matchTemplate(soft, pattern, cv2.TM_SQDIFF))
    if misfit > _WORST_MISFIT * np.square(pattern).sum():
        return None
    x, y, width, height = (round(zoom * metres) for metres in _FORK_BOX)
    return PixelBox(left + x, top + y + _SEARCHED[0].start, width, height)


@lru_cache(maxsize=8)
def _fork_pattern(zoom: float) -> NDArray[np.float32]:
    rows, columns = np.mgrid[: round(4.2 * zoom), -round(1.1 * zoom) : round(1.1 * zoom) + 1] / zoom
    distances = shapely.distance(_FORK, shapely.points(columns, rows))
    inside = np.clip((_FORK_THICKNESS / 2 - distances) * zoom + 0.5, 0, 1).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(inside, (0, 0), _FORK_BLUR), np.float32)


def _traced(picture: Picture, wood: Mask) -> PixelBox | None:
    """The first patch of wood from the left that has the shape of a Y."""
    outlines, _ = cv2.findContours(wood, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for x, y, width, height in sorted(tuple(cv2.boundingRect(outline)) for outline in outlines):
        if height < _SHORTEST_FORK or width < _NARROWEST_FORK:
            continue
        for patch in _tall_patches(wood[y : y + height, x : x + width]):
            if fork := _fork(patch):
                fork = fork._replace(x=x + fork.x, y=y + fork.y + _SEARCHED[0].start)
                return _reported(picture, _exact(picture, fork))
    return None


def pivot_of(sling: PixelBox) -> Point:
    return sling.x + 0.5 * sling.width, sling.y + 0.65 * sling.width


def rough_scale(sling: PixelBox) -> float:
    """Pixels per metre, to within 5%."""
    return (sling.width + sling.height) / SLING_SIZE


def _tall_patches(mask: Mask) -> Iterator[Mask]:
    _, patches, boxes, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for patch in np.flatnonzero(boxes[1:, cv2.CC_STAT_HEIGHT] >= _SHORTEST_FORK)[:_MOST_PATCHES]:
        yield np.equal(patches, patch + 1).view(np.uint8)


def _fork(patch: Mask) -> PixelBox | None:
    """The box of a Y that starts at the top, without whatever it stands on or touches."""
    first = int(patch.any(axis=1).argmax())
    left, _, width, _ = cv2.boundingRect(patch[first : first + _SHORTEST_FORK - 4])
    patch = patch[:, left : left + width]
    if width < _NARROWEST_FORK:
        return None
    # JPEG can join the right arm to the bird, so the left marks the top. The right may be a row higher.
    on_arm = patch[: first + _SHORTEST_FORK, : round(0.35 * width)].sum(axis=1) >= 2
    edges = np.flatnonzero(np.diff(on_arm, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return None
    top = int(edges[np.diff(edges).argmax(), 0])
    top -= bool(top and patch[top - 1].sum() >= 2)
    crotch, quarter = top + round(1.7 * width), width // 4
    stem = patch[crotch:]
    on_stem = stem[:, quarter:-quarter].any(axis=1) & (stem.sum(axis=1) < 0.6 * width)
    bottom = crotch + int(np.append(on_stem, False).argmin())
    if not 2.2 < (bottom - top) / width < 4.4:
        return None
    is_open = patch[top : top + width // 2 + 1, width // 2].mean() < 0.5
    is_slender = np.median(patch[crotch:bottom].sum(axis=1)) < 0.5 * width
    if not (is_open and is_slender):
        return None
    x, _, width, _ = cv2.boundingRect(patch[top:crotch])
    return PixelBox(left + x, top, width, bottom - top)


def is_lossless(picture: Picture, sling: PixelBox) -> bool:
    """Whether the sling's wood has kept its exact colours, which JPEG would have moved."""
    fork = picture[
        sling.y + sling.height // 4 : sling.y + sling.height, max(sling.x, 0) : sling.x + sling.width + 1
    ]
    return bool(_exact_wood(fork).sum() > 0.86 * mask_of(classify(fork), ColourClass.SLING).sum())


def _exact_wood(pixels: Picture) -> Mask:
    return np.isin((pixels >> 5) @ np.array((64, 8, 1)), _MBR_WOOD).view(np.uint8)


def _exact(picture: Picture, fork: PixelBox) -> PixelBox:
    """The detector's own fill, where the picture allows it."""
    if not is_lossless(picture, fork):
        return fork
    left, top = max(fork.x - 2, 0), fork.y - 2
    wood = _exact_wood(picture[top : fork.y + fork.height, left : fork.x + fork.width + 2])
    x, y, width, height = cv2.boundingRect(next(_tall_patches(wood), wood))
    filled = PixelBox(left + x, top + y, width, height)
    return filled if np.abs(np.subtract(filled, fork)).max() <= 2 else fork


def _reported(picture: Picture, fork: PixelBox) -> PixelBox:
    """The detector measures from first pixel to last, drops side columns that are mostly pale sky, and then
    adds a tenth on the left, or a little more in all from 20 pixels, and a third on top."""
    x, y, width, height = fork.x, fork.y, fork.width - 1, fork.height - 1
    pale = (picture[y : y + height, x : x + width + 1].min(axis=2) >= 224).mean(axis=0) >= 0.8
    left, right = int(pale[:3].cumprod().sum()), int(pale[:-4:-1].cumprod().sum())
    x, width = x + left, width - left - right
    return PixelBox(
        x - width // 10, y - height // 3, max(width + width // 10, width // 10 * 12), height + height // 3
    )
