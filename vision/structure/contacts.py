"""Where bodies touch or nearly touch each other, the hills and the ground."""

from typing import NamedTuple

import numpy as np
import shapely

from vision.structure.cores import Points
from vision.structure.network import Indices
from world.camera import Floats
from world.geometry import convex_parts, own_outline
from world.scene import Body, Scene, Shape

FIXED = -1
"""The number of the ground and the hills."""

_GROUND = np.array([(-1e3, -10), (1e3, -10), (1e3, 0), (-1e3, 0)])
_LEAST_OVERLAP = 0.03
"""Metres that two faces must share to press on each other."""


class Contacts(NamedTuple):
    """One entry for each point of contact. Vectors are complex numbers, in metres."""

    first: Indices
    second: Indices
    point: Points
    normal: Points
    """From the first body to the second."""
    gap: Floats
    """Negative where they overlap."""


class Parts:
    """A scene as convex polygons and discs. A disc is one corner with a radius."""

    def __init__(self, scene: Scene) -> None:
        fixed = [_GROUND, *(part for hill in scene.hills for part in convex_parts(np.array(hill)))]
        parts = [(FIXED, part, 0.0) for part in fixed]
        for number, body in enumerate(scene.bodies):
            radius = body.width / 2 if body.shape is Shape.BALL else 0.0
            parts += [(number, part, radius) for part in _convex_parts(body)]
        owners, rings, radii = zip(*parts, strict=True)
        self._owners, self._radii = np.array(owners), np.array(radii)
        counts = np.array([len(ring) for ring in rings])
        # Short rings are padded with their last corner.
        padded = (np.cumsum(counts) - counts)[:, None] + np.minimum(
            np.arange(counts.max()), counts[:, None] - 1
        )
        corners = (np.concatenate(rings) @ (1, 1j))[padded]
        is_clockwise = (corners.conj() * np.roll(corners, -1, axis=1)).imag.sum(axis=1) < 0
        self._corners = np.where(is_clockwise[:, None], corners[:, ::-1], corners)

    def contacts(self, places: Points, angles: Floats, reach: float) -> Contacts:
        """For bodies in the given poses. Gaps and overlaps beyond `reach` are left out."""
        turns, shifts = np.append(np.exp(1j * angles), 1), np.append(places, 0)
        corners = self._corners * turns[self._owners, None] + shifts[self._owners, None]
        planes, margin = np.array([corners.real, corners.imag]), self._radii + reach / 2
        (left, bottom), (right, top) = planes.min(axis=2) - margin, planes.max(axis=2) + margin
        boxes = shapely.box(left, bottom, right, top)
        one, other = shapely.STRtree(boxes).query(boxes)
        is_disc = self._radii > 0
        is_ordered = np.where(is_disc[one] == is_disc[other], one < other, is_disc[other])
        is_wanted = is_ordered & (self._owners[one] != self._owners[other])
        flat, curved = is_wanted & ~is_disc[other], is_wanted & is_disc[other]
        found = zip(
            _between_polygons(corners, one[flat], other[flat]),
            _with_discs(corners, self._radii, one[curved], other[curved]),
            strict=True,
        )
        parts = Contacts._make(map(np.concatenate, found))
        bodies = parts._replace(first=self._owners[parts.first], second=self._owners[parts.second])
        return Contacts._make(each[np.abs(bodies.gap) < reach] for each in bodies)


def _convex_parts(body: Body) -> list[Floats]:
    """A hollow block counts as solid: its wall is too thin to tell which side of it another body is on."""
    if body.shape is Shape.BALL:
        return [np.zeros((1, 2))]
    return convex_parts(own_outline(body)) if body.shape is Shape.POLYGON else [own_outline(body)]


def _between_polygons(corners: Points, one: Indices, other: Indices) -> Contacts:
    """Takes the face that best separates each pair, and clips the other polygon's nearest face to it."""
    sides = np.roll(corners, -1, axis=1) - corners
    lengths = np.abs(sides)
    normals = -1j * sides / np.maximum(lengths, 1e-12)
    base, guest = np.concatenate([one, other]), np.concatenate([other, one])
    clearance = ((corners[guest, None, :] - corners[base, :, None]) * normals[base, :, None].conj()).real.min(
        axis=2
    )
    clearance[lengths[base] == 0] = -np.inf
    best = clearance.max(axis=1).reshape(2, -1).argmax(axis=0) * len(one) + np.arange(len(one))
    base, guest, face = base[best], guest[best], clearance[best].argmax(axis=1)
    normal, origin = normals[base, face], corners[base, face]
    facing = (normals[guest] * normal[:, None].conj()).real.argmin(axis=1)
    # In the frame of the face, which runs along the imaginary axis.
    start, step = (corners[guest, facing] - origin) / normal, sides[guest, facing] / normal
    along = np.clip([start.imag, (start + step).imag], 0, lengths[base, face])
    gap = start.real + (along - start.imag) * step.real / np.minimum(step.imag, -1e-9)
    is_shared = along[0] - along[1] > _LEAST_OVERLAP
    point = origin + normal * (gap / 2 + 1j * along)
    first, second, normal = (np.tile(each[is_shared], 2) for each in (base, guest, normal))
    return Contacts(first, second, point[:, is_shared].ravel(), normal, gap[:, is_shared].ravel())


def _with_discs(corners: Points, radii: Floats, one: Indices, disc: Indices) -> Contacts:
    sides = np.roll(corners[one], -1, axis=1) - corners[one]
    offsets = corners[disc, :1] - corners[one]
    shares = np.clip((offsets * sides.conj()).real / np.maximum(np.abs(sides) ** 2, 1e-12), 0, 1)
    away = offsets - shares * sides
    nearest = away[np.arange(len(one)), np.abs(away).argmin(axis=1)]
    normal = np.exp(1j * np.angle(nearest))
    gap = np.abs(nearest) - radii[one] - radii[disc]
    return Contacts(one, disc, corners[disc, 0] - normal * radii[disc], normal, gap)
