"""Whether the physics filter helps on the real game: python -m benchmarks.physics_filter ../shared

It learns from real shots on every other level, and predicts those on the rest.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

from client.agent import Decision, Outcome
from client.agents.search.jobs import Question
from client.agents.search.physics_filter import PhysicsFilter
from lab.shots.recorded import read_shots
from lab.shots.seen import see_shots
from lab.workers import Mapper
from learner.beliefs import Beliefs
from learner.value.improvement import ExpectedImprovement
from planner.shots.positions import Position, ShotModel
from world.constants import Physics
from world.forecast import WorldModel
from world.tuning import constants_of, shipped_physics

SHOTS, GUESSES, ROLLOUTS = 120, 48, 8


def error(physics, beliefs, shots):
    chance = Random(1)
    model = ShotModel(WorldModel(physics, [beliefs.guess(chance) for _ in range(24)]))
    misses = (
        fmean(model.step(Position(it.scene), it.shot, chance).points for _ in range(ROLLOUTS))
        - it.recorded.points
        for it in shots
    )
    return round(fmean(map(abs, misses)))


def errors_before_and_after(taught, tested, physics):
    physics_filter, constants = (
        PhysicsFilter(physics, GUESSES, Random(1)),
        tuple(constants_of(physics).items()),
    )
    for it in taught:
        question = Question(it.scene, 0, ExpectedImprovement(), constants, Beliefs(), None)
        physics_filter.note(
            question, Outcome(1, it.scene, Decision(it.shot), it.recorded.points, it.after.scene)
        )
        for job in physics_filter.jobs():
            job.take(job.work())
    return (
        physics_filter.count,
        error(physics, Beliefs(), tested),
        error(physics, physics_filter.beliefs, tested),
    )


def main(shared):
    shots = [it for it in read_shots(shared / "real-game/shots.csv") if it.points is not None and it.after]
    Random(1).shuffle(shots)
    levels = sorted({it.picture.name[:2] for it in shots})
    halves = ([it for it in shots if it.picture.name[:2] in levels[side::2]][: 2 * SHOTS] for side in (0, 1))
    with Mapper() as mapper:
        taught, tested = (list(filter(None, see_shots(it, mapper, with_after=True))) for it in halves)
        taught = [it for it in taught if it.has_same_view][:SHOTS]
        starts = {"fitted on all these levels": shipped_physics(), "unfitted": Physics()}
        results = mapper(partial(errors_before_and_after, taught, tested), [*starts.values()], are_long=True)
        for name, (count, before, after) in zip(starts, results, strict=True):
            print(f"{name}: mean error on {len(tested)} shots {before:,}; after {count} shots {after:,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
