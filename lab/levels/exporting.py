"""Writes a level in the game's format."""

import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from arena.chrome import ids, zoom
from arena.chrome.reading import counted
from arena.chrome.schema import GROUND_Y, METRES_PER_UNIT, PIVOT_ABOVE_BIRD, WELD, FileCamera
from arena.level_files import Level
from lab.levels.covering import Tile, tiles_for
from world.geometry import outline, polygons
from world.scene import Body, Point, Scene

_BIRD_IDS = {bird: name for name, bird in ids.BIRDS.items()}
_FORM_IDS = {(body.material, body.form): name for name, body in ids.BODIES.items()}
_QUEUE_STEP, _BIRD_RADIUS = 1.7, 0.75
_SAME_SIZE, _SAME_TERRAIN = 0.15, 0.25
"""Metres. Smaller differences are not worth a remark."""


def export_level(level: Level) -> tuple[bytes, list[str]]:
    """The file, and how it differs from the level."""
    scene, remarks = level.scene, []
    loose = []
    for body in scene.bodies:
        if tile := _exact(body):
            loose.append(tile)
        elif tile := _nearest(body):
            loose.append(tile)
            remarks.append(f"{body.material} {body.shape} outside the catalogue replaced by {tile.id}")
        else:
            remarks.append(f"{body.material} left out")
    remarks += ("damaged body made whole" for tile in loose if tile.box.health < 1)
    fixed, error = tiles_for(scene)
    if error > _SAME_TERRAIN:
        remarks.append(f"terrain off by up to {error:.1f} m")
    views = _views(scene)
    if not zoom.shows(zoom.game_camera(views, -scene.pivot[0] / METRES_PER_UNIT), scene.pivot, scene.pigs):
        remarks.append("the game's widest view does not show every pig")
    remarks += ("weld to the ground left out" for tile in loose if 0 in tile.box.welds and not fixed)
    tiles = loose + fixed
    birds = zip(scene.birds, _bird_places(scene, tiles), strict=False)
    parts = {
        "bird": [_item(_BIRD_IDS[bird], scene, place) for bird, place in birds],
        "block": [_item(name, scene, (box.x, box.y), box.angle) for name, box in tiles],
        "joint": [_weld(*ends) for ends in _welded_pairs(loose, fixed)],
    }
    file = {
        "camera": [view.model_dump() for view in views],
        "counts": {f"{kind}s": len(entries) for kind, entries in parts.items() if entries},
        "id": level.name,
        "theme": "BACKGROUND_BLUE_GRASS",
        "world": {
            f"{kind}_{n}": entry for kind, entries in parts.items() for n, entry in enumerate(entries, 1)
        },
    }
    return f"{json.dumps(file, indent=1)}\n".encode(), counted(remarks)


def _exact(body: Body) -> Tile | None:
    if name := _FORM_IDS.get((body.material, body.form)):
        form = ids.BODIES[name]
        is_alike = (body.shape, body.corners) == (form.shape, form.corners)
        if is_alike and max(abs(body.width - form.width), abs(body.height - form.height)) < _SAME_SIZE:
            return Tile(name, body)
    return None


def _nearest(body: Body) -> Tile | None:
    """The form of its material that differs from it by the least area, a hollow one only for a hollow one."""
    tiles = [
        Tile(name, replace(form, x=body.x, y=body.y, angle=angle, health=body.health, welds=body.welds))
        for name, form in ids.BODIES.items()
        if form.material is body.material and ("hollow" in form.shape) <= ("hollow" in body.shape)
        for angle in (body.angle + np.arange(4) * math.pi / 2).tolist()
    ]
    if not tiles:
        return None
    shape = shapely.Polygon(outline(body)).convex_hull
    misfits = shapely.area(shapely.symmetric_difference(_shapes(tiles), shape))
    is_other_shape = [tile.box.shape is not body.shape for tile in tiles]
    return tiles[int(np.lexsort(np.array([is_other_shape, np.round(misfits, 3)]))[0])]


def _shapes(tiles: Sequence[Tile]) -> Sequence[shapely.Polygon]:
    return list(polygons(outline(tile.box) for tile in tiles))


def _item(name: str, scene: Scene, place: Point, angle: float = 0.0) -> dict[str, object]:
    x, y = (place[0] - scene.pivot[0]) / METRES_PER_UNIT, GROUND_Y - place[1] / METRES_PER_UNIT
    return {"id": name, "x": round(x, 3), "y": round(y, 3), "angle": round(-math.degrees(angle), 3) % 360}


def _bird_places(scene: Scene, tiles: Sequence[Tile]) -> Iterator[Point]:
    """The first places the sling. The others wait behind it, on whatever is there."""
    x, y = scene.pivot
    yield x, y - PIVOT_ABOVE_BIRD
    shapes = _shapes(tiles)
    for place in itertools.count(1):
        left = x - place * _QUEUE_STEP - _BIRD_RADIUS
        under = shapely.intersection(shapes, shapely.box(left, 0, left + 2 * _BIRD_RADIUS, max(y, 1)))
        yield left + _BIRD_RADIUS, float(shapely.get_coordinates(under)[:, 1].max(initial=0)) + _BIRD_RADIUS


def _views(scene: Scene) -> list[FileCamera]:
    camera = scene.camera
    if not zoom.WIDEST <= round(camera.pixels_per_metre * METRES_PER_UNIT, 3) <= zoom.CLOSEST:
        camera = zoom.camera_for(scene.pivot, scene.bodies, scene.pigs)
    return zoom.views_for(camera, scene.pivot[0])


def _welded_pairs(loose: Sequence[Tile], fixed: Sequence[Tile]) -> Iterator[tuple[int, int]]:
    """Places among the blocks, where the fixed ones come last."""
    holders = defaultdict(list)
    for index, tile in enumerate(loose):
        for weld in dict.fromkeys(tile.box.welds):
            holders[weld].append(index)
    for index in holders.pop(0, []):
        if fixed:
            gaps = shapely.distance(_shapes(fixed), shapely.Polygon(outline(loose[index].box)))
            yield index, len(loose) + int(gaps.argmin())
    for first, *others in holders.values():
        yield from ((first, other) for other in others)


def _weld(first: int, second: int) -> dict[str, object]:
    anchors = dict.fromkeys(("x1", "y1", "x2", "y2"), 0)
    return {"type": WELD, "collideConnected": False, "index1": first, "index2": second, **anchors}
