"""How well our model predicts the arena, and how quick the arena is: python -m benchmarks.arena ../shared

The real first shots are fired at the real levels in the arena, and predicted from the arena's own picture.
"""

import argparse
import asyncio
import itertools
import random
import runpy
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import sem

from arena.game import Game
from arena.server import Arena
from arena.variation import hidden_layout, hidden_physics
from lab.levels.importing import import_level
from lab.shots.recorded import read_shots
from lab.workers import Mapper
from protocol import messages as m
from protocol.connection import Connection
from vision.sight import see
from world.flight import shot_from_release
from world.forecast import ROLLOUTS, WorldModel
from world.layout import Layout
from world.tuning import SHIPPED, shipped_physics


def predicted_and_played(job):
    name, scene, drags, rounds, variation = job
    opening = Game(Layout(scene), shipped_physics(), random.Random(0), 0)
    seen, model = see(opening.picture()).scene, WorldModel(shipped_physics())
    opening.close()
    layout = Layout(seen)
    shots = [shot_from_release(seen, (it.x + it.dx, it.y + it.dy), it.tap_ms / 1000) for it in drags]
    predicted = [model.forecast(layout, seen.bird, shot, ROLLOUTS).points for shot in shots]
    played = []
    for world, seed in rounds:
        # One draw for all levels, as in a round, would leave the mean to the luck of a few draws.
        chance = random.Random(f"arena {seed} {name}")
        physics = hidden_physics(chance, variation, shipped_physics(world))
        level = hidden_layout(scene, chance, variation)
        played.append([points_of(Game(level, physics, chance, 0), drag) for drag in drags])
    return predicted, played


def points_of(game, drag):
    game.drag(drag)
    if drag.tap_ms:
        game.advance(drag.tap_ms / 1000)
        game.tap()
    game.advance(15)
    game.close()
    return game.points


async def screenshot_milliseconds(level):
    """While a shot plays out, through a socket."""
    async with Arena([level]).serving(port=0) as port, await Connection.open(port=port) as connection:
        x, y = level.scene.camera.to_pixels(level.scene.pivot).round().astype(int).tolist()
        for request in (m.Configure(1), m.LoadLevel(1), m.Shoot(m.Drag(x, y, -100, 25))):
            await connection.ask(request)
        times = []
        for _ in range(200):
            start = time.perf_counter()
            await connection.ask(m.Screenshot())
            times.append(1000 * (time.perf_counter() - start))
    return np.percentile(times, (50, 95)).round(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=range(1, 9))
    parser.add_argument("--variation", type=float, default=1)
    parser.add_argument("--worlds", nargs="*", choices=SHIPPED, default=list(SHIPPED))
    parser.add_argument("--shots", type=int, default=40, help="the most for a level, drawn at random")
    options = parser.parse_args()
    ranking = runpy.run_path(options.shared / "tools/score.py")["ranking"]
    drags = defaultdict(list)
    for shot in read_shots(options.shared / "real-game/shots.csv"):
        if shot.picture.name.endswith("-1.png") and shot.points is not None:
            drags[shot.picture].append(shot.drag)
    drags = {it: random.Random(0).sample(each, min(len(each), options.shots)) for it, each in drags.items()}
    levels = {picture: import_level(picture).level for picture in drags}
    largest = max(levels.values(), key=lambda level: len(level.scene.bodies))
    median, slow = asyncio.run(screenshot_milliseconds(largest))
    print(f"A screenshot of {len(largest.scene.bodies)} bodies: {median} ms; 95th percentile {slow}")
    with Mapper() as mapper:
        rounds = list(itertools.product(options.worlds, options.seeds))
        jobs = [(it.name, levels[it].scene, drags[it], rounds, options.variation) for it in levels]
        by_level = [
            [ranking(np.array(predicted), np.array(it))[0] for it in played]
            for predicted, played in mapper(predicted_and_played, jobs)
        ]
    print(f"{sum(map(len, drags.values()))} shots at {len(levels)} levels")
    by_world = np.nanmean(by_level, axis=0).reshape(len(options.worlds), -1)
    for world, by_seed in zip(options.worlds, by_world, strict=True):
        print(f"{world}: rho {by_seed.mean():.2f}, standard error {sem(by_seed):.2f}")


if __name__ == "__main__":
    main()
