"""Drafts of deceptive levels. The first body of each is the key: the pig that the trick is about."""

import random
from collections.abc import Callable

from arena.level_files import Deception
from lab.levels.buildings import HOMES, pagoda, terrace
from lab.levels.plain import Style, build, materials_for, place, populate, width_of
from lab.levels.site import Site
from world.scene import Bird, Material, Scene

_GENTLE_BIRDS = (Bird.RED, Bird.RED, Bird.YELLOW, Bird.BLUE)
"""Blasts pass through rock, so the others would spoil a shelter."""
_SCREENS = ((Material.WOOD, Bird.RED), (Material.WOOD, Bird.YELLOW), (Material.STONE, Bird.BLACK))


def _lure(site: Site, chance: random.Random, style: Style, right: float, pigs: int, size: int = 2) -> None:
    """An ordinary building that ends at `right`."""
    design = chance.choice(HOMES if pigs < 3 else (terrace, pagoda))
    building = build(chance, design, materials_for(chance, style), size)
    populate(site, place(site, building, right - width_of(building), 0), chance, pigs, tnt_chance=pigs >= 3)


def _greedy(chance: random.Random, style: Style) -> Scene:
    """Only the first bird can reach the key, and a crowded house tempts it away."""
    site, first = Site(), chance.choice((Bird.YELLOW, Bird.BLACK, Bird.WHITE))
    if first is Bird.YELLOW:
        x, y = chance.uniform(53, 56), chance.uniform(11, 14)
        site.put("large pig", x, site.hill(x - 1.3, x + 1.3, y, slope=0.12))
        _lure(site, chance, style, chance.uniform(36, 41), 3)
    else:
        x, y = chance.uniform(44, 48), chance.uniform(2, 5)
        site.put("medium pig", x, site.hill(x - 3, x + 3, y))
        _seal(site, x, y)
        site.rock(((x + 1.7, y), (x + 3, y), (x + 3, y + 6), (x + 1.7, y + 5)))
        _lure(site, chance, style, x - y - chance.uniform(8, 10), 3)
    others = [bird for bird in _GENTLE_BIRDS if bird is not first]
    return site.scene([first, *chance.choices(others, k=4)])


def _seal(site: Site, x: float, y: float) -> None:
    """A closed cell for a medium pig."""
    outside = ((x - 1.7, y), (x - 1.7, y + 2.7), (x + 1.7, y + 2.7), (x + 1.7, y))
    site.rock((*outside, (x + 1.1, y), (x + 1.1, y + 2.1), (x - 1.1, y + 2.1), (x - 1.1, y)))


def _clearing(chance: random.Random, style: Style) -> Scene:
    """The key sits in a cliff, behind a screen that takes a whole bird to bring down."""
    site, face, sill = Site(), chance.uniform(39, 43), chance.uniform(6.5, 8.5)
    site.put("large pig", face + 2.2, sill)
    brow = sill + 3.4
    niche = ((face - 3, brow + 1), (face + 3.6, brow), (face + 3.6, sill), (face, sill))
    site.rock(((face, 0), (face + 11, 0), (face + 6, brow + 2.5), (face - 3, brow + 2), *niche))
    material, first = chance.choice(_SCREENS)
    x = face - chance.uniform(9, 10.5)
    y = site.hill(x - 1.1, x + 1.1, sill + 0.5, slope=0.12)
    while y < sill + 7.5:
        y = site.put(chance.choice(("hollow square", "2x4", "2x4")), x, y, material)
    _lure(site, chance, style, x - 3, chance.randint(1, 2), size=1)
    return site.scene([first, *[Bird.RED] * 4])


def _bounce(chance: random.Random, style: Style) -> Scene:
    """The key's cave opens away from the sling, onto a wall."""
    site, wall = Site(), chance.uniform(43, 48)
    mouth, roof = wall - chance.uniform(3.5, 4.5), chance.uniform(5, 7)
    back = mouth - chance.uniform(5, 6)
    site.put("medium pig", back + 2.5, 0)
    cave = ((back, 0), (back, 3), (mouth, 3.8), (mouth, roof))
    site.rock((*cave, (back - 1, roof + 1), (back - 3, 0)))
    height = roof + chance.uniform(7, 10)
    site.rock(((mouth - 1, 0), (wall + 5, 0), (wall + 2, height), (wall - 1, height), (wall, 3)))
    _lure(site, chance, style, back - 4, 2)
    return site.scene([Bird.RED, *chance.choices(_GENTLE_BIRDS, k=4)])


def _chain(chance: random.Random, style: Style) -> Scene:
    """No bird gets in. A boulder that plugs a shaft does, or a fuse of TNT."""
    site, x = Site(), chance.uniform(42, 46)
    if chance.random() < 0.5:
        site.put("medium pig", x + 1.2, 0)
        sill = chance.uniform(8, 11)
        site.slab(x - 3, x - 1.2, 0, sill)
        site.put("large ball", x - 1.7, sill, Material.STONE)
        hood = ((x - 2, sill + 2.2), (x + 2.4, sill + 2.2), (x + 2.4, 0), (x + 7, 0), (x + 4, sill + 3.5))
        site.rock((*hood, (x - 2, sill + 3.2)))
        site.rock(((x - 1.2, 0), (x + 0.2, 0), (x - 1.2, 2.5)))
        _lure(site, chance, style, x - 8, 2)
    else:
        site.put("medium pig", x + 3, 0)
        _seal(site, x + 3, 0)
        y = 0.0
        for _ in range(chance.randint(2, 3)):
            site.put("tnt", x, y)
            y = site.slab(x - 1.3, x + 1.3, y + 2.2, y + 2.8)
        site.slab(x - 2.3, x - 1.3, 0, y)
        site.rock(((x + 1.3, 2.7), (x + 4.7, 2.7), (x + 4.7, 0), (x + 9, 0), (x + 4, y), (x + 1.3, y)))
        site.put("tnt", x, y)
        _lure(site, chance, style, x - 8, 2)
    return site.scene(chance.choices(_GENTLE_BIRDS, k=5))


DRAFTS: dict[Deception, Callable[[random.Random, Style], Scene]] = {
    Deception.GREEDY: _greedy,
    Deception.CLEARING: _clearing,
    Deception.BOUNCE: _bounce,
    Deception.CHAIN: _chain,
}
