"""The real shots, each level predicted with constants and weights that were fitted on other levels only.

python -m benchmarks.real_shots ../shared [--keep FOLDER] [--local-shots N]
"""

import argparse
import copy
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from lab.shots import predict
from lab.shots.recorded import read_shots
from lab.shots.seen import see_shots
from lab.train.ber import train_locally
from lab.train.physics import fit_physics
from lab.train.recorded import observation_of, refit_correction
from lab.workers import Mapper
from learner.ber.correction import Correction
from learner.ber.ensemble import Ensemble
from world.constants import Physics
from world.scene import Page
from world.tuning import load_physics, save_physics

# Each fold has levels with red, blue and yellow first birds, as far as there are any.
FOLDS = [{1, 5, 10, 13, 16}, {2, 6, 11, 18, 19}, {3, 8, 14, 21}]


def simulation_answers(known, unknown, mapper, kept, options):
    if not kept.exists():
        start = load_physics(options.start / kept.name) if options.start else Physics()
        save_physics(fit_physics(start, known, mapper, options.generations, seed=1), kept)
    physics = load_physics(kept)
    correction = refit_correction(Correction(), physics, known, mapper)
    simulated = predict.simulate(unknown, physics, mapper, options.rollouts, options.seed)
    return [
        predict.predict_by_simulation(*both, physics, correction)
        for both in zip(unknown, simulated, strict=True)
    ]


def ber_answers(known, unknown, start):
    ensemble = copy.deepcopy(start)
    for observation in filter(None, map(observation_of, known)):
        ensemble.learn(observation)
    ensemble.fit_precisions()
    return [predict.predict_by_ber(seen, ensemble) for seen in unknown]


def report(name, answers, shared):
    command = [sys.executable, shared / "tools/score.py", "shots", shared / "real-game"]
    lines = "\n".join(json.dumps({"row": row} | answer) for row, answer in answers.items())
    figures = json.loads(subprocess.check_output(command, input=lines, text=True))
    figures["rho_by_fold"] = [
        round(np.mean([figures["rho_by_level"][str(it)] for it in fold]), 2) for fold in FOLDS
    ]
    print(f"{name}: {json.dumps(figures)}", flush=True)


def report_kills(answers, shots):
    chances, kills = [], []
    for row, answer in answers.items():
        scene, after = shots[row].scene, shots[row].after
        if after.scene or after.page is Page.WON:
            chances.append(answer["kill_chance"])
            kills.append(after.page is Page.WON or len(after.scene.pigs) < len(scene.pigs))
    bins = np.digitize(chances, [0.1, 0.3, 0.5, 0.7, 0.9])
    for inside in (bins == number for number in np.unique(bins)):
        predicted, real = np.mean(chances, where=inside), np.mean(kills, where=inside)
        print(f"{inside.sum()} shots: a kill predicted for {predicted:.0%}, seen for {real:.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "--keep", type=Path, help="a folder for each fold's physics, which is reused if there"
    )
    parser.add_argument("--start", type=Path, help="a folder kept by another run, to fit on from")
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--rollouts", type=int, default=predict.ROLLOUTS)
    parser.add_argument("--seed", type=int, default=0, help="of the rollouts")
    parser.add_argument("--local-shots", type=int, default=0, help="for ber, before the real ones")
    options = parser.parse_args()
    table = options.shared / "real-game/shots.csv"
    rows = csv.DictReader(table.read_text("utf-8").splitlines())
    levels = {number: int(row["level"]) for number, row in enumerate(rows, 1)}
    simulation, ber = {}, {}
    with Mapper() as mapper, tempfile.TemporaryDirectory() as scratch:
        seen = enumerate(see_shots(read_shots(table), mapper, with_after=True), 1)
        shots = {row: shot for row, shot in seen if shot}
        for number, fold in enumerate(FOLDS, 1):
            rows = [row for row in shots if levels[row] in fold]
            known, unknown = (
                [shots[row] for row in shots if levels[row] not in fold],
                [shots[row] for row in rows],
            )
            kept = (options.keep or Path(scratch)) / f"fold{number}.json"
            simulation |= zip(rows, simulation_answers(known, unknown, mapper, kept, options), strict=True)
            practised = Ensemble()
            train_locally(practised, load_physics(kept), options.local_shots, seed=1)
            ber |= zip(rows, ber_answers(known, unknown, practised), strict=True)
    report("simulation with the ensemble's correction", simulation, options.shared)
    report(
        "simulation alone",
        {row: it | {"points": it["simulated_points"]} for row, it in simulation.items()},
        options.shared,
    )
    report("ber", ber, options.shared)
    report_kills(simulation, shots)


if __name__ == "__main__":
    main()
