"""A file's contents as a scene."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from arena.chrome import ids, zoom
from arena.chrome.schema import METRES_PER_UNIT, PIVOT_ABOVE_BIRD, Item, LevelFile
from world.errors import InputError
from world.geometry import outline
from world.scene import Bird, Body, Material, Outline, Scene

_MOST_NAMED = 8


def read_scene(file: LevelFile) -> tuple[Scene, list[str]]:
    """The scene as the file has it, with the sling at x = 0, and what was left out or guessed."""
    birds = [bird for bird in file.world.bird.values() if bird.id]
    if not birds:
        raise InputError("a level needs a bird and a pig")
    first = birds[0]
    pivot = 0.0, PIVOT_ABOVE_BIRD - first.y * METRES_PER_UNIT
    bodies: list[Body] = []
    hills: list[Outline] = []
    notes = Counter(f"{bird.id[:40]!r} played as a red bird" for bird in birds if bird.id not in ids.BIRDS)
    for item in file.world.block.values():
        if box := ids.fixed_box(item.id):
            hills.append(tuple((x, y) for x, y in outline(_placed(box, item, first)).round(4).tolist()))
        elif body := ids.BODIES.get(item.id):
            bodies.append(_placed(body, item, first))
        elif body := ids.guessed_body(item.id):
            bodies.append(_placed(body, item, first))
            notes[f"{item.id[:40]!r} guessed from its name"] += 1
        else:
            notes[f"{item.id[:40]!r} left out" if item.id else "object without an id left out"] += 1
    remarks = list(_counted(notes))
    if file.world.joint:
        remarks.append(f"joint left out (x{len(file.world.joint)})")
    views = [view.model_copy(update={"x": view.x - first.x}) for view in file.camera]
    camera = zoom.game_camera(views) if views else None
    if not (camera and zoom.shows(camera, pivot, [it for it in bodies if it.material is Material.PIG])):
        camera = zoom.camera_for(pivot, bodies)
        remarks.append("view chosen here, as the file's cameras do not show the sling and every pig")
    kinds = tuple(ids.BIRDS.get(bird.id, Bird.RED) for bird in birds)
    return Scene(camera, zoom.sling_at(pivot), kinds, tuple(bodies), tuple(hills)), remarks


def _placed(body: Body, item: Item, first_bird: Item) -> Body:
    x, y = (item.x - first_bird.x) * METRES_PER_UNIT, -item.y * METRES_PER_UNIT
    return replace(body, x=x, y=y, angle=math.radians(math.remainder(-item.angle, 360)))


def _counted(notes: Counter[str]) -> Iterator[str]:
    for note, count in notes.most_common(_MOST_NAMED):
        yield note if count == 1 else f"{note} (x{count})"
    if len(notes) > _MOST_NAMED:
        yield f"{len(notes) - _MOST_NAMED} more unknown ids left out or guessed"
