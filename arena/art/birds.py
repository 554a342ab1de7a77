"""The birds and their sling. Birds keep one size in pixels, because the Java detectors count pixels."""

from arena.art import palette
from arena.art.brush import box, disc
from world.camera import Picture, PixelBox
from world.scene import Bird

RADII = {Bird.RED: 5, Bird.YELLOW: 5, Bird.BLUE: 4, Bird.BLACK: 6, Bird.WHITE: 6}

_FEATHERS = {
    Bird.RED: (214, 0, 45),
    Bird.YELLOW: (241, 219, 32),
    Bird.BLUE: (120, 168, 192),
    Bird.BLACK: (67, 67, 67),
    Bird.WHITE: (236, 233, 203),
}
_BEAK = (232, 168, 0)
_PUPIL = (40, 40, 8)
_EYE = ((1, -2, 2, 2, palette.EYE), (2, -1, 1, 1, _PUPIL))
# Boxes around the bird's centre: x, y, width, height and colour.
_MARKINGS = {
    Bird.RED: (*_EYE, (3, 1, 3, 2, _BEAK)),
    Bird.YELLOW: (*_EYE, (0, -3, 2, 1, (136, 144, 8)), (3, 1, 3, 1, (248, 136, 32))),
    Bird.BLUE: ((-2, -2, 5, 5, (99, 170, 197)), (1, -1, 1, 1, _PUPIL), (3, 0, 2, 2, _BEAK)),
    Bird.BLACK: ((-2, 1, 1, 1, palette.SLING_TIP), (-1, -8, 2, 2, _BEAK), (2, -2, 1, 2, palette.EYE)),
    Bird.WHITE: ((-1, -8, 2, 2, (232, 184, 72)), (-2, 1, 2, 2, (232, 240, 152)), (2, -2, 1, 2, _PUPIL)),
}


def draw_bird(picture: Picture, bird: Bird, x: int, y: int) -> None:
    disc(picture, x, y, RADII[bird] + 0.3, _FEATHERS[bird])
    if bird is Bird.BLACK:
        disc(picture, x, y, 4.3, (8, 8, 8))
    for across, down, width, height, colour in _MARKINGS[bird]:
        box(picture, x + across, y + down, width, height, colour)


def perch_of(sling: PixelBox) -> tuple[int, int]:
    """Where the bird on the sling is drawn."""
    return sling.x + (sling.width + 1) // 2, sling.y + sling.height // 7


def draw_egg(picture: Picture, x: int, y: int) -> None:
    disc(picture, x, y - 1, 2.5, palette.EYE)
    disc(picture, x, y + 1, 3.3, palette.EYE)


def draw_sling(picture: Picture, sling: PixelBox) -> None:
    """Draws the fork that the MBR detector reports as `sling`.

    The detector pads the pale wood by a tenth to the left and a third above, rounding down. So no picture
    gives a width of 10 or 11, or a height one short of a multiple of 4: those come out a pixel or two off.
    """
    width, height = sling.width - sling.width // 11, sling.height - sling.height // 4
    right, bottom = sling.x + sling.width, sling.y + sling.height
    left, top = right - width, bottom - height
    arm, crotch, tip = max(2, round(width / 5)), top + round(0.35 * height), height // 3 - 2
    stem = left + (width - arm) // 2
    box(picture, left - 2, top - tip, arm, tip + 2, palette.SLING_TIP)
    box(picture, right - arm + 2, top - tip, arm, tip + 2, palette.SLING_TIP)
    box(picture, left, top, arm, crotch - top + 1, palette.SLING)
    box(picture, right - arm + 1, top, arm, crotch - top + 1, palette.SLING)
    for row in range(arm + 1):
        box(picture, left + row, crotch + row, width + 1 - 2 * row, 1, palette.SLING)
    box(picture, stem, crotch, arm + 2, bottom - crotch + 1, palette.SLING)
    box(picture, stem + 1, crotch + arm + 4, 2, 2, palette.SLING_TIP)
