"""Quick random scenes to practise on, with every bird and every kind of node. None is proven winnable."""

import random

from lab.levels.site import Site
from world.catalogue import FORMS
from world.scene import Bird, Material, Scene

_MATERIALS = (Material.WOOD, Material.ICE, Material.STONE)
_PLOT = 5.6
"""Metres: the widest building, and a gap."""


def random_scene(chance: random.Random) -> Scene:
    site = Site()
    plots = chance.randint(2, 4)
    first = chance.uniform(24, 47 - _PLOT * (plots - 1))
    floor = 0.0
    if chance.random() < 0.35:
        floor = site.hill(first - _PLOT / 2, first + _PLOT * (plots - 0.5), chance.uniform(1, 5))
    has_pig = [True, *(chance.random() < 0.5 for _ in range(plots - 1))]
    for plot, is_home in enumerate(reversed(has_pig)):
        build = _house if is_home else chance.choice((_house, _stack, _stack))
        build(site, first + _PLOT * plot, floor, chance, is_home)
    return site.scene(chance.choices(list(Bird), k=chance.randint(3, 5)))


def _material(chance: random.Random) -> Material:
    return chance.choices(_MATERIALS, weights=(3, 2, 2))[0]


def _house(site: Site, x: float, y: float, chance: random.Random, is_home: bool) -> None:
    storeys = chance.randint(1, 3)
    pig_storey = chance.randrange(storeys) if is_home else None
    roof, material = chance.choice(("1x8", "1x10")), _material(chance)
    for storey in range(storeys):
        post = chance.choice(("1x4", "1x8", "1x8", "2x4"))
        if storey == pig_storey or chance.random() < 0.2:
            pigs = ("small pig", "medium pig") + (("helmet pig", "large pig") if post == "1x8" else ())
            site.put(chance.choice(pigs), x, y)
        elif chance.random() < 0.25:
            site.put("tnt", x, y)
        y = site.storey(x, y, post, roof, material, material if chance.random() < 0.6 else _material(chance))
        if chance.random() < 0.4:
            material = _material(chance)
    _crown(site, x, y, chance)


def _stack(site: Site, x: float, y: float, chance: random.Random, _is_home: bool) -> None:
    form, material = chance.choice(("2x4", "hollow square", "2x2")), _material(chance)
    columns = (-0.5, 0.5) if chance.random() < 0.4 else (0,)
    for column in columns:
        top, centre = y, x + column * (FORMS[form].width + 0.05)
        for _ in range(chance.randint(1, 4)):
            top = site.put(form, centre, top, material)
    _crown(site, centre, top, chance)


def _crown(site: Site, x: float, y: float, chance: random.Random) -> None:
    match chance.choices(("ball", "tnt", "small pig", "block", ""), weights=(4, 1, 1, 2, 2))[0]:
        case "ball":
            material = chance.choice((Material.WOOD, Material.STONE))
            site.put(chance.choice(("small ball", "large ball")), x, y, material)
        case "block":
            site.put(chance.choice(("2x2", "1x2", "hollow triangle")), x, y, _material(chance))
        case name if name:
            site.put(name, x, y)
