"""A decision made ready to draw: its options in rank, each with its flight and what that meets first."""

from typing import Any

import numpy as np
import shapely

from client.events import schema
from client.events.encoding import scene_record
from world.camera import SCREEN_WIDTH, Camera, Floats
from world.flight import Shot, path_of, within_a_turn
from world.scene import Bird, Scene
from world.tuning import physics_in_use

MOST_OPTIONS = 60
"""Beyond these, only the one that was fired is shown."""

_WEAKEST_PULL = 0.001
# In pixels.
_BIRD_RADIUS, _STRIDE, _TOLERANCE = 3.0, 3.0, 0.6
_ABOVE_THE_SCREEN = -1000


def drawn_decision(considered: schema.ConsideredRecord, scene: schema.SceneRecord | None) -> dict[str, Any]:
    looks_ahead = any(option.gain is not None for option in considered.options)
    measure = "gain" if looks_ahead else "expected_points"

    def worth(option: schema.OptionRecord) -> list[float]:
        return [-np.inf if it is None else it for it in (getattr(option, measure), option.expected_points)]

    ranked = sorted(considered.options, key=worth, reverse=True)
    fired = _fired(considered)
    rows: list[tuple[int | None, schema.OptionRecord]] = [
        (rank, option) for rank, option in enumerate(ranked, 1) if rank <= MOST_OPTIONS or option is fired
    ]
    if fired and not any(option is fired for option in ranked):
        rows.insert(0, (None, fired))
    obstacles = _Obstacles(scene) if scene else None
    options = [
        option.model_dump(exclude_none=True)
        | {"rank": rank, "chosen": option is fired}
        | (obstacles.flight(option) if obstacles else {})
        for rank, option in rows
    ]
    summary = {"reason": considered.reason or "", "measure": measure, "count": len(ranked)}
    return summary | {"options": options, "tree": [node.model_dump() for node in considered.tree or ()]}


def first_obstacle(scene: Scene, shot: Shot) -> str:
    """A material, "hill", "ground" or "nothing"."""
    aim = schema.AimRecord.model_construct(angle=shot.angle, tap=shot.tap, power=shot.power)
    return str(_Obstacles(scene_record(scene)).flight(aim).get("meets", "nothing"))


def _fired(considered: schema.ConsideredRecord) -> schema.OptionRecord | None:
    """An agent need not list the shot that it fires, or mark it."""
    options, shot = considered.options, considered.shot
    if marked := next((option for option in options if option.chosen), None):
        return marked.model_copy(update=shot.model_dump()) if shot and not _is_same(marked, shot) else marked
    if shot is None:
        return None
    return next((it for it in options if _is_same(it, shot)), schema.OptionRecord(**shot.model_dump()))


def _is_same(first: schema.AimRecord, second: schema.AimRecord) -> bool:
    return (first.angle, first.tap, first.power) == (second.angle, second.tap, second.power)


class _Obstacles:
    def __init__(self, scene: schema.SceneRecord) -> None:
        self._camera, self._bird = Camera(*scene.camera), scene.bird or Bird.RED
        x, y = self._camera.to_metres(scene.pivot).tolist()
        self._pivot, self._flight = (x, y), physics_in_use().flight
        outlines = [body.outline for body in scene.bodies] + scene.hills
        self._names = [body.material for body in scene.bodies] + ["hill"] * len(scene.hills)
        self._edges = shapely.STRtree([shapely.LineString([*it, it[0]]) for it in outlines])

    def flight(self, aim: schema.AimRecord) -> dict[str, Any]:
        """`flight` goes up to the first thing in the way, and `beyond` goes on through it."""
        shot = Shot(within_a_turn(aim.angle), aim.tap, max(aim.power, _WEAKEST_PULL))
        path = self._camera.to_pixels(path_of(self._pivot, self._bird, shot, self._flight))
        path = path.clip((-10, _ABOVE_THE_SCREEN), (SCREEN_WIDTH + 10, SCREEN_WIDTH))
        path = shapely.get_coordinates(shapely.segmentize(shapely.LineString(path), _STRIDE))
        steps, things = self._edges.query(shapely.points(path), "dwithin", _BIRD_RADIUS)
        # A bird that is drawn back may lie in the sling's own hill.
        is_under_way = steps * _STRIDE > 3 * self._camera.pixels_per_metre
        if not is_under_way.any():
            lands_in_view = 0 <= path[-1, 0] < SCREEN_WIDTH
            return {"flight": _simplified(path)} | ({"meets": "ground"} if lands_in_view else {})
        step, thing = steps[is_under_way][0], things[is_under_way][0]
        flight, beyond = _simplified(path[: step + 1]), _simplified(path[step:])
        return {"flight": flight, "beyond": beyond, "meets": self._names[thing]}


def _simplified(path: Floats) -> list[int]:
    """As x, y, x, y and so on."""
    if len(path) > 2:
        line = shapely.simplify(shapely.LineString(path), _TOLERANCE, preserve_topology=False)
        path = shapely.get_coordinates(line)
    return [round(number) for number in path.ravel().tolist()]
