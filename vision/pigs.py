"""Finds pigs by their snouts, and tells their forms apart."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.colour_classes import ClassMap, ColourClass, mask_of
from world.camera import Floats
from world.catalogue import FORMS

_GREEN = ColourClass.PIG | ColourClass.SNOUT
_MOST_PIGS = 200
_BRUISED_HEALTH = 0.5
_TRIMMINGS = {"helmet pig": ColourClass.HELMET, "moustache pig": ColourClass.MOUSTACHE}


class Snout(NamedTuple):
    """In pixels."""

    x: float
    y: float
    length: float


class Pig(NamedTuple):
    """In pixels."""

    x: float
    y: float
    radius: float
    form: str
    health: float


def find_snouts(classes: ClassMap, scale: float) -> list[Snout]:
    """One for each pig, from left to right: a patch of yellow-green with skin around it."""
    snout = mask_of(classes, ColourClass.SNOUT)
    left, top, width, height = cv2.boundingRect(snout)
    if not width:
        return []
    left, top = max(left - 2, 0), max(top - 2, 0)
    snout = snout[top : top + height + 4, left : left + width + 4]
    # Nostrils cut a small snout into pieces.
    joined = cv2.dilate(snout, np.ones((3, 3), np.uint8))
    patches, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = sorted(map(cv2.boundingRect, patches), key=lambda box: -box[2] * box[3])
    found: list[Snout] = []
    for x, y, width, height in boxes[:_MOST_PIGS]:
        here = Snout(left + x + (width - 1) / 2, top + y + (height - 1) / 2, max(width, height) - 2)
        if any(
            math.hypot(here.x - x, here.y - y) < max(0.8 * scale, 1.25 * length) for x, y, length in found
        ):
            continue
        around = classes[_square(here.x, here.y, max(here.length / 2 + 0.15 * scale, 0.4 * scale))]
        green, yellowish = mask_of(around, _GREEN).mean(), mask_of(around, ColourClass.SNOUT).mean()
        if green > 0.33 and green - yellowish > 0.1 and yellowish > 0.04:
            found.append(here)
    return sorted(found)


def find_pigs(classes: ClassMap, scale: float) -> list[Pig]:
    snouts = find_snouts(classes, scale)
    return [_measure(classes, snout, snouts, scale) for snout in snouts]


def _square(x: float, y: float, reach: float) -> tuple[slice, slice]:
    rows = slice(max(round(y - reach), 0), round(y + reach) + 1)
    return rows, slice(max(round(x - reach), 0), round(x + reach) + 1)


def _measure(classes: ClassMap, snout: Snout, snouts: list[Snout], scale: float) -> Pig:
    window = _square(snout.x, snout.y, 2.1 * scale)
    near = classes[window].copy()
    rows = window[0].start + np.arange(near.shape[0])[:, None]
    columns = window[1].start + np.arange(near.shape[1])
    distances = np.hypot(columns - snout.x, rows - snout.y)
    for other in snouts:
        if other is not snout and math.hypot(other.x - snout.x, other.y - snout.y) < 3.5 * scale:
            near[np.hypot(columns - other.x, rows - other.y) - other.length < distances - snout.length] = 0
    form = _form(near, distances / scale, snout.length / scale, scale)
    radius = FORMS[form].width / 2 * scale
    # The disc goes where it takes in most pig and least sky, and near the snout if a hat leaves that open.
    worth = mask_of(near, _GREEN | _TRIMMINGS.get(form, _GREEN)) - 0.5 * mask_of(near, ColourClass.SKY)
    reach = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    disc = np.clip(radius - np.hypot(reach, reach[:, None]), 0, 1)
    fits = cv2.filter2D(worth.astype(np.float32), -1, disc.astype(np.float32)) / radius - 0.06 * distances
    fits[distances > 0.45 * radius + 1] = -np.inf
    weights = np.exp(8 * (fits - fits.max()))
    weights /= weights.sum()
    x, y = float((weights * columns).sum()), float((weights * rows).sum())
    is_bruised = mask_of(near[distances < radius], ColourClass.BRUISE).mean() > 0.012
    return Pig(x, y, radius, form, _BRUISED_HEALTH if is_bruised else 1.0)


def _form(near: ClassMap, distances: Floats, snout_length: float, scale: float) -> str:
    """Goes by areas around the snout, in metres, so it does not matter how the pig has rolled."""

    def area(colour_class: ColourClass, reach: float) -> float:
        return np.count_nonzero(mask_of(near[distances < reach], colour_class)) / scale**2

    skin = area(_GREEN, 1.25)
    is_small = skin < 1.1 and snout_length < 0.75
    # Stone is as grey as a helmet, but it neither hides skin nor lies close to a large snout.
    hides_skin = skin < 1.5 or area(ColourClass.HELMET, 0.85) > 0.2
    if (
        hides_skin
        and area(ColourClass.HELMET, 1.1) > 0.4
        and (not is_small or area(ColourClass.HELMET, 1.4) > 1.0)
    ):
        return "helmet pig"
    if is_small:
        return "small pig"
    if area(_GREEN, 1.6) > 4.5:
        return "king pig"
    if snout_length > 0.9 and area(ColourClass.MOUSTACHE, 0.9) > 0.18:
        return "moustache pig"
    if skin > 2.6:
        return "large pig"
    return "medium pig" if skin > 0.85 else "small pig"
