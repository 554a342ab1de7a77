"""The cores that the network marks, as groups of pixels, and their measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.structure.network import DAMAGE, ROUND, CellKind, Cells, Indices, Values
from world.camera import Floats

Points = NDArray[np.complex128]
"""Column + 1j * row."""

_FAINTEST = 0.1
_CRACK_ALLOWANCE = 8.0
_END = 2.0
"""Pixels over which the place of an end is averaged."""
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True, slots=True)
class Moments:
    """Of several groups of weighted pixels, one entry for each."""

    centre: Points
    middle: Points
    """Halfway between the ends of the long axis. Unlike the centre, it stays put when one end is thin."""
    size: Floats
    """Length and width of the rectangle with the same second moments; area over that length; and how
    triangular the group is. All are in pixels."""
    harmonics: Points
    """For n from 2 to 4, a number whose phase turns n times as fast as the group does."""


def moments(points: Points, weights: Floats, counts: Sequence[int], blur: float = 1 / 12) -> Moments:
    """`blur` is the variance that sampling has added: 1/12 for whole pixels."""
    starts = np.cumsum(counts) - counts
    area = np.add.reduceat(weights, starts)
    centre = np.asarray(np.add.reduceat(points * weights, starts) / area, np.complex128)
    offset = points - np.repeat(centre, counts)
    square, spread = offset * offset, offset.real**2 + offset.imag**2
    terms = np.array([spread, square, square * offset, square * square])
    means = np.asarray(np.add.reduceat(terms * weights, starts, axis=1) / area, np.complex128)
    spread, stretch = means[0].real, np.abs(means[1])
    length, width = np.sqrt(np.maximum(6 * np.array([spread + stretch, spread - stretch]) - 12 * blur, 1))
    axis = np.exp(0.5j * np.angle(means[1]))
    far = np.exp((offset * np.repeat(axis.conj(), counts)).real / _END)
    lean = np.log(np.add.reduceat(weights * far, starts) / np.add.reduceat(weights / far, starts))
    return Moments(
        centre,
        centre + axis * lean * _END / 2,
        np.column_stack([length, width, area / length, 2 * np.abs(means[2]) / (spread + 1)]),
        means[1:].T,
    )


class Cores:
    """Every pixel that may be in a core. A group is an array of indices into them."""

    def __init__(self, cells: Cells, chances: Values) -> None:
        strength = 1 - chances[CellKind.NOTHING]
        # Cracks make the network unsure, so less is asked of cracked blocks.
        strength *= 1 + _CRACK_ALLOWANCE * chances[DAMAGE] ** 2 * (1 - strength)
        kept = np.flatnonzero(strength > _FAINTEST)
        self._rows, self._columns = (places[kept] for places in cells.pixels())
        self._strength = strength[kept]
        self._chances = chances[:, kept]
        self._kinds = self._chances[CellKind.WOOD : ROUND].argmax(axis=0) + 1
        self.points: Points = self._columns + 1j * self._rows
        self.weights = np.minimum((self._strength.astype(np.float64) - _FAINTEST) / (1 - 2 * _FAINTEST), 1)

    def split(self, group: Indices, threshold: float, reach: int) -> list[Indices]:
        """The connected patches above the threshold, each with the fainter pixels within `reach` of it."""
        if not len(group):
            return []
        rows, columns = self._rows[group], self._columns[group]
        rows, columns = rows - rows.min(), columns - columns.min()
        strong = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
        strong[rows, columns] = self._kinds[group] * (self._strength[group] > threshold)
        strong[cv2.dilate(strong, _CROSS) > strong] = 0  # parts cores of different kinds
        _, patches = cv2.connectedComponents(strong, connectivity=4, ltype=cv2.CV_32S)
        owners = patches[rows, columns]
        grown = np.zeros(strong.shape, np.float32)
        for _ in range(reach):
            grown[rows, columns] = owners
            owners = np.where(owners > 0, owners, cv2.dilate(grown, _CROSS)[rows, columns].astype(np.int32))
        ordered = group[np.argsort(owners, kind="stable")]
        ends = np.bincount(owners.astype(np.intp)).cumsum().tolist()
        return [ordered[start:end] for start, end in pairwise(ends)]

    def measure(self, groups: Sequence[Indices]) -> tuple[Moments, Floats]:
        """Also gives each group's mean of the network's outputs."""
        pixels, counts = np.concatenate(groups), [len(group) for group in groups]
        weights, starts = self.weights[pixels], np.cumsum(counts) - counts
        votes = np.add.reduceat(self._chances[:, pixels] * weights, starts, axis=1)
        return moments(self.points[pixels], weights, counts), (votes / np.add.reduceat(weights, starts)).T
