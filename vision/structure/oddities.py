"""Outlines for what has no form in the catalogue: props, platforms and cores that could not be explained."""

import math

import cv2
import numpy as np

from vision.structure.cores import Cores
from vision.structure.forms import FormFit
from vision.structure.network import RIM
from world.camera import Camera, Floats
from world.scene import Body, Material, Outline, Shape

_ROUND_ENOUGH = 0.92
"""Width over length."""
_NEARLY_CONVEX = 0.85
_DECK_OVERHANG = 0.3
"""Metres by which a platform's deck is wider than its legs, on each side."""
_FINE = 2
_MARGIN = 3
_RIM = cv2.getStructuringElement(cv2.MORPH_RECT, (2 * round(RIM * _FINE) + 1,) * 2)


def odd_body(cores: Cores, found: FormFit, camera: Camera) -> Body:
    """A ball if it is round, and otherwise a polygon."""
    material = Material[found.kind.name]
    mask, corner = _mask(cores, found)
    diameter = 2 * math.sqrt(found.area / math.pi)
    if found.roundness > 0.5 and found.length * _ROUND_ENOUGH < diameter * math.sqrt(3) / 2:
        sums = cv2.moments(mask)
        x, y = camera.to_metres(corner + np.array([sums["m10"], sums["m01"]]) / sums["m00"]).tolist()
        size = (diameter + 2 * RIM) / camera.pixels_per_metre
        return Body(material, Shape.BALL, x, y, size, size)
    fine = cv2.resize(mask, None, fx=_FINE, fy=_FINE)
    solid = cv2.dilate((fine >= fine.max() / 2).astype(np.uint8), _RIM)
    ring = max(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(ring)
    if cv2.contourArea(ring) > _NEARLY_CONVEX * cv2.contourArea(hull):
        ring = hull
    edge = camera.to_metres(corner + (cv2.approxPolyDP(ring, 0.8 * _FINE, True)[:, 0] + 0.5) / _FINE - 0.5)
    low, high = edge.min(axis=0), edge.max(axis=0)
    (x, y), (width, height) = ((low + high) / 2).tolist(), (high - low).tolist()
    return Body(material, Shape.POLYGON, x, y, width, height, corners=as_outline(edge - (x, y)))


def platform(cores: Cores, found: FormFit, camera: Camera) -> Floats:
    """An upright box in pixels."""
    mask, corner = _mask(cores, found)
    columns, rows = (np.flatnonzero(sums >= sums.max() / 2) for sums in (mask.sum(axis=0), mask.sum(axis=1)))
    margin = RIM + 0.5 + np.array([_DECK_OVERHANG * camera.pixels_per_metre, 0])
    left, top = corner - margin + np.array([columns[0], rows[0]])
    right, bottom = corner + margin + np.array([columns[-1], rows[-1]])
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def as_outline(ring: Floats) -> Outline:
    return tuple((x, y) for x, y in ring.tolist())


def _mask(cores: Cores, found: FormFit) -> tuple[np.ndarray, np.ndarray]:
    """The core's weights as a small picture, and the pixel of its top left corner."""
    points = cores.points[found.group]
    pixels = np.array([points.real, points.imag], int)
    corner = pixels.min(axis=1) - _MARGIN
    columns, rows = pixels - corner[:, None]
    mask = np.zeros((rows.max() + _MARGIN + 1, columns.max() + _MARGIN + 1), np.float32)
    mask[rows, columns] = cores.weights[found.group]
    return mask, corner
