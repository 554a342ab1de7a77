"""Large structures of solid blocks, and small ones that keep them company. They stand as they are built."""

import itertools
import math

from lab.levels.buildings import JOINT, Building, Nook, spread
from world.catalogue import FORMS
from world.scene import Material

_THICK_PILLARS = (("2x4",), ("2x4",), ("2x2", "2x2"), ("2x4", "2x2"), ("2x2", "2x4"), ("2x4", "2x4"))
_THIN_PILLARS = (("1x4",), ("1x4",), ("1x8",), ("1x8",), ("1x10",))
_SETBACKS = ((0, 0), (0, 0), (0.8, 0.8), (0.5, 0.5), (0.8, 0), (0, 0.8), (0.35, 0.35))
"""The chances that a storey is a bay shorter than the one below, on the left and on the right."""
_OPEN_AIR = 2.6


def fort(it: Building) -> None:
    _frame(it, bays=it.size + it.chance.randint(1, 2), height=it.chance.uniform(3, 7) + 1.5 * it.size)


def high_rise(it: Building) -> None:
    _frame(it, bays=1 + (it.size > 1), height=it.chance.uniform(4, 8) + 1.5 * it.size)


def gallery(it: Building) -> None:
    _frame(it, bays=2 * it.size + it.chance.randint(0, 1), height=it.chance.uniform(2, 6))


def hut(it: Building) -> None:
    _frame(it, bays=1, height=it.chance.uniform(1, 5))


def _frame(it: Building, bays: int, height: float) -> None:
    """Storeys of pillars and beams. Beams meet over pillars, so that no pig sits on a joint."""
    chance, y = it.chance, 0.0
    beam, setbacks = chance.choice(("1x8", "1x10")), chance.choice(_SETBACKS)
    lines = spread(bays + 1, FORMS[beam].width + JOINT)
    has_thin_storey = False
    while y < height:
        # Thin storeys on top of each other sway, and so does a thin one under a tall load.
        has_thin_storey = not has_thin_storey and height - y < 9 and chance.random() < 0.6
        pillar = chance.choice(_THIN_PILLARS if has_thin_storey else _THICK_PILLARS)
        floor, y = y, _storey(it, lines, y, pillar, beam)
        if floor == 0 and y > 4.2 and chance.random() < 0.4:
            for side, wall in ((-1, lines[0]), (1, lines[-1])):
                it.lean("1x8", wall, 0, side, math.radians(25), Material.WOOD)
        for end, setback in zip((0, -1), setbacks, strict=True):
            if y < height and len(lines) > 2 and chance.random() < setback:
                _top_off(it, (lines.pop(end) + lines[end]) / 2, y)
    for left, right in itertools.pairwise(lines):
        _top_off(it, (left + right) / 2, y)


def _storey(it: Building, lines: list[float], floor: float, pillar: tuple[str, ...], beam: str) -> float:
    thickness, materials = FORMS[pillar[0]].height, [it.either() for _ in pillar]
    faces = []
    for line in lines:
        inward = (line == lines[0]) - (line == lines[-1])
        # A thin pillar cannot carry two beams.
        posts = spread(2 if thickness < 1 and not inward else 1, thickness + JOINT)
        centres = [line + post + inward * (thickness / 2 + JOINT) for post in posts]
        for x in centres:
            y = floor
            for form, material in zip(pillar, materials, strict=True):
                y = it.put(form, x, y, material, upright=True)
        faces.append((centres[0] - thickness / 2, centres[-1] + thickness / 2))
    for (_, left), (right, _) in itertools.pairwise(faces):
        _furnish(it, (left + right) / 2, floor, right - left, y - floor)
    middle, bays = (lines[0] + lines[-1]) / 2, len(lines) - 1
    for _ in range(1 + (it.chance.random() < 0.2)):
        y = it.row(beam, bays, middle, y, it.main)
    return y


def _furnish(it: Building, x: float, y: float, width: float, height: float) -> None:
    kind = it.chance.random()
    if kind < 0.25 and width > 2.3:
        material, ceiling = it.either(), y + height
        while y + 1.2 < ceiling:
            y = it.put("2x4", x, y, material)
    elif kind < 0.4 and width > 2.9:
        it.nooks += (Nook(x + side * 0.7, y, 1.4) for side in (-1, 1))
    elif kind < 0.55 and height > 3:
        it.nooks.append(Nook(x, it.put("1x2", x, y, it.trim), min(width, height - 0.53)))
    else:
        it.nooks.append(Nook(x, y, min(width, height)))


def _top_off(it: Building, x: float, y: float) -> None:
    """On a beam, and no wider than the shortest."""
    material = it.either()
    match it.chance.choice(
        ("battlements", "cairn", "bricks", "boulders", "gable", "turret", "perch", "perch")
    ):
        case "battlements":
            it.row(it.chance.choice(("2x2", "1x1")), 3, x, y, material, gap=0.4)
        case "cairn":
            it.put("2x2", x, it.row("2x2", 2, x, y, material), material)
        case "bricks":
            it.nooks.append(Nook(x, it.put("2x4", x, y, material), 2.0, is_indoors=False))
        case "boulders":
            it.row("1x1", 2, x, y, material, gap=2.6)
            form, count = it.chance.choice((("large ball", 1), ("small ball", 2)))
            it.row(form, count, x, y, it.chance.choice((Material.STONE, material)))
        case "gable":
            it.put("2x4", x, y, material, upright=True)
            for side in (-1, 1):
                it.lean("1x4", x + side * 0.525, y, side, math.radians(27), Material.WOOD)
        case "turret":
            for side in (-1, 1):
                eaves = it.put("1x4", x + side * 1.3, y, material, upright=True)
            it.put("1x2", x, it.put("1x8", x, eaves, it.main), material)
            it.nooks.append(Nook(x, y, 2.05))
        case "perch":
            it.nooks.append(Nook(x, y, _OPEN_AIR, is_indoors=False))


def rampart(it: Building) -> None:
    """Bricks in a running bond, with a room on top."""
    bricks, y = it.chance.randint(3, 3 + it.size), 0.0
    for course in range(it.chance.randint(3, 4 + it.size)):
        is_offset = course % 2
        for side in (-1, 1) if is_offset else ():
            it.put("1x2", side * (bricks * 1.045 - 0.52), y, it.trim, upright=True)
        y = it.row("2x4", bricks - is_offset, 0, y, it.either())
    y = it.put("1x8", 0, y, it.main)
    it.nooks.append(Nook(0, y, 2.0))
    for side in (-1, 1):
        eaves = it.put("2x4", side * 1.53, y, it.trim, upright=True)
    _top_off(it, 0, it.put("1x8", 0, eaves, it.main))


def tent(it: Building) -> None:
    """Planks that lean on a column."""
    y = 0.0
    for form in ("2x4", "2x4", "2x2"):
        y = it.put(form, 0, y, it.main, upright=True)
    for side in (-1, 1):
        it.lean("1x10", side * 0.53, 0, side, math.radians(33), Material.WOOD)
        it.put("2x2", side * 4.3, 0, it.trim)
        it.nooks.append(Nook(side * 1.3, 0, 1.4))


def column(it: Building) -> None:
    y = 0.0
    for _ in range(it.chance.randint(2, 4 + it.size)):
        y = it.put("2x4", 0, y, it.main)
    it.nooks.append(Nook(0, it.put("1x4", 0, y, it.trim), 2.0, is_indoors=False))


def rubble(it: Building) -> None:
    y, form = 0.0, it.chance.choice(("2x2", "2x2", "1x2"))
    for count in range(it.chance.randint(3, 4), it.chance.randint(0, 1), -1):
        y = it.row(form, count, 0, y, it.either())


def ridge(it: Building) -> None:
    """Pigs in the lee of a rock."""
    height = it.chance.uniform(2.5, 6)
    it.hill(-0.7, 0.7, height, slope=0.5)
    if it.chance.random() < 0.6:
        it.put("large ball", 0, height, Material.STONE)
    it.nooks += (Nook(height / 2 + x, 0, 2.1) for x in (2, 4.2))
    it.put("2x4", height / 2 + 6, 0, it.main, upright=True)


def chute(it: Building) -> None:
    """Boulders on a ledge, and a slide from there down to a pen."""
    top, run, mouth = it.chance.uniform(7, 11), it.chance.uniform(4, 7), 3.0
    if it.chance.random() < 0.5:
        it.slab(-3, 0, top - 0.9, top)
        it.rock(((0, top - 0.9), (run, mouth - 0.9), (run, mouth), (0, top)))
        it.nooks.append(Nook(0, 0, 2.5))
    else:
        it.rock(((-4, 0), (run, 0), (run, mouth), (0, top), (-3, top)))
    it.row(*it.chance.choice((("large ball", 1), ("small ball", 2))), -1.3, top, Material.STONE)
    roof = ((1.5, top + 3), (run + 3, mouth + 2.5), (run + 3, mouth + 3.6), (1.5, top + 4.1))
    if it.chance.random() < 0.6:
        it.rock(roof)
    it.nooks += (Nook(run + x, 0, 2.1) for x in (1.3, 3.5))
    it.slab(run + 5, run + 6, 0, it.chance.uniform(1, 3))
