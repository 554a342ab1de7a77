"""Which page a picture shows, and the score on it."""

import numpy as np

from vision.colour_classes import ColourClass, classify, mask_of
from vision.digits import read_number
from world.camera import Picture
from world.scene import Page

SCORE_WINDOWS = {Page.PLAYING: np.s_[23:51, 640:822], Page.WON: np.s_[264:298, 345:495]}

_SCORE_PANEL = np.s_[26:50:2, 640:822:4]
_END_PANEL = np.s_[10:470:10, 296:546:5]
_BESIDE_END_PANEL = np.s_[10:200:10, 10:280:10]
_WON_HEADING = np.s_[68:86, 346:494]
_GLOATING_PIG = np.s_[205:290:4, 380:460:4]


def read_page(picture: Picture) -> tuple[Page, int | None]:
    red, _, blue = np.moveaxis(picture[_SCORE_PANEL].astype(np.int16), 2, 0)
    if np.mean((blue > 135) & (blue < 205) & (red < 75)) > 0.4:
        return Page.PLAYING, read_number(picture[SCORE_WINDOWS[Page.PLAYING]])
    is_black = np.mean(picture[_END_PANEL].max(axis=2) < 20) > 0.45
    if is_black and 30 < np.median(picture[_BESIDE_END_PANEL]) < 130:
        if mask_of(classify(picture[_GLOATING_PIG]), ColourClass.PIG | ColourClass.SNOUT).mean() > 0.3:
            return Page.LOST, None
        score = read_number(picture[SCORE_WINDOWS[Page.WON]])
        # The heading comes a moment before the number.
        if score is not None or np.mean(picture[_WON_HEADING].min(axis=2) > 160) > 0.1:
            return Page.WON, score
    return Page.OTHER, None
