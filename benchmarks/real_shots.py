"""`ber` on the real shots, each level predicted by weights that have not seen it.

python -m benchmarks.real_shots ../shared [--local-shots N]
"""

import argparse
import copy
import csv
import json
import subprocess
import sys
from pathlib import Path

from lab.predicting import trace_shots
from lab.recorded_shots import read_shots
from lab.training import train
from learner.ensemble import Ensemble


def held_out_answers(traced, levels, start):
    for level in set(levels):
        ensemble = copy.deepcopy(start)
        for shot, its_level in zip(traced, levels, strict=True):
            if its_level != level and (lesson := shot.lesson()):
                ensemble.learn(lesson)
        ensemble.fit_precisions()
        for row, (shot, its_level) in enumerate(zip(traced, levels, strict=True), 1):
            if its_level == level:
                yield {"row": row, "points": shot.expected_points(ensemble), "path": shot.path}


def score(shared, answers):
    command = [sys.executable, shared / "tools/score.py", "shots", shared / "real-game"]
    return subprocess.check_output(command, input="\n".join(map(json.dumps, answers)), text=True).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--local-shots", type=int, default=20000)
    options = parser.parse_args()
    table = options.shared / "real-game/shots.csv"
    levels = [row["level"] for row in csv.DictReader(table.read_text().splitlines())]
    traced = list(trace_shots(read_shots(table)))
    print("real shots only:", score(options.shared, held_out_answers(traced, levels, Ensemble())), flush=True)
    if options.local_shots:
        practised = Ensemble()
        train(practised, local_shots=options.local_shots, seed=1)
        print("with local play:", score(options.shared, held_out_answers(traced, levels, practised)))


if __name__ == "__main__":
    main()
