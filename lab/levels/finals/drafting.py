"""Lays structures out on a terrain, and moves the pigs in."""

import random
from collections.abc import Sequence

from lab.levels import buildings
from lab.levels.buildings import Building, Design, Nook
from lab.levels.finals import structures
from lab.levels.finals.terrain import LANDS, Plot, add_overhang, heights_for, raise_sling, shape_land
from lab.levels.plain import Style, build, flock, populate, width_of
from lab.levels.site import Site
from world.constants import GRAVITY, Flight
from world.scene import BUILDING_MATERIALS, Material, Scene

_MAIN: tuple[Design, ...] = (
    *[structures.fort] * 5,
    *[structures.high_rise] * 2,
    structures.gallery,
    structures.rampart,
    buildings.temple,
)
_LESSER: tuple[Design, ...] = (
    *[structures.hut] * 2,
    *[structures.column] * 2,
    structures.high_rise,
    structures.tent,
    structures.rubble,
    buildings.keep,
    buildings.palisade,
    buildings.pyramid,
)
_ROCKS: tuple[Design, ...] = (structures.chute, structures.chute, structures.ridge)
_WIDEST = 35.0
_NEAREST = 17.0
_MARGIN = 0.4
"""Metres of level ground on each side of a structure."""
_RANGE = Flight().speed ** 2 / GRAVITY


def draft(chance: random.Random, style: Style) -> tuple[Scene, float]:
    """The scene, and the height of the ground that it has for the sling."""
    site, land = Site(), chance.choice(LANDS)
    lift = 0.0 if chance.random() < 0.2 else round(chance.uniform(1, 10), 1)
    materials = chance.choices(BUILDING_MATERIALS, style.material_weights, k=3)
    row = _row_of_structures(chance, style, materials)
    bounds = [building.bounds() for building in row]
    gap = chance.uniform(1.5, 3.5) if land in ("hills", "pillars", "islands") else chance.uniform(0.1, 2)
    span = sum(right - left + 2 * _MARGIN + gap for left, right, _ in bounds) - gap
    x = max(_NEAREST + lift / 2, chance.uniform(41, 50) + 0.8 * lift - span)
    plots, tops, nooks = [], [], []
    for building, (left, right, top), y in zip(row, bounds, heights_for(land, len(row), chance), strict=True):
        plots.append(Plot(x, x + right - left + 2 * _MARGIN, y))
        tops.append(y + top)
        nooks += building.move_to(site, x + _MARGIN - left, y)
        if land == "islands":
            nooks.append(Nook((plots[-1].left + plots[-1].right) / 2, 0, 2.5, is_indoors=False))
        x = plots[-1].right + gap
    if chance.random() < 0.3:
        plots[-1] = plots[-1]._replace(right=plots[-1].right + 3)
        nooks.append(Nook(plots[-1].right - 1.6, plots[-1].y, 2.6))
    shape_land(site, land, plots, chance)
    scenery = chance.random()
    if scenery < 0.1:
        add_overhang(site, plots[0].left, plots[-1].right, max(tops), chance)
    elif scenery < 0.35:
        top, plot = min(zip(tops, plots, strict=True))
        nooks += _float_over(site, plot, top, chance, materials)
    if lift:
        raise_sling(site, lift, chance)
    in_range = [nook for nook in nooks if _is_in_range(nook, lift)]
    populate(site, in_range, chance, chance.choice(style.pigs), style.tnt_chance)
    return site.scene(flock(chance, site.scene(()), style)), lift


def _row_of_structures(chance: random.Random, style: Style, materials: Sequence[Material]) -> list[Building]:
    """A main one, often between twins, and at times a rock behind them."""
    row = [build(chance, chance.choice(_MAIN), materials, chance.choice(style.sizes))]
    behind = [build(chance, chance.choice(_ROCKS), materials, 1)] if chance.random() < 0.25 else []
    room = _WIDEST - sum(width_of(building) for building in (*row, *behind))
    for _ in range(chance.choice(style.buildings) - 1):
        other = build(chance, chance.choice(_LESSER), materials, chance.randint(1, 2))
        sides = chance.choice(((0,), (len(row),), (len(row), 0)))
        if (needed := len(sides) * (width_of(other) + 2)) <= room:
            room -= needed
            for side in sides:
                row.insert(side, other)
    return row + behind


def _float_over(
    site: Site, plot: Plot, top: float, chance: random.Random, materials: Sequence[Material]
) -> list[Nook]:
    """A platform in the air, with a small structure on it."""
    building = build(chance, chance.choice((structures.hut, structures.rubble)), materials, 1)
    x, y, reach = (plot.left + plot.right) / 2, top + chance.uniform(3, 6), width_of(building) / 2 + _MARGIN
    if 2 * reach > plot.right - plot.left + 2 * _MARGIN:
        return []
    return building.move_to(site, x, site.slab(x - reach, x + reach, y - 0.9, y))


def _is_in_range(nook: Nook, lift: float) -> bool:
    """Under the highest that any full pull passes. The sling's own height is the margin."""
    return nook.y < lift + _RANGE / 2 - nook.x**2 / (2 * _RANGE)
