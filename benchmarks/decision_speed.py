"""Picture in to shot out for `ber`: python -m benchmarks.decision_speed PICTURES..."""

import math
import statistics
import sys
from pathlib import Path

from benchmarks.vision import milliseconds
from client.agent import Turn
from client.agents.ber import BerAgent
from client.round.drag import drag_for
from lab.levels.site import Site
from vision.pictures import find_pictures, load_picture
from vision.sight import see
from world.scene import Bird, Material


def wall(columns, rows):
    """Blocks that do not merge, so that each is a node."""
    site = Site()
    for column in range(columns):
        y = 0
        for row in range(rows):
            y = site.put(
                "2x2", 22 + 1.1 * column, y, (Material.WOOD, Material.ICE, Material.STONE)[(row + column) % 3]
            )
    site.put("small pig", 23 + 1.1 * columns, 0)
    return site.scene([Bird.RED])


def main(paths):
    agent = BerAgent()

    def shoot(scene):
        return drag_for(agent.shoot(Turn(scene, math.inf)).shot, scene)

    rows = []
    for path in find_pictures(paths):
        picture = load_picture(path)
        if scene := see(picture).scene:
            whole = milliseconds(lambda it: shoot(see(it).scene), picture)
            rows.append((whole, milliseconds(shoot, scene), len(scene.bodies), path))
    print(f"median of {len(rows)} pictures: {statistics.median(row[0] for row in rows):.0f} ms")
    for name, (whole, thinking, bodies, path) in (
        ("slowest", max(rows)),
        ("largest", max(rows, key=lambda row: row[2])),
    ):
        print(f"{name}: {whole:.0f} ms, {thinking:.0f} ms of it after vision; {bodies} bodies in {path}")
    for columns, height in ((5, 2), (10, 7), (20, 15)):
        scene = wall(columns, height)
        thinking = milliseconds(shoot, scene)
        print(f"scene to shot, {columns * height} blocks: {thinking:.0f} ms")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
