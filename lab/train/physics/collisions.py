"""Fits damage, strengths, friction, damping and scoring with CMA-ES."""

import functools
import random
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatch

import numpy as np
from cmaes import SepCMA

from lab.shots.seen import SeenShot
from lab.train.physics.loss import Aftermath, misfit
from lab.workers import Mapper
from world.camera import Floats
from world.constants import Physics
from world.forecast import WorldModel
from world.layout import Layout
from world.noise import Noise
from world.scene import BUILDING_MATERIALS, Bird, Material
from world.tuning import constants_of, with_constants

_POPULATION = 32
_SHOTS_PER_GENERATION = 24
_SHOTS_TO_CONFIRM = 200
_FEWEST_SHOTS, _SHOTS_TO_A_GENERATION, _MOST_GENERATIONS = 50, 10, 40
_MOST_EVIDENCE = 300
"""Shots at a few levels share those levels' quirks, so more of them than this tell little more."""
_STEP = 0.3
"""Of the logarithm of each constant, at first."""
_PRIOR = 0.7
"""How far a constant's logarithm is expected to lie from where it starts."""
_FAMILIES = (
    "bird_blow",
    "body_blow",
    "damage_worth",
    "breeds.*.density",
    "breeds.*.follow_through.*",
    "breeds.*.follow_through.pig",
    "*.angular_damping",
    "substances.*.friction",
    "substances.*.defence",
    "substances.pig.toughness",
)
"""Constants that move as one. This is also how birds without recorded shots gain from the others.

Restitutions stay as published: the shots say too little about them, and they drift.
"""
_OWN_SHARE = 0.5
"""How far a constant may move on its own, beside its family."""

_SPECIALITIES = {Bird.BLUE: Material.ICE, Bird.YELLOW: Material.WOOD, Bird.BLACK: Material.STONE}
_EXPLOSIVES = {Bird.BLACK: "black_blast", Bird.WHITE: "egg_blast"}


_NOISE = Noise(constants=0, strength=0)
"""These would blur the very constants that are sought, and the fit would need far more generations."""

_Example = tuple[SeenShot, Aftermath]


def fit_collisions(
    start: Physics, shots: Sequence[SeenShot], mapper: Mapper, generations: int | None = None, seed: int = 0
) -> Physics:
    """Each generation is judged on a fresh few shots, with the same luck for all its members."""
    # JPEG blurs the blocks, and a scene that was misread teaches the wrong physics.
    shots = [seen for seen in shots if seen.recorded.picture.suffix.lower() == ".png"]
    if generations is None:
        generations = min(_MOST_GENERATIONS, len(shots) // _SHOTS_TO_A_GENERATION) * (
            len(shots) >= _FEWEST_SHOTS
        )
    if not (generations and shots):
        return start
    examples = [(seen, Aftermath.seen_in(seen.after, seen.recorded.points)) for seen in shots]
    genes = [*_FAMILIES, *_constants_at_play(shots)]
    starts = constants_of(start)
    effects = np.array([[fnmatch(name, gene) for gene in genes] for name in starts], dtype=float)
    effects[:, len(_FAMILIES) :] *= _OWN_SHARE

    def physics_at(logs: Floats) -> Physics:
        factors = np.exp(effects @ logs).tolist()
        return with_constants(
            start, {name: starts[name] * it for name, it in zip(starts, factors, strict=True)}
        )

    optimiser = SepCMA(np.zeros(len(genes)), _STEP, seed=seed, population_size=_POPULATION)
    chance = random.Random(seed)
    # A scene with many shots counts for more than one with few, but not in proportion.
    shots_of = Counter(seen.recorded.picture for seen in shots)
    weights = [shots_of[seen.recorded.picture] ** -0.5 for seen in shots]

    def judge(members: list[Physics], chosen: list[_Example]) -> Floats:
        """A row of misfits for each shot."""
        batch = [(it, chance.getrandbits(30)) for it in chosen]
        return np.array(list(mapper(functools.partial(_misfits, members), batch)))

    centres = []
    for _ in mapper.track(range(generations), generations, "generations"):
        members = [optimiser.ask() for _ in range(_POPULATION)]
        centres.append(np.mean(members, axis=0))
        chosen = chance.choices(examples, weights, k=_SHOTS_PER_GENERATION)
        losses = judge([physics_at(logs) for logs in members], chosen).mean(axis=0)
        losses += np.square(members).sum(axis=1) / (2 * _PRIOR**2 * min(len(shots), _MOST_EVIDENCE))
        optimiser.tell(list(zip(members, losses.tolist(), strict=True)))
    # The judging is noisy, so the late generations' average is better than the last.
    fitted = physics_at(np.mean(centres[-len(centres) // 3 :], axis=0))
    # A short fit can be mere drift, which must not replace good constants.
    gains = np.diff(judge([fitted, start], chance.sample(examples, min(len(examples), _SHOTS_TO_CONFIRM))))
    return fitted if gains.mean() > 2 * gains.std() / len(gains) ** 0.5 else start


def _misfits(members: list[Physics], job: tuple[_Example, int]) -> list[float]:
    (seen, real), seed = job
    layout = Layout(seen.scene)
    scores = []
    for physics in members:
        rollouts = WorldModel(physics, noise=_NOISE).rollouts(layout, seen.bird, seen.shot, 2, seed)
        scores.append(misfit([Aftermath.of(it.points, it.bodies().values()) for it in rollouts], real))
    return scores


def _constants_at_play(shots: Sequence[SeenShot]) -> list[str]:
    """The shots say nothing of the rest, which would only drift."""
    names = set()
    for bird, material in {(seen.bird, body.material) for seen in shots for body in seen.scene.bodies}:
        if material in BUILDING_MATERIALS:
            names |= {f"substances.{material}.{trait}" for trait in ("density", "defence", "toughness")}
        if _SPECIALITIES.get(bird) is material:
            names.add(f"breeds.{bird}.damage.{material}")
        for blast in {_EXPLOSIVES.get(bird), "tnt_blast" if material is Material.TNT else None} - {None}:
            names |= {f"{blast}.{trait}" for trait in ("push", "damage")}
    return sorted(names)
