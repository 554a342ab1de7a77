"""Memory over ten rounds of search, and a level of 705 bodies: python -m benchmarks.endurance"""

import asyncio
import gc
import time

import psutil
from threadpoolctl import threadpool_limits

from arena.level_files import level_of
from client import events
from fowlplay import Bird, SearchAgent, qualify
from lab.levels.site import Site
from world.scene import BUILDING_MATERIALS


def huge_level():
    site = Site()
    for column in range(35):
        x, y = 18 + 1.1 * column, 0
        for row in range(20):
            y = site.put("2x2" if row < 5 else "1x2", x, y, BUILDING_MATERIALS[(row + column) % 3])
        if column % 7 == 0:
            site.put("small pig", x, y)
    return level_of("huge", site.scene([Bird.RED, Bird.BLUE, Bird.YELLOW, Bird.BLACK, Bird.WHITE]))


def hasty_search():
    return SearchAgent(thinking=0.1, cores=0, seed=1)


def main():
    level, seen, thinking, failures = huge_level(), [], [], []

    def listen(seconds, event):
        if isinstance(event, events.Saw) and event.sight.scene:
            seen.append((time.monotonic(), len(event.sight.scene.bodies)))
        if isinstance(event, events.Shot):
            thinking.append(time.monotonic() - seen[-1][0])
        if isinstance(event, events.Failed):
            failures.append(event.reason)

    result = asyncio.run(qualify(hasty_search(), [level], 2, 1, listeners=[listen]))
    print(
        f"{len(level.scene.bodies)} bodies, {seen[0][1]} seen: {result.levels[0].shots} shots in 2 minutes,"
    )
    print(f"  at most {max(thinking):.2f} s from scene to shot, score {result.total:,}, failures {failures}")
    agent, megabytes = hasty_search(), []
    for seed in range(1, 11):
        asyncio.run(qualify(agent, minutes=5, seed=seed))
        gc.collect()
        megabytes.append(round(psutil.Process().memory_info().rss / 1e6))
    print(f"MB after each round: {megabytes}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
