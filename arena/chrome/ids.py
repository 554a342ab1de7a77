"""What the ids of a file stand for."""

import re

from arena.chrome.schema import METRES_PER_UNIT
from world.catalogue import FORMS
from world.scene import BUILDING_MATERIALS, Bird, Body, Material, Shape

BIRDS = {f"BIRD_{bird.upper()}": bird for bird in Bird}
TERRAIN = [f"TERRAIN_TEXTURED_HILLS_{size}" for size in ("1X1", "5X2", "10X2", "32X2", "5X5", "10X10")]
"""Those that the game is known to have."""

_BLOCKS = {
    "BLOCK_1X1": "1x1",
    "BLOCK_2X1": "1x2",
    "BLOCK_4X1": "1x4",
    "BLOCK_8X1": "1x8",
    "BLOCK_10X1": "1x10",
    "BLOCK_2X2": "2x2",
    "BLOCK_4X2": "2x4",
    "BLOCK_4X4_HOLLOW": "hollow square",
    "TRIANGLE_4X4": "triangle",
    "TRIANGLE_4X4_HOLLOW": "hollow triangle",
    "CIRCLE_2X2": "small ball",
    "CIRCLE_4X4": "large ball",
}
_PIGS = {
    "PIG_BASIC_SMALL": "small pig",
    "PIG_BASIC_MEDIUM": "medium pig",
    "PIG_BASIC_BIG": "large pig",
    "PIG_HELMET": "helmet pig",
    "PIG_MUSTACHE": "moustache pig",
    "PIG_KING": "king pig",
}
BODIES = {
    **{
        f"{material.upper()}_{name}": FORMS[form].body(material, 0, 0)
        for material in BUILDING_MATERIALS
        for name, form in _BLOCKS.items()
    },
    **{name: FORMS[form].body(Material.PIG, 0, 0) for name, form in _PIGS.items()},
    "MISC_EXPLOSIVE_TNT": FORMS["tnt"].body(Material.TNT, 0, 0),
}

_FIXED = ("TERRAIN_", "STATIC_", "MISC_ESTRADE_")
PLATFORMS = {"MISC_ESTRADE_9X3": (8.4, 2.6), "MISC_ESTRADE_7X2": (7.0, 2.2)}
_TERRAIN_SIDES = {2.0: 1.8, 5.0: 4.92, 10.0: 9.9}
"""In units. By what rests on them, both are smaller than their names say."""
_ROUND = ("CIRCLE", "BALL", "TIRE", "WHEEL")


def fixed_box(name: str) -> Body | None:
    """The box of terrain or of a platform, around (0, 0)."""
    named = _size_in(name)
    if named is None or not name.startswith(_FIXED):
        return None
    size = PLATFORMS.get(name) or [_TERRAIN_SIDES.get(side, side) for side in named]
    return Body(Material.PROP, Shape.RECTANGLE, 0, 0, size[0] * METRES_PER_UNIT, size[1] * METRES_PER_UNIT)


def guessed_body(name: str) -> Body | None:
    """A body that the catalogue lacks, as far as its id describes it."""
    if name.startswith("PIG_"):
        return BODIES["PIG_BASIC_MEDIUM"]
    if not (size := _size_in(name)):
        return None
    words = name.split("_")
    material = next((it for it in BUILDING_MATERIALS if it.upper() == words[0]), Material.PROP)
    width, height = (METRES_PER_UNIT * side for side in size)
    if any(word in _ROUND for word in words):
        return Body(material, Shape.BALL, 0, 0, width, width)
    if "TRIANGLE" in words:
        like = FORMS["hollow triangle" if "HOLLOW" in words else "triangle"]
        corners = tuple((x * width / like.width, y * height / like.height) for x, y in like.corners)
        return Body(material, like.shape, 0, 0, width, height, corners=corners)
    shape = Shape.HOLLOW_RECTANGLE if "HOLLOW" in words else Shape.RECTANGLE
    return Body(material, shape, 0, 0, width, height)


def _size_in(name: str) -> tuple[float, float] | None:
    match = re.search(r"_([1-9][0-9]{0,2})X([1-9][0-9]{0,2})(_|$)", name)
    return (float(match[1]), float(match[2])) if match else None
