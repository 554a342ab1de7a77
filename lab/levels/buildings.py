"""Random buildings, each around x = 0 on level ground, with nooks for pigs and TNT."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lab.levels.site import Site
from world.catalogue import FORMS
from world.scene import Material

JOINT = 0.02
"""Metres between neighbours."""
_OPEN_AIR = 3.0


class Nook(NamedTuple):
    x: float
    y: float
    room: float
    """The side of the largest square that fits."""
    is_indoors: bool = True


class Building(Site):
    def __init__(self, chance: random.Random, materials: Sequence[Material], size: int) -> None:
        """`size` is from 1 to 3. The first of the two materials bears, and the second trims."""
        super().__init__()
        self.chance, self.size = chance, size
        self.main, self.trim = materials
        self.nooks: list[Nook] = []

    def either(self) -> Material:
        return self.chance.choice((self.main, self.trim))

    def move_to(self, site: Site, x: float, y: float) -> list[Nook]:
        """Copies it with its (0, 0) at (x, y), and gives the nooks of the copy."""
        site.add(self, x, y)
        return [nook._replace(x=nook.x + x, y=nook.y + y) for nook in self.nooks]

    def row(self, form: str, count: int, x: float, y: float, material: Material, gap: float = JOINT) -> float:
        for offset in spread(count, FORMS[form].width + gap):
            top = self.put(form, x + offset, y, material)
        return top

    def room(
        self, x: float, y: float, post: str, roof: str, walls: Material, top: Material, mat: bool = False
    ) -> float:
        """A mat keeps a pig from rolling off a joint in the floor."""
        floor = self.put("1x2", x, y, top) if mat else y
        inside = min(y + FORMS[post].width - floor, FORMS[roof].width - 2 * FORMS[post].height)
        self.nooks.append(Nook(x, floor, inside))
        return self.storey(x, y, post, roof, walls, top)


def spread(count: int, step: float) -> list[float]:
    return [(place - (count - 1) / 2) * step for place in range(count)]


def terrace(it: Building) -> None:
    """Rooms side by side, in stairs or a skyline."""
    bays, roof = it.chance.randint(2, max(2, it.size + 1)), "1x8"
    heights = [it.chance.randint(1, it.size + 1) for _ in range(bays)]
    if it.chance.random() < 0.6:
        heights.sort()
    posts = it.chance.choices(("1x4", "1x8"), (2, 1), k=max(heights))
    for x, height in zip(spread(bays, FORMS[roof].width + JOINT), heights, strict=True):
        y = 0.0
        for post in posts[:height]:
            y = it.room(x, y, post, roof, it.main, it.trim)
        crown(it, x, y)


def pagoda(it: Building) -> None:
    """Each floor has one room fewer than the floor below."""
    roof, y = it.chance.choice(("1x8", "1x10")), 0.0
    for bays in range(min(3, it.size + 1), 0, -1):
        post, walls = it.chance.choice(("1x4", "1x4", "1x8", "2x4")), it.either()
        for x in spread(bays, FORMS[roof].width + JOINT):
            top = it.room(x, y, post, roof, walls, it.main, mat=y > 0)
        y = top
    crown(it, 0, y)


def tower(it: Building) -> None:
    y = it.row("2x4", 3, 0, 0, it.trim) if it.chance.random() < 0.5 else 0.0
    if it.chance.random() < 0.5:
        for side in (-1, 1):
            it.put("triangle", side * 4.25, 0, it.trim, upright=side < 0)
    for floor in range(it.chance.randint(2, it.size + 1)):
        post = it.chance.choice(("2x4", "1x8")) if floor == 0 else it.chance.choice(("1x4", "1x8"))
        y = it.room(0, y, post, "1x10" if floor == 0 else "1x8", it.either(), it.main)
    crown(it, 0, y)


def keep(it: Building) -> None:
    """Thick walls under a lintel, with turrets."""
    y = 0.0
    for _ in range(it.chance.randint(1, min(2, it.size))):
        courses = it.chance.choice((("2x4", "2x2", "2x4"), ("hollow square", "2x4"), ("2x4", "2x4")))
        materials = [it.either() for _ in courses]
        for side in (-1, 1):
            top = y
            for form, material in zip(courses, materials, strict=True):
                top = it.row(form, 2 if form == "2x2" else 1, side * 2.6, top, material, gap=0)
        it.nooks.append(Nook(0, y, min(3.0, top - y)))
        y = it.put("1x10", 0, top, it.main)
        for side in (-1, 1):
            it.put("1x2", side * 3.13, top, it.trim)
    crown(it, 0, y)


def temple(it: Building) -> None:
    """A colonnade under a stepped pediment."""
    bays, step = it.chance.randint(2, max(2, it.size)), FORMS["1x8"].width + JOINT
    shaft = it.chance.choice((("2x4",), ("2x4", "2x2"), ("1x4", "2x2")))
    for x in spread(bays + 1, step):
        y = it.put("1x2", x, 0, it.trim)
        for form in shaft:
            y = it.put(form, x, y, it.main, upright=True)
    it.nooks += (Nook(x, 0, min(y, 3.0)) for x in spread(bays, step))
    y = it.row("1x8", bays, 0, y, it.trim)
    for count in range(2 * bays - 1, 0, -2):
        for side in (-1, 1) if count > 1 else ():
            it.put("1x2", side * (count * 1.05 + 0.55), y, it.main)
        y = it.row("2x4", count, 0, y, it.either())
    it.put("hollow triangle", 0, y, it.trim)


def crib(it: Building) -> None:
    """Planks and spacers in turn: heavy, and hard to topple."""
    y = 0.0
    for _ in range(it.chance.randint(2, it.size + 2)):
        y = it.row("2x2", 3, 0, y, it.trim, gap=0.45)
        y = it.put("1x8", 0, y, it.main)
    if it.chance.random() < 0.5:
        y = it.room(0, y, "1x4", "1x8", it.main, it.main)
    crown(it, 0, y)


def pyramid(it: Building) -> None:
    form, y = it.chance.choice(("hollow square", "2x4")), 0.0
    for count in range(min(3, it.size + 1) + (form == "2x4"), 0, -1):
        y = it.row(form, count, 0, y, it.either())
    it.nooks.append(Nook(0, y, 2.0, is_indoors=False))


def stilts(it: Building) -> None:
    for x in spread(it.chance.randint(2, 3), 3.2):
        y = it.put("2x4", x, 0, it.trim)
        y = it.put(it.chance.choice(("1x4", "1x8", "1x10")), x, y, it.main, upright=True)
        it.nooks.append(Nook(x, it.put("1x4", x, y, it.trim), 2.0, is_indoors=False))


def palisade(it: Building) -> None:
    """Slabs that fall on what stands behind them."""
    for x in spread(it.chance.randint(2, 3), it.chance.uniform(1.2, 2.2)):
        y = it.put("2x4", x, 0, it.main, upright=True)
        y = it.put(it.chance.choice(("1x8", "1x10")), x, y, it.either(), upright=True)
        it.put("2x2", x, y, it.trim)


def crown(it: Building, x: float, y: float) -> None:
    """On a roof at least 4 m wide."""
    material = it.either()
    match it.chance.choice(("battlements", "boulder", "gable", "cairn", "spire", "perch", "perch")):
        case "battlements":
            it.row("2x2", 3, x, y, material, gap=0.45)
        case "boulder":
            it.row("1x1", 2, x, y, material, gap=2.4)
            it.put("large ball", x, y, Material.STONE)
        case "gable":
            for side in (-1, 1):
                it.put("triangle", x + side * 1.045, y, material, upright=side < 0)
        case "cairn":
            for count in (3, 2, 1):
                y = it.row("2x2", count, x, y, material)
        case "spire":
            it.put("hollow triangle", x, it.put("hollow square", x, y, material), it.trim)
        case "perch":
            it.row("1x1", 2, x, y, material, gap=3.0)
            it.nooks.append(Nook(x, y, _OPEN_AIR, is_indoors=False))


Design = Callable[[Building], None]
HOMES: tuple[Design, ...] = (terrace, pagoda, tower, keep, temple)
OUTWORKS: tuple[Design, ...] = (crib, pyramid, stilts, palisade, tower, keep)
