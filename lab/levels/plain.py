"""Drafts of levels that are what they look like: buildings in a landscape."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lab.levels.buildings import HOMES, OUTWORKS, Building, Design, Nook
from lab.levels.site import Site
from world.catalogue import FORMS
from world.scene import BUILDING_MATERIALS, Bird, Material, Scene

_MOST_BIRDS = 5
_BEST_AGAINST = {Material.ICE: Bird.BLUE, Material.WOOD: Bird.YELLOW, Material.STONE: Bird.BLACK}
_PIGS = {"small pig": 4, "medium pig": 5, "large pig": 2, "helmet pig": 2}
_LANDS = ("flat", "plateau", "stairs", "rockfall", "pillars", "valley", "overhang")
_ELBOW_ROOM = 0.2
_WIDEST = 28.0
_FARTHEST = 52.0
"""Metres: a bird can still come down on all that is nearer."""


class Style(NamedTuple):
    """The ranges that a draft is drawn from."""

    sizes: tuple[int, ...]
    buildings: tuple[int, ...]
    pigs: tuple[int, ...]
    material_weights: tuple[float, float, float]
    """Of ice, wood and stone."""
    tnt_chance: float
    kinds_of_bird: tuple[int, ...]
    red_and_white: tuple[float, float]
    """Their weights. The other birds share a weight of 1, by the blocks that they are best against."""


def draft(chance: random.Random, style: Style, turn: int) -> Scene:
    """Landscapes and main buildings take turns, or the easiest to prove would crowd out the rest."""
    site, design, land = Site(), HOMES[turn % len(HOMES)], _LANDS[turn % len(_LANDS)]
    materials = materials_for(chance, style)
    designs = [design, *chance.choices((*OUTWORKS, *HOMES[:2]), k=chance.choice(style.buildings) - 1)]
    buildings = [build(chance, each, materials, chance.choice(style.sizes)) for each in designs]
    while sum(map(width_of, buildings)) > _WIDEST and len(buildings) > 1:
        buildings.pop()
    if len(buildings) == 3 and width_of(buildings[1]) < _WIDEST / 3 and chance.random() < 0.6:
        buildings = [buildings[1], buildings[0], buildings[1]]
    else:
        chance.shuffle(buildings)
    nooks = _lay_out(site, buildings, land, chance)
    populate(site, nooks, chance, chance.choice(style.pigs), style.tnt_chance)
    return site.scene(flock(chance, site.scene(()), style))


def materials_for(chance: random.Random, style: Style) -> list[Material]:
    """Three, not all alike."""
    while len(set(materials := chance.choices(BUILDING_MATERIALS, style.material_weights, k=3))) == 1:
        pass
    return materials


def build(chance: random.Random, design: Design, materials: Sequence[Material], size: int) -> Building:
    building = Building(chance, chance.sample(materials, 2), size)
    design(building)
    return building


def place(site: Site, building: Building, left: float, y: float) -> list[Nook]:
    return building.move_to(site, left - building.bounds()[0], y)


def width_of(building: Building) -> float:
    left, right, _ = building.bounds()
    return right - left


def populate(site: Site, nooks: Sequence[Nook], chance: random.Random, pigs: int, tnt_chance: float) -> None:
    """Most pigs live indoors."""
    free = sorted(nooks, key=lambda nook: chance.random() - 0.4 * nook.is_indoors)
    for nook in free[:pigs]:
        fitting = [name for name in _PIGS if FORMS[name].width + _ELBOW_ROOM <= nook.room]
        site.put(chance.choices(fitting, [_PIGS[name] for name in fitting])[0], nook.x, nook.y)
    if chance.random() < tnt_chance:
        roomy = [nook for nook in free[pigs:] if nook.room >= FORMS["tnt"].width + _ELBOW_ROOM]
        for nook in roomy[: chance.randint(1, 2)]:
            site.put("tnt", nook.x, nook.y)


def flock(chance: random.Random, scene: Scene, style: Style) -> list[Bird]:
    """As in the game, the birds mostly suit the blocks."""
    kinds = chance.choice(style.kinds_of_bird)
    blocks = Counter(_BEST_AGAINST[body.material] for body in scene.blocks)
    others = dict(zip((Bird.RED, Bird.WHITE), style.red_and_white, strict=True))
    weights = [others.get(bird, blocks[bird] / blocks.total()) for bird in Bird]
    chosen = chance.choices(list(Bird), weights, k=kinds)
    return [chosen[turn % kinds] for turn in range(_MOST_BIRDS)]


def _lay_out(site: Site, buildings: Sequence[Building], land: str, chance: random.Random) -> list[Nook]:
    gap = chance.choice((0.3, 1.0, 3.0))
    span = sum(map(width_of, buildings)) + gap * (len(buildings) - 1)
    start = left = max(22.0, chance.uniform(_FARTHEST - 10, _FARTHEST) - span)
    y = site.hill(start - 1, start + span + 1, chance.uniform(1, 5)) if land == "plateau" else 0.0
    nooks, top = [], 0.0
    for building in buildings:
        right = left + width_of(building)
        if land == "stairs":
            y = site.hill(left - gap / 2, start + span + 1, y + chance.uniform(1, 3), slope=0 if y else 1)
        elif land == "pillars":
            y = site.slab(left - 0.1, right + 0.1, 0, chance.uniform(1, 6))
        nooks += place(site, building, left, y)
        if gap > 2 and land not in ("pillars", "stairs") and building is not buildings[-1]:
            nooks.append(Nook(right + gap / 2, y, gap, is_indoors=False))
        left, top = right + gap, max(top, y + building.bounds()[2])
    _add_scenery(site, land, start, start + span, top, chance)
    return nooks


def _add_scenery(site: Site, land: str, left: float, right: float, top: float, chance: random.Random) -> None:
    match land:
        case "valley":
            height = chance.uniform(3, 6)
            site.hill(left - height - 3, left - height - 1.5, height)
            site.put("large ball", left - height - 2, height, Material.STONE)
            site.hill(right + 6, right + 7, 5)
        case "rockfall":
            y = site.slab(left - 3.5, left + 0.5, top + 1.5, top + 2.5)
            for x in (left - 2.3, left - 0.3):
                site.put("large ball", x, y, Material.STONE)
        case "overhang":
            edge, roof = right - chance.uniform(0.3, 0.6) * (right - left), top + chance.uniform(1.5, 3)
            back = right + 1.5
            cliff = ((back, 0), (back + 6, 0), (back + 3, roof + 2.5), (edge, roof + 1), (edge, roof))
            site.rock((*cliff, (back, roof - 1)))
        case "flat" if chance.random() < 0.6:
            site.hill(right + 6, right + 6.3, chance.uniform(2, 4))
