"""Seeded levels that stand, can be read and can be won."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from arena.art import draw_play
from arena.level_files import Deception, Difficulty, Level
from arena.variation import hidden_physics
from lab.levels import deceptive, plain
from lab.levels.finals import drafting as finals
from lab.levels.framing import framed, with_mound
from lab.levels.plain import Style
from lab.levels.proving import is_winnable, progress, prove
from lab.levels.random_scenes import random_scene
from lab.levels.site import extent
from lab.levels.tricks import has_trick, progress_to_key
from lab.workers import Mapper
from planner.shots.positions import Position
from vision.sight import see
from world.camera import Floats
from world.errors import InputError
from world.flight import Shot
from world.physics import Simulation
from world.scene import Material, Scene
from world.settling import stands
from world.tuning import shipped_physics


class Grade(NamedTuple):
    style: Style
    blocks: range
    pigs: range
    shots: range
    """How many the proof may take."""
    spare_birds: int


GRADES = {
    Difficulty.EASY: Grade(
        Style(
            sizes=(1, 2, 2),
            buildings=(1, 2, 2),
            pigs=(2, 3, 4),
            material_weights=(2, 5, 1),
            tnt_chance=0.25,
            kinds_of_bird=(1, 1, 2),
            red_and_white=(0.8, 0.1),
        ),
        blocks=range(8, 36),
        pigs=range(1, 5),
        shots=range(1, 4),
        spare_birds=2,
    ),
    Difficulty.COMPETITION: Grade(
        Style(
            sizes=(2, 2, 3),
            buildings=(2, 2, 3, 3),
            pigs=(3, 4, 4, 5, 6),
            material_weights=(3, 4, 3),
            tnt_chance=0.4,
            kinds_of_bird=(2, 3, 5),
            red_and_white=(0.3, 0.3),
        ),
        blocks=range(20, 71),
        pigs=range(2, 7),
        shots=range(3, 6),
        spare_birds=0,
    ),
    Difficulty.FINALS: Grade(
        Style(
            sizes=(1, 2, 2, 3, 3, 3),
            buildings=(2, 3, 3, 4, 4),
            pigs=(4, 4, 5, 6, 6, 7, 8, 8, 9, 10, 12),
            material_weights=(3, 8, 4),
            tnt_chance=0.45,
            kinds_of_bird=(1, 2, 3, 5),
            red_and_white=(0.5, 0.15),
        ),
        blocks=range(15, 111),
        pigs=range(4, 13),
        shots=range(2, 6),
        spare_birds=1,
    ),
}

_DECEPTIVE_EVERY = 4
_OTHER_PHYSICS = 2
_MOST_DRAFTS = 400
_SMALLEST_ZOOM = 9.7
"""Pixels a metre. Below it, the official vision drops planks."""
_NEAREST_PIXELS = 110
_SAG_SECONDS, _MOST_SAG = 2.0, 0.3


def generate_levels(difficulty: Difficulty, count: int, seed: int, mapper: Mapper) -> Iterator[Level]:
    return mapper(partial(generate_level, difficulty, seed), range(1, count + 1), are_long=True)


def generate_level(difficulty: Difficulty, seed: int, number: int) -> Level:
    """It depends on no other level, so a longer set begins with the shorter one."""
    chance, grade = random.Random(f"{difficulty} {seed} {number}"), GRADES[difficulty]
    deception = deception_of(difficulty, seed, number)
    for _ in range(_MOST_DRAFTS):
        scene = _standing(draft(chance, difficulty, deception, seed + number))
        if scene and (proven := _proven(scene, grade, deception, chance)):
            scene, solution = proven
            name = f"{difficulty} {seed}-{number}"
            return Level(
                version=1,
                name=name,
                scene=scene,
                difficulty=difficulty,
                deception=deception,
                solution=solution,
            )
    raise InputError(f"level {number} of seed {seed}: no draft could be proven; try another seed")


def deception_of(difficulty: Difficulty, seed: int, number: int) -> Deception | None:
    if difficulty is not Difficulty.COMPETITION or number % _DECEPTIVE_EVERY:
        return None
    return list(Deception)[(seed + number // _DECEPTIVE_EVERY) % len(Deception)]


def draft(
    chance: random.Random, difficulty: Difficulty, deception: Deception | None, turn: int
) -> Scene | None:
    """None if it is off the grade, or not all in view."""
    grade = GRADES[difficulty]
    if deception:
        scene, lift = deceptive.DRAFTS[deception](chance, grade.style), 0.0
    elif difficulty is Difficulty.FINALS:
        scene, lift = finals.draft(chance, grade.style)
    else:
        scene = plain.draft(chance, grade.style, turn)
        lift = chance.choice((0, 0, round(chance.uniform(1, 6), 1)))
        scene = with_mound(scene, lift)
    if len(scene.blocks) not in grade.blocks or len(scene.pigs) not in grade.pigs:
        return None
    try:
        scene = framed(scene, lift, closest=chance.randrange(6))
    except InputError:
        return None
    zoom, nearest = scene.camera.pixels_per_metre, extent(scene.bodies)[0]
    return scene if zoom >= _SMALLEST_ZOOM and nearest * zoom >= _NEAREST_PIXELS else None


def quick_level(difficulty: Difficulty, seed: int) -> Scene:
    """For endless training: it stands, but is not proven, so it may have no solution."""
    chance = random.Random(f"quick {difficulty} {seed}")
    deception = deception_of(difficulty, 0, seed)
    while not (scene := _standing(draft(chance, difficulty, deception, seed))):
        pass
    # More pigs need more birds.
    birds = round(chance.uniform(2.5, 4.5) + len(scene.pigs) / 10)
    return replace(scene, birds=scene.birds[:birds])


def practice_level(seed: int) -> Scene:
    """Unproven, since a level that cannot be won teaches as much."""
    chance = random.Random(f"practice {seed}")
    difficulty = chance.choices((Difficulty.EASY, Difficulty.COMPETITION), (1, 3))[0]
    deception = chance.choice(list(Deception)) if chance.random() < 0.25 else None
    while True:
        scene = random_scene(chance) if seed % 5 == 0 else draft(chance, difficulty, deception, seed)
        if scene and stands(scene):
            return scene


def _standing(scene: Scene | None) -> Scene | None:
    """A tall structure sinks a little into its contacts, and then stands. None if anything falls."""
    if scene is None or stands(scene):
        return scene
    with Simulation(scene, awake=True) as simulation:
        simulation.run(_SAG_SECONDS)
        bodies, points = tuple(simulation.bodies().values()), simulation.points
    if points or len(bodies) < len(scene.bodies):
        return None
    sag = max(
        math.dist((old.x, old.y), (new.x, new.y)) for old, new in zip(scene.bodies, bodies, strict=True)
    )
    sagged = replace(scene, bodies=bodies)
    return sagged if sag < _MOST_SAG and stands(sagged) else None


def _proven(
    scene: Scene, grade: Grade, deception: Deception | None, chance: random.Random
) -> tuple[Scene, tuple[Shot, ...]] | None:
    """With only as many birds as the proof and the grade allow."""
    if not is_readable(scene):
        return None
    physics, worth = shipped_physics(), progress_to_key if deception is Deception.CLEARING else progress
    start = Position(replace(scene, birds=scene.birds[: grade.shots[-1]]), has_key=deception is not None)
    solution = prove(start, physics, chance, worth)
    if len(solution) not in grade.shots:
        return None
    scene = replace(scene, birds=scene.birds[: len(solution) + grade.spare_birds])
    if deception and not has_trick(scene, deception, physics):
        return None
    for _ in range(_OTHER_PHYSICS):
        if not is_winnable(replace(start, scene=scene), hidden_physics(chance), solution, chance, worth):
            return None
    return scene, solution


def is_readable(scene: Scene) -> bool:
    """Whether vision finds every bird, pig and crate in its picture, and nine blocks in ten."""
    seen = see(draw_play(scene, 0)).scene
    if not seen or (seen.birds, len(seen.pigs), len(seen.tnt)) != (
        scene.birds,
        len(scene.pigs),
        len(scene.tnt),
    ):
        return False
    true, found = _block_pixels(scene), _block_pixels(seen)
    matches = sum(
        any(other is material and math.dist(at, place) < 3 for other, at in found) for material, place in true
    )
    return matches >= 0.9 * max(len(true), len(found))


def _block_pixels(scene: Scene) -> list[tuple[Material, Floats]]:
    return [(block.material, scene.camera.to_pixels((block.x, block.y))) for block in scene.blocks]
