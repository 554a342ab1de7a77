"""Rollouts a second, on one core and on two: python -m benchmarks.rollouts PICTURES..."""

import functools
import math
import sys
from pathlib import Path
from time import perf_counter, process_time

import numpy as np

from lab.shots.seen import see_file
from lab.workers import Mapper
from world.flight import Shot
from world.forecast import WorldModel
from world.layout import Layout
from world.scene import Bird

ANGLES = np.radians(np.linspace(5, 74, 70)).tolist()
ROLLOUTS = 16
MODEL = WorldModel()


def forecast(scene, angle):
    return MODEL.forecast(Layout(scene), Bird.RED, Shot(angle), ROLLOUTS)


def main(paths):
    with Mapper(cores=2) as mapper:
        for path in paths:
            scene = see_file(path).scene
            job = functools.partial(forecast, scene)
            hits = [angle for angle, it in zip(ANGLES, mapper(job, ANGLES), strict=True) if it.points > 500]
            for name, angles in (("every angle", ANGLES), ("angles that score", hits)):
                angles = angles * math.ceil(60 / len(angles))
                start = process_time()
                alone = list(map(job, angles))
                one = len(angles) * ROLLOUTS / (process_time() - start)
                start = perf_counter()
                assert list(mapper(job, angles)) == alone
                two = len(angles) * ROLLOUTS / (perf_counter() - start)
                print(f"{path.name}, {len(scene.bodies)} bodies, {name}:", end=" ")
                print(f"{one:.0f} a CPU second, {two:.0f} a second on 2 cores")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
