"""The sling."""

from arena.art import palette
from arena.art.brush import box
from world.camera import Picture, PixelBox


def perch_of(sling: PixelBox) -> tuple[int, int]:
    """Where the bird on the sling is drawn."""
    return sling.x + (sling.width + 1) // 2, sling.y + sling.height // 7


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
