"""Searches for shots that win a level even when they are a little off."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from lab.levels.trying import Position, guess
from world.constants import Physics
from world.flight import Shot
from world.physics import Simulation
from world.scene import Scene

AIM_ERROR, TAP_ERROR = 0.003, 0.015
"""Standard deviations, in radians and seconds."""
TRIALS, FEWEST_WINS = 10, 8

_GUESSES, _FINALISTS, _SLIPS = 36, 4, 4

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


def slipped(shot: Shot, chance: random.Random) -> Shot:
    tap = shot.tap and abs(chance.gauss(shot.tap, TAP_ERROR))
    return replace(shot, angle=chance.gauss(shot.angle, AIM_ERROR), tap=tap)


def prove(start: Position, chance: random.Random, worth: Worth = progress) -> tuple[Shot, ...]:
    """Shots that win as they are, and in most trials with errors that the search never saw; or none."""
    shots = _search(start, chance, worth, _SLIPS)
    if not shots or not wins(start.scene, shots, start.physics):
        return ()
    losses = 0
    for _ in range(TRIALS):
        losses += not wins(start.scene, [slipped(shot, chance) for shot in shots], start.physics)
        if losses > TRIALS - FEWEST_WINS:
            return ()
    return shots


def is_winnable(
    start: Position, hints: Sequence[Shot], chance: random.Random, worth: Worth = progress
) -> bool:
    return wins(start.scene, hints, start.physics) or bool(_search(start, chance, worth, 0, hints))


def _search(
    start: Position, chance: random.Random, worth: Worth, slips: int, hints: Sequence[Shot] = ()
) -> tuple[Shot, ...]:
    """Bird by bird, the shot that does best on average over the exact line of play and `slips` others."""
    lines, shots = [start] * (1 + slips), []
    for _ in start.scene.birds:
        unwon = [line for line in lines if line.scene.pigs]
        guesses = [*hints, *(guess(chance.choice(unwon), chance) for _ in range(_GUESSES))]
        worths = {shot: worth(unwon[0].after(shot)) for shot in guesses}
        futures = {
            shot: [lines[0].after(shot), *(line.after(slipped(shot, chance)) for line in lines[1:])]
            for shot in sorted(worths, key=worths.__getitem__, reverse=True)[: _FINALISTS if slips else 1]
        }
        best, lines = max(futures.items(), key=lambda future: fmean(map(worth, future[1])))
        shots.append(best)
        if not any(line.scene.pigs for line in lines):
            return tuple(shots)
    return ()
