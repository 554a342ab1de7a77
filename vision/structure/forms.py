"""Which form of the catalogue a core is, and how it is turned."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.structure.cores import Cores, Moments, moments
from vision.structure.network import COSINE, DAMAGE, RIM, ROUND, SINE, CellKind, Indices
from world.catalogue import FORMS, Form
from world.geometry import WALL_THICKNESS, own_outline
from world.scene import Material, Shape

WORST_MISFIT = 2.0
"""A core that is further than this from every form is unexplained."""

_FORMS = [form for form in FORMS.values() if Material.PIG not in form.strength]
_IS_BALL = np.array([form.shape is Shape.BALL for form in _FORMS])
_HOLLOW = (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
# A thin wall's area is hard to measure.
_SLACK = np.array([(1, 1, 2.5 if form.shape in _HOLLOW else 1, 1) for form in _FORMS])
_EROSION = 3.0
_ROUNDNESS_WEIGHT = 2.5
_IS_LONG = np.array([form.width > form.height for form in _FORMS])
_COMES_IN = np.array(
    [[kind.name in {each.name for each in form.strength} for form in _FORMS] for kind in CellKind]
)


class FormFit(NamedTuple):
    group: Indices
    kind: CellKind
    form: Form
    """The nearest one."""
    misfit: float
    """About pixels; infinite for a kind that has no forms."""
    centre: complex
    """Of the form's box, in pixels."""
    angle: float
    length: float
    """Of the core, in pixels."""
    area: float
    roundness: float
    damage: float


def fit_forms(cores: Cores, groups: Sequence[Indices], zoom: float) -> list[FormFit]:
    if not groups:
        return []
    found, votes = cores.measure(groups)
    ideal = _ideal_cores(round(zoom, 2))
    kinds = votes[:, 1:ROUND].argmax(axis=1) + 1
    scales = np.column_stack([ideal.size[:, :3], 3 * ideal.size[:, 0]])
    errors = (found.size[:, None] - ideal.size) / ((0.65 + 0.05 * scales) * _SLACK)
    # Cracks and chips eat into a core.
    errors = np.where(errors < 0, errors / (1 + _EROSION * votes[:, DAMAGE, None, None]), errors)
    roundness = _ROUNDNESS_WEIGHT * (votes[:, ROUND, None] ** 2 - _IS_BALL)
    misfits = np.sqrt((errors**2).sum(axis=2) + roundness**2)
    misfits[~_COMES_IN[kinds]] = np.inf
    nearest = misfits.argmin(axis=1)
    centres = np.where(_IS_LONG[nearest], found.middle, found.centre)
    # A few pixels say little of a square's angle, so the network's opinion is added.
    opinion = (2 * votes[:, COSINE] - 1) - 1j * (2 * votes[:, SINE] - 1)
    found.harmonics[:, 2] -= opinion * found.size[:, 0] ** 2
    fits = []
    columns = kinds, nearest, misfits.min(axis=1), centres, found.harmonics, found.size, votes
    for group, kind, best, misfit, centre, harmonics, size, vote in zip(
        groups, *(column.tolist() for column in columns), strict=True
    ):
        turn = _turn(_FORMS[best], harmonics, ideal.harmonics[best].tolist())
        centre -= complex(ideal.centre[best]) * cmath.rect(1, turn)
        traits = size[0], size[0] * size[2], vote[ROUND], vote[DAMAGE]
        fits.append(FormFit(group, CellKind(kind), _FORMS[best], misfit, centre, -turn, *traits))
    return fits


def _turn(form: Form, found: list[complex], ideal: list[complex]) -> float:
    """Clockwise as seen. A form's strongest harmonic gives it up to that harmonic's symmetry."""
    if form.shape is Shape.BALL:
        return 0.0
    order = 3 if form.corners else 4 if form.width == form.height else 2
    turn = cmath.phase(found[order - 2] / ideal[order - 2]) / order
    if not form.corners:
        return turn
    choices = (turn + third * math.tau / 3 for third in (-1, 0, 1))
    return max(choices, key=lambda choice: (found[0] / ideal[0] * cmath.rect(1, -2 * choice)).real)


@lru_cache(maxsize=32)
def _ideal_cores(zoom: float) -> Moments:
    """What each form's core measures, unturned at the origin."""
    samples = []
    for form in _FORMS:
        corners = own_outline(form.body(Material.WOOD, 0, 0)) * (zoom, -zoom)
        whole = shapely.Polygon(corners)
        core: BaseGeometry = whole.buffer(-min(RIM, 0.2 * zoom), join_style="mitre")
        if form.shape in _HOLLOW:
            core = core - whole.buffer(-WALL_THICKNESS * zoom, join_style="mitre")
        left, top, right, bottom = core.bounds
        steps = (np.arange(24) + 0.5) / 24
        x, y = np.meshgrid(left + (right - left) * steps, top + (bottom - top) * steps)
        inside = shapely.contains_xy(core, x, y)
        samples.append(((x + 1j * y)[inside], np.full(inside.sum(), core.area / inside.sum())))
    points, weights = zip(*samples, strict=True)
    return moments(np.concatenate(points), np.concatenate(weights), [len(each) for each in points], blur=0)
