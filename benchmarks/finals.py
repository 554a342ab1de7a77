"""python -m benchmarks.finals FOLDER...: quick levels of the difficulty `finals`, beside those in folders."""

import sys
import time

import numpy as np

from arena.level_files import Difficulty, load_levels
from lab.levels.generating import quick_level
from lab.levels.site import extent

COUNT = 300
MEASURES = {
    "blocks": lambda scene: len(scene.blocks),
    "pigs": lambda scene: len(scene.pigs),
    "birds": lambda scene: len(scene.birds),
    "sling's ground (m)": lambda scene: scene.sling.top - scene.sling.height,
    "highest body (m)": lambda scene: extent(scene.bodies)[2],
    "furthest pig (m)": lambda scene: max(pig.x for pig in scene.pigs) - scene.pivot[0],
}


def describe(name, scenes):
    print(f"{name}: {len(scenes)} levels; least, median and most")
    for measure, of in MEASURES.items():
        print(f"  {measure:<20}", *(f"{it:4.0f}" for it in np.percentile([*map(of, scenes)], (0, 50, 100))))
    print(f"  {'with TNT':<20} {np.mean([bool(scene.tnt) for scene in scenes]):4.0%}")


if __name__ == "__main__":
    for difficulty in Difficulty:
        start = time.process_time()
        quick = [quick_level(difficulty, seed) for seed in range(COUNT)]
        print(f"{difficulty}: {1000 * (time.process_time() - start) / COUNT:.1f} CPU ms for a quick level")
        if difficulty is Difficulty.FINALS:
            describe("quick finals", quick)
    for folder in sys.argv[1:]:
        describe(folder, [level.scene for level in load_levels(folder)])
