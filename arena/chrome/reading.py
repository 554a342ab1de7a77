"""A file's contents as a scene."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from arena.chrome import ids, zoom
from arena.chrome.joints import welded
from arena.chrome.schema import GROUND_Y, METRES_PER_UNIT, PIVOT_ABOVE_BIRD, Item, LevelFile
from world.errors import InputError
from world.geometry import outline
from world.scene import Bird, Body, Material, Point, Scene

_MOST_REMARKS = 10


def read_scene(file: LevelFile) -> tuple[Scene, list[str]]:
    """The scene as the file has it, with the sling at x = 0, and what was left out or guessed."""
    birds = [bird for bird in file.world.bird.values() if bird.id]
    if not birds:
        raise InputError("a level needs a bird and a pig")
    sling_x = birds[0].x
    pivot = 0.0, _place(birds[0], sling_x)[1] + PIVOT_ABOVE_BIRD
    remarks = ["bird without an id left out"] * (len(file.world.bird) - len(birds))
    remarks += (f"{bird.id[:40]!r} played as a red bird" for bird in birds if bird.id not in ids.BIRDS)
    loose, fixed = {}, {}
    for number, item in file.world.block.items():
        if box := ids.fixed_box(item.id):
            fixed[number] = _placed(box, item, sling_x)
        elif body := ids.BODIES.get(item.id):
            loose[number] = _placed(body, item, sling_x)
        elif body := ids.guessed_body(item.id):
            loose[number] = _placed(body, item, sling_x)
            remarks.append(f"{item.id[:40]!r} guessed from its name")
        else:
            remarks.append(f"{item.id[:40]!r} left out" if item.id else "object without an id left out")
    bodies, unused_joints = welded(file.world.joint, loose, fixed)
    hills = (tuple((x, y) for x, y in outline(box).round(4).tolist()) for box in fixed.values())
    remarks = counted(remarks + unused_joints)
    camera = zoom.game_camera(file.camera, sling_x) if file.camera else None
    pigs = [body for body in bodies if body.material is Material.PIG]
    if not (camera and zoom.shows(camera, pivot, pigs)):
        camera = zoom.camera_for(pivot, bodies, pigs)
        remarks.append("view changed to show the sling and every pig")
    kinds = tuple(ids.BIRDS.get(bird.id, Bird.RED) for bird in birds)
    return Scene(camera, zoom.sling_at(pivot, camera), kinds, tuple(bodies), tuple(hills)), remarks


def _place(item: Item, sling_x: float) -> Point:
    return (item.x - sling_x) * METRES_PER_UNIT, (GROUND_Y - item.y) * METRES_PER_UNIT


def _placed(body: Body, item: Item, sling_x: float) -> Body:
    x, y = _place(item, sling_x)
    if body.material is Material.PIG:
        y = max(y, 0.01)  # the game pushes it up, and a level may not have a pig under the ground
    return replace(body, x=x, y=y, angle=math.radians(math.remainder(-item.angle, 360)))


def counted(remarks: Sequence[str]) -> list[str]:
    """Each once, with how often it was made."""
    counts = Counter(remarks).most_common()
    lines = [remark if count == 1 else f"{remark} (x{count})" for remark, count in counts[:_MOST_REMARKS]]
    rest = sum(count for _, count in counts[_MOST_REMARKS:])
    return [*lines, f"{rest} more left out or guessed"] if rest else lines
