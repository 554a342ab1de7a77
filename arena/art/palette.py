"""Every colour of the artwork.

The Java detectors go by colour alone, so even trimmings are chosen to fall in a harmless class of theirs.
"""

from typing import NamedTuple

from world.scene import Material

Colour = tuple[int, int, int]

SKY = (144, 200, 216)
FAR_HILLS = (168, 208, 224)
CLOUD = (208, 232, 248)
GROUND = (8, 16, 56)
PEBBLE = (24, 40, 96)
GRASS = (88, 163, 9)
HILL = (48, 32, 16)
HILL_STRATA = (64, 40, 24)

SLING = (168, 112, 48)
SLING_TIP = (48, 16, 8)
"""The MBR detector wants a spot of it in a sling and in a black bird."""
SLING_BARK = (72, 30, 8)
"""Of the hue that BamBirds looks for. Any darker, and MBR would join it to a black bird on the sling."""
SLING_BAND = (168, 100, 56)
"""Bark to BamBirds, and pale wood to MBR."""
SLING_END = (136, 64, 16)
"""Part of the sling to BamBirds, and background to real-shape."""
SLING_SHADOW = (16, 16, 40)

SNOUT = (168, 232, 8)
NOSTRIL = (56, 104, 8)
EYE = (240, 248, 248)
BRUISE = (168, 112, 192)
HELMET = (104, 112, 112)
MOUSTACHE = (160, 88, 24)
CROWN = (248, 208, 32)

TNT_LABEL = (232, 240, 240)
TNT_MARK = (240, 40, 48)

TRAIL_RIM = (168, 168, 200)
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
GOLD = (255, 208, 88)
SCORE_PANEL = (16, 94, 176)


class Paint(NamedTuple):
    fill: Colour
    edge: Colour
    crack: Colour
    """Near enough to `fill` that the Java detectors see one block."""


PAINTS = {
    Material.WOOD: Paint((224, 144, 32), (136, 64, 16), (200, 128, 32)),
    Material.ICE: Paint((136, 208, 248), (40, 160, 232), (120, 200, 240)),
    Material.STONE: Paint((160, 160, 160), (80, 80, 80), (168, 168, 168)),
    # With less green than 64 in its edge, PlanA+ takes a pig for a hill.
    Material.PIG: Paint((104, 232, 72), (48, 64, 16), (88, 176, 32)),
    Material.TNT: Paint((208, 112, 64), (136, 64, 16), (208, 112, 64)),
    Material.PROP: Paint((128, 168, 24), (56, 88, 16), (88, 112, 16)),
}
