"""Searches for shots that win a level even when they are a little off."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from heapq import nlargest
from itertools import islice
from statistics import fmean

from planner.shots.positions import Position
from planner.shots.sampling import ShotSampler
from world.constants import Physics
from world.flight import Shot
from world.forecast import WorldModel
from world.noise import AIM_AND_TAP, EXACT
from world.physics import Simulation
from world.scene import Body, Scene

TRIALS, FEWEST_WINS = 10, 8
AFTERMATH = 8.0
"""Seconds from the first contact: a proof must leave things where the next shot will find them."""

_SAMPLES, _FINALISTS, _NOISY_LINES = 36, 4, 4

Worth = Callable[[Position], float]


def progress(position: Position) -> float:
    """In pigs. Damage only breaks ties."""
    pigs = position.scene.pigs
    return position.points / 200_000 - sum(0.8 + 0.2 * pig.health for pig in pigs) - 10 * position.has_key


def wins(scene: Scene, shots: Sequence[Shot], physics: Physics) -> bool:
    """Played through in one simulation, as the arena would."""
    with Simulation(scene, physics) as simulation:
        for bird, shot in zip(scene.birds, shots, strict=False):
            if simulation.pigs_left:
                simulation.play(bird, shot)
        return not simulation.pigs_left


def prove(
    start: Position, physics: Physics, chance: random.Random, worth: Worth = progress
) -> tuple[Shot, ...]:
    """Shots that win as they are, and in most trials with errors that the search never saw; or none."""
    shots, pigs_left = _search(start, physics, chance, worth, _NOISY_LINES)
    if pigs_left or not wins(start.scene, shots, physics):
        return ()
    losses = 0
    for _ in range(TRIALS):
        losses += not wins(start.scene, [AIM_AND_TAP.of_shot(shot, chance) for shot in shots], physics)
        if losses > TRIALS - FEWEST_WINS:
            return ()
    return shots


def is_winnable(
    start: Position, physics: Physics, hints: Sequence[Shot], chance: random.Random, worth: Worth = progress
) -> bool:
    return not survivors(start, physics, hints, chance, worth)


def survivors(
    start: Position, physics: Physics, hints: Sequence[Shot], chance: random.Random, worth: Worth = progress
) -> tuple[Body, ...]:
    """The pigs that a search with exact aim leaves, where it leaves them."""
    return () if wins(start.scene, hints, physics) else _search(start, physics, chance, worth, 0, hints)[1]


def _search(
    start: Position,
    physics: Physics,
    chance: random.Random,
    worth: Worth,
    noisy_lines: int,
    hints: Sequence[Shot] = (),
) -> tuple[tuple[Shot, ...], tuple[Body, ...]]:
    """Bird by bird, the shot that does best on average over the exact line of play and the noisy ones.

    With the pigs that are left in the worst line.
    """
    exact, noisy = (
        partial(Position.after, model=WorldModel(physics, noise=it), chance=chance, aftermath=AFTERMATH)
        for it in (EXACT, AIM_AND_TAP)
    )
    lines, shots = [start] * (1 + noisy_lines), []
    for _ in start.scene.birds:
        unwon = next(line for line in lines if line.scene.pigs)
        sampled = islice(ShotSampler(unwon.scene, physics.flight).shots(chance), _SAMPLES)
        worths = {shot: worth(exact(unwon, shot)) for shot in (*hints, *sampled)}
        futures = {
            shot: [exact(lines[0], shot), *(noisy(line, shot) for line in lines[1:])]
            for shot in nlargest(_FINALISTS if noisy_lines else 1, worths, worths.__getitem__)
        }
        best, lines = max(futures.items(), key=lambda future: fmean(map(worth, future[1])))
        shots.append(best)
        if not any(line.scene.pigs for line in lines):
            break
    return tuple(shots), max((line.scene.pigs for line in lines), key=len)
