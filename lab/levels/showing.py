"""A level as a line of text, and a set as one picture."""

import math
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from arena.art import draw_play
from arena.level_files import Level
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.errors import InputError
from world.plain import plain, printable
from world.scene import Scene

MAX_DRAWN = 200

_COLUMNS = 3
_INK = (20, 30, 60)


def describe_level(level: Level) -> dict[str, object]:
    scene = level.scene
    return {
        "name": level.name,
        "birds": list(scene.birds),
        "pigs": len(scene.pigs),
        "tnt": len(scene.tnt),
        "blocks": dict(Counter(body.material for body in scene.blocks)),
        "difficulty": level.difficulty,
        "deception": level.deception,
        "solution_shots": len(level.solution) or None,
        "left_out": list(level.left_out),
    }


def summary(level: Level) -> str:
    scene = level.scene
    parts = [
        f"{level.name}: birds {' '.join(scene.birds)}",
        f"pigs {len(scene.pigs)}, TNT {len(scene.tnt)}, blocks {len(scene.blocks)}",
        level.difficulty,
        level.deception and f"deceptive ({level.deception})",
        level.solution and f"proven in {len(level.solution)} of {len(scene.birds)} shots",
    ]
    return with_remarks(", ".join(part for part in parts if part), level.left_out)


def with_remarks(line: str, remarks: Sequence[str]) -> str:
    return printable("; ".join((line, *remarks)))


def draw(scene: Scene, score: int = 0) -> Picture:
    """As the arena shows it."""
    return draw_play(scene, plain(score))


def draw_sheet(levels: Sequence[Level]) -> Picture:
    """Each level's screenshot with its number, in rows. A single level is just its screenshot."""
    if len(levels) > MAX_DRAWN:
        raise InputError(f"{len(levels)} levels; one picture holds at most {MAX_DRAWN}")
    columns = min(_COLUMNS, len(levels))
    rows = math.ceil(len(levels) / columns)
    tiles = np.zeros((rows * columns, SCREEN_HEIGHT, SCREEN_WIDTH, 3), np.uint8)
    for number, (tile, level) in enumerate(zip(tiles, levels, strict=False), 1):
        tile[:] = draw_play(level.scene, 0)
        if len(levels) > 1:
            cv2.putText(tile, str(number), (20, 50), cv2.FONT_HERSHEY_SIMPLEX, 1.2, _INK, 2, cv2.LINE_AA)
            tile[:, -1] = _INK
    grid = tiles.reshape(rows, columns, *tiles.shape[1:]).swapaxes(1, 2)
    return grid.reshape(rows * SCREEN_HEIGHT, columns * SCREEN_WIDTH, 3)
