"""Whole attempts in the real game, of which a table has the opening, the drags and the running score."""

import csv
import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lab.shots.seen import see_file
from world.constants import POINTS_PER_UNUSED_BIRD
from world.flight import Shot, grabs_bird, shot_from_release
from world.scene import Scene


class RealAttempt(NamedTuple):
    number: int
    level: str
    scene: Scene
    shots: tuple[Shot, ...]
    scores: tuple[int, ...]
    """After each shot, without a bonus."""


def read_attempts(path: Path) -> list[RealAttempt]:
    """Each as far as its shots were fired and its scores are known."""
    attempts, see = [], functools.cache(see_file)
    with path.open(newline="", encoding="utf-8-sig") as file:
        for (number, level), rows in itertools.groupby(
            csv.DictReader(file), lambda it: (it["attempt"], it["level"])
        ):
            scene = see(path.parent / level).scene
            if scene and (played := list(_shots(scene, list(rows)))):
                attempts.append(RealAttempt(int(number), level, scene, *zip(*played, strict=True)))
    return attempts


def _shots(scene: Scene, rows: list[dict[str, str]]) -> Iterator[tuple[Shot, int]]:
    for count, row in enumerate(rows[: len(scene.birds)], 1):
        x, y, dx, dy, tap = (int(row[name]) for name in ("x", "y", "dx", "dy", "tap_ms"))
        shot = shot_from_release(scene, (x + dx, y + dy), tap / 1000) if grabs_bird(scene, (x, y)) else None
        score = int(row["score_after"] or -1)
        if row["result"] == "won" and count == len(rows):
            score = int(row["final_score"]) - POINTS_PER_UNUSED_BIRD * (len(scene.birds) - count)
        if shot is None or score < 0:
            return
        yield shot, score
