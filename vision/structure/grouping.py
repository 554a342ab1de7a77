"""Where the network missed a seam or saw one too many, the catalogue decides."""

from collections.abc import Callable

import numpy as np
import shapely

from vision.structure.cores import Cores
from vision.structure.forms import WORST_MISFIT, FormFit, fit_forms
from vision.structure.network import RIM, CellKind, Indices
from world.catalogue import FORMS

_FORMLESS = (CellKind.PROP, CellKind.PLATFORM)
_SMALLEST_AREA = 3.0
_SUSPECT = 1.2
"""The misfit from which a core is looked at again."""
_THRESHOLDS = (0.7, 0.85, 0.95)
_SIDES = [FORMS[name].width for name in ("1x1", "1x2", "1x4", "1x8", "1x10")]
_JOINS = 2
_CRACKED = 0.17
"""The damage from which a core may be a piece of a larger block."""
_COST_OF_A_BODY = 70.0
_COST_OF_CUTTING = 12.0
_WORTH_SPLITTING = 0.85
# These bound the time, whatever the picture.
_MOST_REPAIRS, _MOST_CUTS, _LARGEST_AREA = 16, 3, 3000


def first_fits(cores: Cores, zoom: float) -> list[FormFit]:
    groups = cores.split(np.arange(len(cores.points)), 0.5, reach=1)
    return [found for found in fit_forms(cores, groups, zoom) if found.area >= 1]


def regroup(cores: Cores, fits: list[FormFit], zoom: float) -> list[FormFit]:
    """Splits and joins the cores that fit no form well, where that explains them better."""
    suspect = _most_suspect(fits, _is_suspect)
    pieces = [found for number, found in enumerate(fits) if number not in suspect]
    pieces += [piece for number in suspect for piece in _split(cores, fits[number], zoom, _MOST_CUTS)]
    for _ in range(_JOINS):
        pieces = _joined(cores, pieces, zoom)
    return pieces


def _is_suspect(found: FormFit) -> bool:
    return found.misfit > _SUSPECT and found.kind not in _FORMLESS and found.area < _LARGEST_AREA


def _may_be_a_piece(found: FormFit) -> bool:
    """Cracks can pass for seams."""
    return _is_suspect(found) or (found.damage > _CRACKED and found.kind not in _FORMLESS)


def _most_suspect(fits: list[FormFit], is_suspect: Callable[[FormFit], bool]) -> list[int]:
    numbers = (number for number, found in enumerate(fits) if is_suspect(found))
    return sorted(numbers, key=lambda number: -_cost([fits[number]]))[:_MOST_REPAIRS]


def _cost(fits: list[FormFit]) -> float:
    """How badly these bodies explain their pixels."""
    return sum(
        _COST_OF_A_BODY
        + found.area * (1 if found.kind in _FORMLESS else min(found.misfit, WORST_MISFIT) ** 2)
        for found in fits
    )


def _split(cores: Cores, whole: FormFit, zoom: float, depth: int) -> list[FormFit]:
    if not depth or not _is_suspect(whole):
        return [whole]
    ways = [cores.split(whole.group, threshold, reach=3) for threshold in _THRESHOLDS]
    ways = [way for way in ways if len(way) > 1 and sum(map(len, way)) > 0.9 * len(whole.group)]
    if whole.misfit > WORST_MISFIT and whole.roundness < 0.3:
        ways += _cuts(cores, whole.group, zoom)
    if not ways:
        return [whole]
    fits = iter(fit_forms(cores, [group for way in ways for group in way], zoom))
    parts = min(([next(fits) for _ in way] for way in ways), key=_cost)
    pieces = [piece for part in parts for piece in _split(cores, part, zoom, depth - 1)]
    cut_away = whole.area - sum(piece.area for piece in pieces)
    if _cost(pieces) + _COST_OF_CUTTING * cut_away > _WORTH_SPLITTING * _cost([whole]):
        return [whole]
    return pieces


def _cuts(cores: Cores, group: Indices, zoom: float) -> list[list[Indices]]:
    """The straight cuts that take a whole block off one of the core's four ends."""
    points, weights = cores.points[group], cores.weights[group]
    offsets = points - points.mean()
    offsets *= np.exp(-0.25j * np.angle((offsets**4).sum()))
    ways = []
    for along in (offsets.real, -offsets.real, offsets.imag, -offsets.imag):
        from_edge = along - along[weights >= weights.max() / 2].min() + RIM + 0.5
        for side in _SIDES:
            end, rest = group[from_edge < side * zoom - RIM], group[from_edge > side * zoom + RIM]
            if min(len(end), len(rest)) > _SMALLEST_AREA:
                ways.append([end, rest])
    ends = fit_forms(cores, [end for end, _ in ways], zoom)
    return [way for way, end in zip(ways, ends, strict=True) if end.misfit < _SUSPECT]


def _joined(cores: Cores, pieces: list[FormFit], zoom: float) -> list[FormFit]:
    pairs = _neighbours(cores, pieces, _most_suspect(pieces, _may_be_a_piece))
    unions = fit_forms(
        cores, [np.concatenate([pieces[one].group, pieces[other].group]) for one, other in pairs], zoom
    )
    gains = [
        _cost([pieces[one], pieces[other]]) - _cost([union])
        for (one, other), union in zip(pairs, unions, strict=True)
    ]
    joined, used = [], set[int]()
    for number in np.argsort(gains)[::-1].tolist():
        one, other = pairs[number]
        if gains[number] <= 0 or unions[number].misfit >= WORST_MISFIT or not used.isdisjoint((one, other)):
            continue
        if gains[number] > _COST_OF_A_BODY or not _has_clear_seam(cores, pieces[one], pieces[other]):
            joined.append(unions[number])
            used.update(pairs[number])
    return joined + [piece for number, piece in enumerate(pieces) if number not in used]


def _has_clear_seam(cores: Cores, one: FormFit, other: FormFit) -> bool:
    """Not even their faintest pixels touch."""
    return bool(np.abs(cores.points[one.group, None] - cores.points[other.group]).min() > 1)


def _neighbours(cores: Cores, pieces: list[FormFit], chosen: list[int]) -> list[tuple[int, int]]:
    """Pairs of a chosen piece and another whose boxes are no more than a seam apart."""
    if not chosen:
        return []
    points = cores.points[np.concatenate([piece.group for piece in pieces])]
    planes, starts = (
        np.array([points.real, points.imag]),
        np.cumsum([0, *(len(each.group) for each in pieces[:-1])]),
    )
    low, high = np.minimum.reduceat(planes, starts, axis=1), np.maximum.reduceat(planes, starts, axis=1)
    boxes = np.asarray(shapely.box(*(low - RIM - 0.5), *(high + RIM + 0.5)))
    near = shapely.STRtree(boxes).query(boxes[chosen]).T.tolist()
    return [(chosen[one], other) for one, other in near if chosen[one] != other]
