"""How long `evaluate` takes, and how often it names a winner between an agent and itself.

python -m benchmarks.evaluate LEVELS [--agent ber] [--seeds 12]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from random import Random

import typer

from fowlplay import evaluate
from lab.compare.intervals import differences, winner_of

COMPARISONS = 40_000


def time_the_command(levels):
    program = [sys.executable, "-c", "import fowlplay.cli; fowlplay.cli.main()"]
    command = ["evaluate", "--agent", "ber", "--agent", "naive", "--levels", levels]
    with tempfile.TemporaryDirectory() as out:
        start = time.monotonic()
        subprocess.run([*program, *command, "--cores", "1", "--out", out], check=True)
    cpu = os.times().children_user + os.times().children_system
    print(f"On one core it took {time.monotonic() - start:.1f} s, and {cpu:.1f} s of CPU time.")


def false_winners(scores, levels, seeds, chance):
    """Each level draws its own luck, so any split of its seeds is a fair comparison of equals."""
    winners = 0
    for _ in range(COMPARISONS):
        drawn = [chance.sample(level, 2 * seeds) for level in chance.sample(scores, levels)]
        sides = {"one": [it[:seeds] for it in drawn], "other": [it[seeds:] for it in drawn]}
        winners += winner_of(differences(sides)) is not None
    return winners / COMPARISONS


def main(levels: str, agent: str = "ber", seeds: int = 12) -> None:
    time_the_command(levels)
    by_level = defaultdict(list)
    for game in evaluate(agent, levels, seeds).games:
        by_level[game.level].append(game.score)
    scores, chance = list(by_level.values()), Random(1)
    print(f"False winners of {agent} against itself on other seeds, in {COMPARISONS:,} comparisons each:")
    for count in sorted({min(it, len(scores)) for it in (2, 8, len(scores))}):
        rates = (
            f"{false_winners(scores, count, it, chance):.1%} with {it}" for it in (1, 3) if 2 * it <= seeds
        )
        print(f"{count:3} levels: {', '.join(rates)} seeds a side")


if __name__ == "__main__":
    typer.run(main)
