"""How well the shipped physics predict real shots that they were not fitted to.

python -m benchmarks.real_shots ../shared [--all] [--rollouts 24] [--world other]
"""

import argparse
import functools
import runpy
from collections import defaultdict
from pathlib import Path
from random import Random
from time import process_time

import numpy as np

from lab.shots.attempts import read_attempts
from lab.shots.recorded import read_shots
from lab.shots.seen import see_shots
from lab.train.physics.__main__ import LEFT_OUT, is_fitted_to
from lab.workers import Mapper
from planner.shots.positions import Position
from world.forecast import ROLLOUTS, WorldModel
from world.layout import Layout
from world.scene import Page
from world.tuning import shipped_physics

FEWEST_SHOTS = 10


def forecast(model, rollouts, seen):
    start = process_time()
    return model.forecast(Layout(seen.scene), seen.bird, seen.shot, rollouts), process_time() - start


def running_scores(model, rollouts, attempt):
    chance, scores, start = Random(0), [], Position(attempt.scene)
    for _ in range(rollouts):
        position = start
        scores.append(
            [(position := position.after(shot, model, chance)).points for shot in attempt.shots[:2]]
        )
    return np.mean(scores, axis=0)


def report(title, by_level, ranking):
    """From each level's pairs of predicted and real points."""
    pairs = {level: np.array(it, float).T for level, it in by_level.items() if len(it) >= FEWEST_SHOTS}
    figures = {level: (*ranking(*it), it[0].mean() / it[1].mean()) for level, it in pairs.items()}
    rho, pick, ratio = np.mean(list(figures.values()), axis=0)
    count = sum(it.shape[1] for it in pairs.values())
    print(
        f"{title}, {count} shots: rho {rho:.2f}, pick {pick:.2f}, points_ratio {ratio:.2f}; by level", end=" "
    )
    print({level: np.round(it, 2).tolist() for level, it in figures.items()}, flush=True)


def report_kills(shots, forecasts):
    chances, kills = [], []
    for seen, predicted in zip(shots, forecasts, strict=True):
        if seen.after.scene or seen.after.page is Page.WON:
            chances.append(predicted.kill_chance)
            kills.append(seen.after.page is Page.WON or len(seen.after.scene.pigs) < len(seen.scene.pigs))
    bands = np.digitize(chances, [0.1, 0.3, 0.5, 0.7, 0.9])
    for inside in (bands == number for number in np.unique(bands)):
        predicted, real = np.mean(chances, where=inside), np.mean(kills, where=inside)
        print(f"  {inside.sum()} shots: a kill predicted for {predicted:.0%}, seen for {real:.0%}")


def report_table(title, recorded, model, rollouts, mapper, ranking):
    shots = [it for it in see_shots(recorded, mapper, with_after=True) if it]
    forecasts, seconds = zip(*mapper(functools.partial(forecast, model, rollouts), shots), strict=True)
    first, later = defaultdict(list), defaultdict(list)
    for seen, predicted in zip(shots, forecasts, strict=True):
        if (points := seen.recorded.points) is not None:
            picture = seen.recorded.picture
            (first[picture.name[:2]] if picture.suffix == ".png" else later["all"]).append(
                (predicted.points, points)
            )
    report(f"{title}, first", first, ranking)
    report(f"{title}, later", later, ranking)
    report_kills(shots, forecasts)
    print(f"  {rollouts * len(shots) / sum(seconds):.0f} rollouts a CPU second")


def report_attempts(attempts, model, rollouts, mapper, ranking):
    found = defaultdict(lambda: defaultdict(list))
    predicted = mapper(functools.partial(running_scores, model, rollouts), attempts)
    for attempt, scores in zip(attempts, predicted, strict=True):
        for number, pair in enumerate(zip(scores, attempt.scores, strict=False), 1):
            found[number][Path(attempt.level).stem].append(pair)
    for number, by_level in found.items():
        report(f"attempts.csv, the score after shot {number}", by_level, ranking)


def is_left_out(attempt):
    if attempt.level.endswith(".json"):
        return not is_fitted_to(attempt)
    return Path(attempt.level).name.startswith(LEFT_OUT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--all", action="store_true", help="also the levels that were fitted to")
    parser.add_argument("--rollouts", type=int, default=ROLLOUTS)
    parser.add_argument("--world", default="own")
    options = parser.parse_args()
    data, model = options.shared / "real-game", WorldModel(shipped_physics(options.world))
    ranking = runpy.run_path(options.shared / "tools/score.py")["ranking"]
    recorded = read_shots(data / "shots.csv")
    with Mapper() as mapper:
        how = model, options.rollouts, mapper, ranking
        report_table(
            "shots.csv, left out", [it for it in recorded if it.picture.name.startswith(LEFT_OUT)], *how
        )
        report_attempts(list(filter(is_left_out, read_attempts(data / "attempts.csv"))), *how)
        if options.all:
            fitted = [it for it in recorded if not it.picture.name.startswith(LEFT_OUT)]
            report_table("shots.csv, fitted to", fitted, *how)


if __name__ == "__main__":
    main()
