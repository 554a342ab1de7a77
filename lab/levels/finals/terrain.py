"""The ground under the structures and under the sling. All pieces are convex, which is quick to simulate."""

import itertools
import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from lab.levels.site import Site

LANDS = (
    "flat",
    "flat",
    "plinth",
    "plateau",
    "dome",
    "rising",
    "falling",
    "hills",
    "pillars",
    "islands",
    "bridge",
    "basin",
)

_DECK = 0.9


class Plot(NamedTuple):
    left: float
    right: float
    y: float


def heights_for(land: str, count: int, chance: random.Random) -> list[float]:
    """Of that many plots, from left to right."""
    match land:
        case "flat":
            return [0.0] * count
        case "plinth" | "basin":
            return [chance.uniform(0.6, 1.5)] * count
        case "plateau" | "dome" | "bridge":
            return [chance.uniform(2.5, 6)] * count
        case "rising" | "falling":
            steps = list(itertools.accumulate(chance.uniform(0.8, 9 / max(2, count)) for _ in range(count)))
            return steps if land == "rising" else steps[::-1]
        case "islands":
            return [chance.uniform(3.5, 10) for _ in range(count)]
    return [chance.choice((0.6, chance.uniform(2, 7))) for _ in range(count)]


def shape_land(site: Site, land: str, plots: Sequence[Plot], chance: random.Random) -> None:
    first, last = plots[0], plots[-1]
    match land:
        case "flat":
            if chance.random() < 0.4:
                site.hill(last.right + 5, last.right + 5.3, chance.uniform(1.5, 4))
        case "islands":
            for left, right, y in plots:
                keel = chance.choice((0, 0.8))
                site.rock(((left + keel, y - _DECK), (right - keel, y - _DECK), (right, y), (left, y)))
        case "pillars":
            for left, right, y in plots:
                site.hill(left, right, y, slope=0.1)
        case "bridge":
            site.slab(first.left - 2, last.right + 2, first.y - _DECK, first.y)
            piers = chance.randint(2, 4)
            for pier in range(piers):
                x = first.left + (last.right - first.left) * pier / (piers - 1)
                site.slab(x - 1, x + 1, 0, first.y - _DECK / 2)
        case "dome":
            _dome(site, first.left, last.right, first.y)
        case _:
            _ridge_line(site, plots, slope=chance.uniform(0.4, 1.5))
    if land == "basin":
        for edge, side in ((first.left, -1), (last.right, 1)):
            height = chance.uniform(3, 6 + 2 * side)
            x = edge + side * (0.6 * height + 0.5)
            site.hill(x - 0.5, x + 0.5, height, slope=0.6)


def _ridge_line(site: Site, plots: Sequence[Plot], slope: float) -> None:
    first, last = plots[0], plots[-1]
    line = [(x, plot.y) for plot in plots for x in (plot.left, plot.right)]
    line = [(first.left - slope * first.y, 0.0), *line, (last.right + slope * last.y, 0.0)]
    # One piece for each straight stretch.
    for y, points in itertools.groupby(line, key=lambda point: point[1]):
        columns = [x for x, _ in points]
        if len(columns) > 1:
            site.slab(columns[0], columns[-1], 0, y)
    for (left, start), (right, end) in itertools.pairwise(line):
        if start != end:
            site.rock(tuple(dict.fromkeys(((left, 0.0), (right, 0.0), (right, end), (left, start)))))


def _dome(site: Site, left: float, right: float, height: float) -> None:
    arc = [(1.2 * height * math.cos(turn), height * math.sin(turn)) for turn in (0, 0.55, 1.1, math.pi / 2)]
    site.rock((*((right + x, y) for x, y in arc), *((left - x, y) for x, y in reversed(arc))))


def add_overhang(site: Site, left: float, right: float, top: float, chance: random.Random) -> None:
    """A cliff behind the structures, whose brow shields the rear of them from high shots."""
    edge, roof = right - chance.uniform(0.2, 0.5) * (right - left), top + chance.uniform(1, 3)
    site.rock(((right + 1, 0), (right + 6, 0), (right + 4, roof + 1), (right + 1, roof + 2)))
    site.rock(((edge, roof + 1), (right + 1.5, roof), (right + 1.5, roof + 2), (edge, roof + 2.2)))


def raise_sling(site: Site, lift: float, chance: random.Random) -> None:
    """Ground at that height from the sling back to the last waiting bird."""
    back, front = -9.0, chance.uniform(1.2, 3)
    match chance.choice(("mound", "dome", "cliff", "ledge", "steps") if lift > 2 else ("mound", "cliff")):
        case "mound":
            site.hill(back, front, lift, slope=chance.uniform(0.3, 0.9))
        case "dome":
            _dome(site, back, 1, lift)
        case "cliff":
            site.slab(back - chance.uniform(0, 12), front, 0, lift)
        case "ledge":
            site.slab(back, front, lift - _DECK, lift)
        case "steps":
            for step in range(3):
                site.slab(back - step, front + 2 * step, 0, lift * (1 - step / 3))
