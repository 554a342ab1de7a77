"""Short rounds of the default agent, with faults in the link and in the game: python -m benchmarks.faults"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter

import cv2
from threadpoolctl import threadpool_limits

from arena.faults import Fault, TimedFault
from arena.level_files import load_levels
from benchmarks.faults.proxy import FAULTS
from benchmarks.faults.rounds import LOST, MISSED, TOO_LATE, faulty_round
from client import events
from client.agents.loading import load_agent
from client.events.encoding import summary
from client.round.shooter import REPLAY
from fowlplay.cli.options import DEFAULT_AGENT, DEFAULT_LEVELS
from learner.store.experience import Experience
from world.files import DATA_VARIABLE

LEVELS_A_MINUTE = 2
"""More than get won, so that the last win of a round is a first win."""
LINK_FAULTS_A_MINUTE = 3
DROP_EVERY = 3
"""A drop is the one fault that takes a win away, so these rounds have one more."""
ALONE_EVERY = 4
"""In these rounds no other team is there, so a drop resets the server and the clock."""
LEAST_THINKING = 1e-6
"""`search` then runs only the rollouts that it never goes without: 48 shots, and 12 of the best."""

# In seconds.
LONGEST_FAULT = 25
HANG = 300
"""On the machine's clock."""
OVERTIME = 60
"""A client that stays so long after time-up has hung too."""
LAST_ORDINARY_SHOT = 15
"""Before time-up. An earlier shot has time to show its score."""

FAILURES = ("hangs", "crashes", LOST, "totals that differ")
UNREADABLE = "wins after time-up whose score a fault kept out of sight"


def play_round(seed, minutes, levels):
    chance, seconds = random.Random(seed), 60 * minutes
    kinds = chance.choices(list(FAULTS), k=LINK_FAULTS_A_MINUTE * minutes) + ["drop"] * (
        seed % DROP_EVERY == 0
    )
    schedule = [(chance.uniform(0, seconds), kind) for kind in kinds]
    start = chance.uniform(0, seconds)
    in_window = TimedFault(chance.choice(list(Fault)), start, start + chance.uniform(5, LONGEST_FAULT))
    playing = faulty_round(
        load_agent(DEFAULT_AGENT, seed, Experience(), thinking=LEAST_THINKING, cores=0),
        chance.sample(levels, min(len(levels), LEVELS_A_MINUTE * minutes)),
        minutes,
        schedule,
        seed,
        alone=seed % ALONE_EVERY == 0,
        window_faults=[in_window],
        longest_stall=LONGEST_FAULT,
    )
    report = asyncio.run(asyncio.wait_for(playing, HANG))
    report.happened[in_window.fault.value] += 1
    return report, [*sorted(schedule), in_window]


def findings_of(report):
    missing, is_unreadable = report.missing_wins().values(), lacks_only_an_unseen_win(report)
    return {
        "hangs": report.timeline[-1][0] > report.time_up + OVERTIME,
        "crashes": report.result.errors,
        LOST: report.forfeits or LOST in missing,
        "totals that differ": report.claimed != report.scores and not is_unreadable,
        TOO_LATE: TOO_LATE in missing,
        MISSED: MISSED in missing,
        UNREADABLE: is_unreadable,
    }


def lacks_only_an_unseen_win(report):
    """One that a fault hid or made late, and that was recorded after time-up. The client must say so."""
    wrong = [level for level, it in enumerate(report.scores, 1) if it != report.claimed[level - 1]]
    if not wrong or wrong != [win.level for win in report.teams[-1].wins if win.time > report.time_up]:
        return False
    heard = report.heard
    last_load = max(at for at, it in enumerate(heard) if isinstance(it, events.Loaded))
    is_replay = any(
        isinstance(it, events.Considered) and it.decision.reason is REPLAY for it in heard[last_load:]
    )
    last_shot = max(moment for moment, it in report.timeline if isinstance(it, events.Shot))
    is_told = any(it.reason.startswith("time is up") for it in report.of(events.Failed))
    is_late_replay = is_replay and last_shot > report.time_up - LAST_ORDINARY_SHOT
    return is_told and (is_late_replay or report.last_hidden > last_shot)


def tell_story(report, faults):
    print(*faults, sep="\n")
    for moment, event in report.timeline:
        print(f"{moment - report.time_up:6.1f} {events.name_of(event)} {summary(event)}")
    print(f"The server has {report.scores}, and lacks {report.teams[-1].unrecorded_wins}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--minutes", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1001)
    parser.add_argument("--story", action="store_true", help="print each event, in seconds from time-up")
    options = parser.parse_args()
    levels, found = (
        load_levels(DEFAULT_LEVELS),
        {name: [] for name in (*FAILURES, TOO_LATE, MISSED, UNREADABLE)},
    )
    happened, counts = Counter(), Counter()
    for seed in range(options.seed, options.seed + options.rounds):
        try:
            report, faults = play_round(seed, options.minutes, levels)
        except Exception as error:
            traceback.print_exc()
            findings = {"hangs" if isinstance(error, TimeoutError) else "crashes": True}
        else:
            findings, wins = findings_of(report), [it for team in report.teams for it in team.wins]
            happened += report.happened
            counts["shots"] += len(report.of(events.Shot))
            counts["wins that raised a score"] += len(wins)
            counts["of them after time-up"] += sum(it.time > report.time_up for it in wins)
            counts["resets"] += len(report.teams) - 1
            if options.story:
                tell_story(report, faults)
        for name in filter(findings.get, findings):
            found[name].append(seed)
            print(f"Seed {seed}: {name}", flush=True)
    print(f"{options.rounds} rounds in {time.process_time():.0f} s of processor time: {dict(counts)}")
    print(f"{happened.total()} faults: {dict(happened)}")
    for name, seeds in found.items():
        print(f"Rounds with {name}: {len(seeds)}", seeds or "")
    sys.exit(any(found[name] for name in FAILURES))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as os.environ[DATA_VARIABLE], threadpool_limits(1):
        main()
