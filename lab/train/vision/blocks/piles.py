"""Random heaps of bodies that touch: walls, stacks and rubble. They need not stand."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from lab.train.vision.blocks.sprites import Sprite
from vision.structure.network import CellKind
from world.geometry import outline
from world.scene import Body

Placed = tuple[Sprite, Body]

_STEP = 0.02


def pile(
    pick: Callable[[], Sequence[Sprite]], width: float, height: float, random: Generator
) -> list[Placed]:
    """Drops runs of like bodies, side by side and on each other, on a floor from 0 to `width`."""
    skyline = np.zeros(round((width + 12) / _STEP))
    tumbled = random.choice((0.03, 0.2, 0.8), p=(0.55, 0.25, 0.2))
    placed: list[Placed] = []
    left = 0.0
    while len(placed) < 60 and skyline[: round(width / _STEP)].mean() < height:
        alike = pick()
        angle = int(random.integers(2)) * np.pi / 2 + (random.normal(0, 0.02) if random.random() < 0.2 else 0)
        if random.random() < tumbled:
            angle = random.uniform(0, np.pi)
        stretch = random.normal(1, 0.02, 2)
        across, up = random.choice((1, 2, 3, 4), 2, p=(0.5, 0.3, 0.12, 0.08))
        up = min(up, 1 + int(2 / (abs(np.sin(angle)) * alike[0].body.width + 0.5)))
        up = 1 if not alike[0].body.form else up
        gap = random.choice((-0.04, 0, 0.03, 0.08, 0.6), p=(0.1, 0.38, 0.24, 0.14, 0.14)) * random.uniform(
            0.5, 1.5
        )
        sunk = random.uniform(0, 0.1) * (random.random() < 0.12)
        for _ in range(across):
            for _ in range(up):
                sprite = alike[int(random.integers(len(alike)))]
                body = _stretched(sprite.body, stretch, angle + np.pi * random.integers(2))
                body, right = _drop(body, left, skyline, random.normal(-sunk, 0.015))
                if sprite.kind is CellKind.NOTHING:  # ears, hats and helmets overlap their neighbours
                    body = replace(body, x=body.x + random.normal(0, 0.15), y=body.y + random.normal(0, 0.1))
                if body.y < height + 1:
                    placed.append((sprite, body))
            is_leaning = abs(np.sin(2 * angle)) > 0.2 and body.width > 2 * body.height
            left = left + random.uniform(0.2, 1) if is_leaning else right + gap
            if left > width - 1:
                left = random.uniform(0, 1)
                break
        if random.random() < 0.3:
            left = min(left + random.uniform(0, 2), width - 1)
    return placed


def _stretched(body: Body, stretch: np.ndarray, angle: float) -> Body:
    wide, high = stretch.tolist() if body.width != body.height else [float(stretch[0])] * 2
    corners = tuple((x * wide, y * high) for x, y in body.corners)
    return replace(body, width=body.width * wide, height=body.height * high, corners=corners, angle=angle)


def _drop(body: Body, left: float, skyline: np.ndarray, gap: float) -> tuple[Body, float]:
    """Lowers the body's hull onto the skyline, and raises that. Also gives the body's right edge."""
    corners = outline(body)
    shift = left - corners[:, 0].min()
    x, y = corners[:, 0] + shift, corners[:, 1]
    columns = np.arange(int(left / _STEP) + 2, int(x.max() / _STEP) - 1)
    before = np.arange(len(x)) - 1
    share = (columns * _STEP - x[:, None]) / (x[before] - x + 1e-9)[:, None]
    crossings = np.where((share >= 0) & (share <= 1), y[:, None] + share * (y[before] - y)[:, None], np.nan)
    lift = (skyline[columns] - np.fmin.reduce(crossings)).max() + gap
    skyline[columns] = np.fmax.reduce(crossings) + lift
    return replace(body, x=float(shift), y=float(lift)), float(x.max())
