"""The birds. They keep one size from level to level, because the Java detectors count pixels."""

from arena.art import palette
from arena.art.brush import box, disc
from world.camera import Picture
from world.scene import Bird

RADII = {Bird.RED: 5, Bird.YELLOW: 5, Bird.BLUE: 4, Bird.BLACK: 6, Bird.WHITE: 6}

_CLOSE_SCALE = 17.5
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


def bird_size(scale: float) -> int:
    """Twice the usual, in a view that is closer than any level's widest."""
    return 1 if scale < _CLOSE_SCALE else 2


def draw_bird(picture: Picture, bird: Bird, x: int, y: int, size: int = 1) -> None:
    disc(picture, x, y, size * (RADII[bird] + 0.3), _FEATHERS[bird])
    if bird is Bird.BLACK:
        disc(picture, x, y, size * 4.3, (8, 8, 8))
    for across, down, width, height, colour in _MARKINGS[bird]:
        box(picture, x + size * across, y + size * down, size * width, size * height, colour)


def draw_egg(picture: Picture, x: int, y: int) -> None:
    disc(picture, x, y - 1, 2.5, palette.EYE)
    disc(picture, x, y + 1, 3.3, palette.EYE)
