"""The pages between levels. Each has its parts where the real game has them."""

import cv2
import numpy as np

from arena.art import palette
from arena.art.backdrop import landscape
from arena.art.birds import draw_bird
from arena.art.bodies import draw_body
from arena.art.brush import box, whole
from arena.art.digits import draw_number
from world.camera import GROUND_ROW, SCREEN_HEIGHT, SCREEN_WIDTH, Camera, Picture
from world.catalogue import FORMS
from world.scene import Bird, Material

_MIDDLE = SCREEN_WIDTH // 2


def draw_won(score: int) -> Picture:
    picture = _end_page("You won")
    turns = np.arange(10) * np.pi / 5
    star = np.column_stack([np.sin(turns), -np.cos(turns)]) * np.tile((32, 14), 5)[:, None]
    stars = [whole(star + centre) for centre in np.array([(342, 205), (420, 185), (498, 205)])]
    cv2.fillPoly(picture, stars, palette.GOLD)
    draw_number(picture, score, (_MIDDLE, 281), palette.GOLD)
    return picture


def draw_lost() -> Picture:
    picture = _end_page("The pigs won")
    draw_body(picture, FORMS["large pig"].body(Material.PIG, 0, 0), Camera(50, _MIDDLE, 245))
    return picture


def draw_menu() -> Picture:
    picture = landscape(GROUND_ROW).copy()
    write(picture, "fowlplay", (_MIDDLE, 230), 2.5, palette.GROUND)
    for place, bird in enumerate(Bird):
        draw_bird(picture, bird, _MIDDLE + 24 * (place - 2), 270)
    return picture


def _end_page(title: str) -> Picture:
    picture = landscape(GROUND_ROW) // 5 * 2
    box(picture, _MIDDLE - 128, 0, 256, SCREEN_HEIGHT, palette.BLACK)
    write(picture, title, (_MIDDLE, 95), 1.0, palette.WHITE)
    return picture


def write(picture: Picture, text: str, foot: tuple[int, int], size: float, colour: palette.Colour) -> None:
    """`foot` is the middle of the text's baseline."""
    (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, size, 2)
    cv2.putText(picture, text, (foot[0] - width // 2, foot[1]), cv2.FONT_HERSHEY_DUPLEX, size, colour, 2)
