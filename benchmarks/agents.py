"""Whole local rounds, through socket and pixels: python -m benchmarks.agents [--seeds 5] [--minutes 30]"""

import argparse
import asyncio
import statistics
from time import perf_counter

from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from lab.qualifying import qualify
from learner.weights import SHIPPED, load_weights

AGENTS = {"naive": NaiveAgent, "ber": lambda seed: BerAgent(load_weights(SHIPPED))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--levels", default="starter")
    options = parser.parse_args()
    for name, new_agent in AGENTS.items():
        totals = []
        for seed in range(1, options.seeds + 1):
            start = perf_counter()
            result = asyncio.run(qualify(new_agent(seed), options.levels, options.minutes, seed))
            seconds = perf_counter() - start
            totals.append(result.total)
            solved, shots = sum(it.best > 0 for it in result.levels), sum(it.shots for it in result.levels)
            print(
                f"{name} seed {seed}: {result.total}, {solved} solved, {shots} shots, {seconds:.0f} s",
                flush=True,
            )
        print(
            f"{name}: mean {statistics.mean(totals):.0f}, standard deviation {statistics.pstdev(totals):.0f}"
        )


if __name__ == "__main__":
    main()
