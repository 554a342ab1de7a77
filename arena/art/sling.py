"""The sling."""

from arena.art import palette
from arena.art.brush import box
from world.camera import Picture, PixelBox

_WIDE = 22


def perch_of(sling: PixelBox) -> tuple[int, int]:
    """Where the bird on the sling is drawn."""
    # BamBirds looks only 10 px to the left of the highest pixel, so on a wide sling that must not be a crest.
    drop = round(0.65 * sling.width) + 1 if sling.width > _WIDE else sling.height // 7
    return sling.x + (sling.width + 1) // 2, sling.y + drop


def draw_sling(picture: Picture, sling: PixelBox) -> None:
    """Draws the fork that the MBR detector reports as `sling`, in the outline that BamBirds looks for.

    MBR pads the pale wood by a tenth to the left and a third above, rounding down. So no picture gives a
    width of 10, 11 or 21 to 23, or a height one short of a multiple of 4: those come out a pixel or two off.
    """
    width, height = sling.width - (sling.width + 1) // 11, sling.height - sling.height // 4
    right, bottom = sling.x + sling.width, sling.y + sling.height
    left, top = right - width, bottom - height
    arm, crotch, tip = max(2, round(width / 5)), top + round(0.35 * height), height // 3 - 2
    stem = PixelBox(left + (width - arm) // 2, crotch, arm + 2, bottom - crotch + 1)
    arms = [PixelBox(x, top, arm, crotch - top) for x in (left, right - arm + 1)]
    taper = [PixelBox(left + row, crotch + row, width + 1 - 2 * row, 1) for row in range(arm + 1)]
    # Without a shadow between them, BamBirds follows the outline on into a hill or a plank.
    box(picture, stem.x - 2, stem.y, stem.width + 4, stem.height + 1, palette.SLING_SHADOW)
    # The inside of the fork has no outline: BamBirds wants a sling to leave much of its box empty.
    for x in (left - 1, right + 1):
        box(picture, x, top, 1, crotch - top, palette.SLING_BARK)
    for row in taper:
        box(picture, row.x - 1, row.y, row.width + 2, 2, palette.SLING_BARK)
    box(picture, stem.x - 1, stem.y, stem.width + 2, stem.height, palette.SLING_BARK)
    # The tips reach as far as the game's do, since BamBirds and real-shape take their scale from them.
    flare = max(1, sling.width // 10)
    for x in (left - max(1, width // 10) - flare, right + flare - arm + 1):
        box(picture, x, top - tip, arm, tip + 2, palette.SLING_BARK)
        box(picture, x, top - tip - 1, arm, 1, palette.SLING_END)
    for part in (*arms, *taper, stem):
        box(picture, *part, palette.SLING)
    # The band joins the two sides of the outline.
    box(picture, stem.x, crotch + arm + 1, stem.width, 1, palette.SLING_BAND)
    box(picture, stem.x + 1, crotch + arm + 4, 2, 2, palette.SLING_TIP)
