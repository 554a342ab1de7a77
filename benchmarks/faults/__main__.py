"""Five-minute rounds of ber with faults, beside the same rounds without: python -m benchmarks.faults"""

import argparse
import asyncio
import random
import statistics
import sys
from collections import Counter

from threadpoolctl import threadpool_limits

from arena.level_files import load_levels
from benchmarks.faults.proxy import FAULTS
from benchmarks.faults.rounds import faulty_round
from client import events
from client.agents.ber import BerAgent
from lab.workers import Mapper

MINUTES, FAULTS_A_ROUND = 5, 5
ALONE_EVERY = 4
"""In these rounds no other team is there, so a drop resets the server and the clock."""
HANG_SECONDS = 600


def one_round(job):
    seed, count = job
    chance = random.Random(seed)
    schedule = [(chance.uniform(0, 60 * MINUTES), chance.choice(list(FAULTS))) for _ in range(count)]
    alone = seed % ALONE_EVERY == 0
    with threadpool_limits(1):
        playing = faulty_round(BerAgent(), load_levels("starter"), MINUTES, schedule, seed, alone)
        report = asyncio.run(asyncio.wait_for(playing, HANG_SECONDS))
    was_reset = alone and len(report.of(events.Started)) > 1
    return sum(report.scores), was_reset, report.happened, len(report.forfeits), len(report.unrestored)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--clean-rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.rounds)
    with Mapper(options.cores) as mapper:
        faulty = dict(zip(seeds, mapper(one_round, [(seed, FAULTS_A_ROUND) for seed in seeds]), strict=True))
        print(f"{len(faulty)} rounds ended, with {dict(sum((it[2] for it in faulty.values()), Counter()))}")
        for name, column in (("forfeited by an early load", 3), ("seen but not on the server in the end", 4)):
            print(
                f"Wins {name}, by seed: { {seed: it[column] for seed, it in faulty.items() if it[column]} }"
            )
        # A reset gives a round more time, so those rounds are left out of the comparison.
        compared = [seed for seed in seeds if not faulty[seed][1]][: options.clean_rounds]
        clean = [it[0] for it in mapper(one_round, [(seed, 0) for seed in compared])]
    costs = [total - faulty[seed][0] for seed, total in zip(compared, clean, strict=True)]
    mean, cost = statistics.fmean(clean), statistics.fmean(costs)
    error = statistics.stdev(costs) / len(costs) ** 0.5
    print(f"{len(clean)} pairs: faults cost {cost / mean:.1%} ± {error / mean:.1%} of {mean:,.0f}")
    if any(forfeits or unrestored for *_, forfeits, unrestored in faulty.values()):
        sys.exit("wins were lost")


if __name__ == "__main__":
    main()
