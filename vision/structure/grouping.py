"""Where the network missed a seam or saw one too many, the catalogue decides."""

import numpy as np
import shapely

from vision.structure.cores import Cores
from vision.structure.forms import WORST_MISFIT, Match, match
from vision.structure.network import Indices, Kind
from world.catalogue import FORMS
from world.scene import Shape

_SMALLEST_AREA = 3.0
_DOUBTFUL = 1.2
_THRESHOLDS = (0.7, 0.85, 0.95)
_SEAM = 3.0
_SIDES = sorted(
    {form.width for form in FORMS.values() if form.shape is Shape.RECTANGLE and form.name != "tnt"}
)
_COST_OF_A_BODY = 20.0
_MOST_REPAIRS = 40


def first_matches(cores: Cores, zoom: float) -> list[Match]:
    groups = cores.split(np.arange(len(cores.points)), 0.5, reach=1)
    return [found for found in match(cores, groups, zoom) if found.area >= _SMALLEST_AREA]


def regroup(cores: Cores, matches: list[Match], zoom: float) -> list[Match]:
    """Splits and joins the cores that fit no form well, where that explains them better."""
    worst = sorted(filter(_is_doubtful, matches), key=_cost, reverse=True)[:_MOST_REPAIRS]
    doubtful = {id(found) for found in worst}
    pieces = [found for found in matches if id(found) not in doubtful]
    pieces += [piece for found in worst for piece in _split(cores, found, zoom, depth=3)]
    return _joined(cores, pieces, zoom)


def _is_doubtful(found: Match) -> bool:
    return found.misfit > _DOUBTFUL and found.kind not in (Kind.PROP, Kind.PLATFORM)


def _cost(found: Match) -> float:
    misfit = 1.0 if found.kind in (Kind.PROP, Kind.PLATFORM) else min(found.misfit, WORST_MISFIT)
    return _COST_OF_A_BODY + found.area * misfit**2


def _split(cores: Cores, whole: Match, zoom: float, depth: int) -> list[Match]:
    if not depth or not _is_doubtful(whole):
        return [whole]
    ways = [cores.split(whole.group, threshold, reach=3) for threshold in _THRESHOLDS]
    ways = [way for way in ways if len(way) > 1 and sum(map(len, way)) > 0.9 * len(whole.group)]
    if whole.misfit > WORST_MISFIT and whole.roundness < 0.3:
        ways += _cuts(cores, whole, zoom)
    matches = iter(match(cores, [group for way in ways for group in way], zoom))
    best = min(([next(matches) for _ in way] for way in ways), key=_total_cost, default=[whole])
    if len(best) > 1:
        best = [piece for part in best for piece in _split(cores, part, zoom, depth - 1)]
    is_better = _total_cost(best) < 0.7 * _cost(whole)
    return [piece for piece in best if piece.area >= _SMALLEST_AREA] if is_better else [whole]


def _total_cost(matches: list[Match]) -> float:
    return sum(map(_cost, matches))


def _cuts(cores: Cores, whole: Match, zoom: float) -> list[list[Indices]]:
    """Straight cuts that take the side of some block off one of the core's four ends."""
    points = cores.points[whole.group]
    offsets = points - points.mean()
    turn = np.exp(-0.25j * np.angle((offsets**4).sum()))
    ways = []
    for quarter in (1, 1j, -1, -1j):
        along = (offsets * turn * quarter).real
        strong = along[cores.weights[whole.group] > 0.4]
        if not len(strong):
            break
        along, span = along - strong.min() + 1.5, np.ptp(strong) + 3
        for side in _SIDES:
            if side * zoom < span - 0.35 * zoom:
                way = [whole.group[along < side * zoom - 1], whole.group[along > side * zoom + 1]]
                if all(map(len, way)):
                    ways.append(way)
    return ways


def _joined(cores: Cores, pieces: list[Match], zoom: float) -> list[Match]:
    doubtful = [number for number, piece in enumerate(pieces) if _is_doubtful(piece)][:_MOST_REPAIRS]
    if not doubtful:
        return pieces
    points = cores.points[np.concatenate([piece.group for piece in pieces])]
    starts = np.cumsum([0] + [len(piece.group) for piece in pieces[:-1]])
    low, high = (
        each.reduceat(np.array([points.real, points.imag]), starts, axis=1)
        for each in (np.minimum, np.maximum)
    )
    boxes = np.asarray(shapely.box(*(low - _SEAM / 2), *(high + _SEAM / 2)))
    near = shapely.STRtree(boxes).query(boxes[doubtful]).T.tolist()
    pairs = [(doubtful[one], other) for one, other in near if doubtful[one] != other]
    unions = match(
        cores, [np.concatenate([pieces[one].group, pieces[other].group]) for one, other in pairs], zoom
    )
    gains = [
        _total_cost([pieces[number] for number in pair]) - _cost(union)
        for pair, union in zip(pairs, unions, strict=True)
    ]
    joined, used = [], set[int]()
    for number in np.argsort(gains)[::-1].tolist():
        if gains[number] > 0 and unions[number].misfit < WORST_MISFIT and used.isdisjoint(pairs[number]):
            joined.append(unions[number])
            used.update(pairs[number])
    return joined + [piece for number, piece in enumerate(pieces) if number not in used]
