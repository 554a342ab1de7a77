"""Finds the ground and the sling, which together fix the view."""

import cv2
import numpy as np

from vision.tints import Mask, Tint, Tints, mask_of
from world.camera import Picture, PixelBox
from world.scene import SLING_SIZE, Point

_SEARCHED = np.s_[60:, :460]
_SHORTEST_FORK = 28
_MBR_WOOD = (345, 418, 273, 281, 209, 346, 354, 282, 351)
"""The colours that the official detector fills the sling through, at three bits a channel."""


def find_ground(picture: Picture, tints: Tints) -> float | None:
    """The lower edge of the bright line that runs along the top of the ground."""
    greens = (mask_of(tints[:, ::8], Tint.GRASS) * picture[:, ::8, 1]).mean(axis=1)
    row = int(greens.argmax())
    return row + 0.5 if greens[row] > 50 else None


def find_sling(picture: Picture, tints: Tints) -> PixelBox | None:
    """The box that the official client's MBR detector gives, also where that detector fails."""
    wood = mask_of(tints[_SEARCHED], Tint.SLING)
    patches, _ = cv2.findContours(wood, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for x, y, width, height in sorted(tuple(cv2.boundingRect(patch)) for patch in patches):
        if height >= _SHORTEST_FORK and width >= 8:
            fork = _fork(wood[y : y + height, x : x + width])
            if fork is not None:
                x, y = x + fork.x, y + fork.y + _SEARCHED[0].start
                return _padded(_exact(picture, PixelBox(x, y, fork.width, fork.height)))
    return None


def pivot_of(sling: PixelBox) -> Point:
    return sling.x + 0.5 * sling.width, sling.y + 0.65 * sling.width


def rough_scale(sling: PixelBox) -> float:
    """Pixels per metre, to within 5%."""
    return (sling.width + sling.height) / SLING_SIZE


def _largest_patch(mask: Mask) -> Mask:
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    return np.asarray(patches == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()).view(np.uint8)


def _fork(wood: Mask) -> PixelBox | None:
    """The box of a Y that starts at the top, without whatever it stands on."""
    patch = _largest_patch(wood)
    lefts, rights = patch.argmax(axis=1), patch.shape[1] - patch[:, ::-1].argmax(axis=1)
    spans = np.where(patch.any(axis=1), rights - lefts, 0)
    top = int(np.argmax(spans > 0))
    widest = spans[top : top + _SHORTEST_FORK - 4].max()
    is_stem = (spans > 0) & (spans <= 0.5 * widest) & (np.arange(len(spans)) > top + 0.8 * widest)
    stem_top = int(is_stem.argmax())
    is_stem = (spans > 0) & (spans <= 0.65 * widest)
    bottom = stem_top + int(np.append(is_stem[stem_top:], False).argmin())
    if bottom - stem_top < widest:
        return None
    x, y, width, height = cv2.boundingRect(patch[:bottom])
    stem = (lefts + rights)[stem_top:bottom].mean() / 2
    is_open = (spans - patch.sum(axis=1))[top:stem_top] >= 2
    if abs(stem - x - width / 2) > 0.2 * width or not 2 < height / width < 4.2 or is_open.sum() < 5:
        return None
    return PixelBox(x, y, width, height)


def _exact(picture: Picture, fork: PixelBox) -> PixelBox:
    """The detector's own fill, unless lossy compression has moved the colours that it goes by."""
    left, top = max(fork.x - 2, 0), fork.y - 12
    levels = picture[top : fork.y + fork.height, left : fork.x + fork.width + 2].astype(np.int16) >> 5
    wood = np.isin(levels @ np.array((64, 8, 1), dtype=np.int16), _MBR_WOOD).view(np.uint8)
    if not wood.any():
        return fork
    x, y, width, height = cv2.boundingRect(_largest_patch(wood))
    filled = PixelBox(left + x, top + y, width, height)
    return filled if np.abs(np.subtract(filled, fork)).max() <= 1 else fork


def _padded(fork: PixelBox) -> PixelBox:
    """The detector measures from first pixel to last, then adds a tenth on the left and a third on top."""
    width, height = fork.width - 1, fork.height - 1
    return PixelBox(fork.x - width // 10, fork.y - height // 3, width + width // 10, height + height // 3)
