"""The quick look, for polling while a shot plays out."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.birds import bird_on_sling
from vision.page import read_page
from vision.pigs import find_snouts
from vision.sling import rough_scale
from vision.view import view_of
from world.camera import Picture, PixelBox
from world.scene import Page

_USUAL_SCALE = 10.5


@dataclass(frozen=True, slots=True)
class Glance:
    page: Page
    score: int | None = None
    """The running score, or the final one on the won page."""
    pigs: int = 0
    loaded: bool = False
    """Whether a bird sits on the sling."""
    sling: PixelBox | None = None
    field: Picture | None = field(default=None, repr=False, compare=False)


def glance(picture: Picture) -> Glance:
    page, score = read_page(picture)
    if page is not Page.PLAYING:
        return Glance(page, score)
    tints, ground_y, sling, _ = view_of(picture)
    snouts = find_snouts(tints, rough_scale(sling) if sling else _USUAL_SCALE)
    loaded = sling is not None and bird_on_sling(picture, sling) is not None
    return Glance(page, score, len(snouts), loaded, sling, picture[: int(ground_y)].copy())


def is_still(before: Glance, after: Glance) -> bool:
    """Whether nothing that matters moved between two pictures taken 0.3 to 0.5 s apart."""
    if before != after:
        return False
    if before.field is None or after.field is None:
        return True
    if before.field.shape != after.field.shape:
        return False
    left = after.sling.x + after.sling.width + 4 if after.sling else 0
    return bool(np.count_nonzero(cv2.absdiff(before.field, after.field)[:, left:].max(axis=2) > 40) < 20)
