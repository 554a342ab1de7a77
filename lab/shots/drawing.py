"""Draws a decision: the tree, the shots considered and the arc chosen."""

import json
import math
from collections.abc import Iterator

import numpy as np

from client import events
from client.agent import Decision
from client.events.encoding import as_json, record_of
from client.events.schema import ConsideredRecord, SawRecord, checked
from lab.report.decision import drawn_decision
from lab.report.timeline import Part
from lab.shots.moments import shot_of
from lab.shots.replay import Replayed
from planner.ber.targets import Targets
from planner.ber.tree import Tree
from protocol.messages import Drag
from vision.overlay import draw_scene, trace, write
from world.camera import Floats, Picture
from world.scene import Point

_SCALE = 3
_EDGE, _ROOT, _CHOSEN, _RECORDED, _CANDIDATE = (
    (90, 0, 160),
    (255, 255, 255),
    (230, 0, 0),
    (0, 0, 0),
    (0, 130, 0),
)
_RING = np.array([(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau, 12)])
_LISTED = 8
_FIGURES = {"gain": "gain {:,.0f}", "expected_points": "{:,.0f} points"}
# In pixels.
_CROWDED, _LETTER = 8, 2.5


def draw_replayed(replayed: Replayed, recorded: Drag | None = None) -> Picture:
    canvas = draw_scene(replayed.picture, replayed.sight, _SCALE)
    scene, decision = replayed.sight.scene, replayed.decision
    if scene is None or decision is None:
        return canvas
    _draw_tree(canvas, decision.tree or Targets(scene).tree)
    if recorded and (shot := shot_of(recorded, scene)):
        _draw_line(canvas, _flight(ranked_options(replayed, Decision(shot))[0]), _RECORDED)
    options = ranked_options(replayed, decision)
    _draw_options(canvas, options)
    shot = decision.shot
    heading = [f"{math.degrees(shot.angle):.1f} degrees, tap {shot.tap:.2f} s", decision.reason]
    for row, line in enumerate(filter(None, [*heading, *listing(options)])):
        write(canvas, line, (215, 14 + 9 * row), _SCALE)
    return canvas


def ranked_options(replayed: Replayed, decision: Decision) -> list[Part]:
    """With the ranks and flights that the report would give them."""
    both = events.Saw(replayed.picture, replayed.sight), events.Considered(decision)
    saw, considered = (json.loads(as_json(record_of(0, event))) for event in both)
    scene = checked(SawRecord, saw, "the scene").scene
    drawn = drawn_decision(checked(ConsideredRecord, considered, "the decision"), scene)
    return list(drawn["options"])


def listing(options: list[Part]) -> Iterator[str]:
    for option in filter(_is_listed, options):
        target = option.get("kind") or f"meets {option.get('meets', 'nothing')}"
        figures = [form.format(option[key]) for key, form in _FIGURES.items() if key in option]
        yield f"{option['rank']}. {', '.join([target, *figures])}{' (chosen)' * option['chosen']}"


def _is_listed(option: Part) -> bool:
    return bool(option["rank"] and (option["rank"] <= _LISTED or option["chosen"]))


def _flight(option: Part) -> Floats:
    return np.reshape(option["flight"], (-1, 2)).astype(np.float64)


def _draw_tree(canvas: Picture, tree: Tree) -> None:
    for node in tree:
        for parent in node.parents:
            _draw_line(canvas, np.array([node.centre, tree[parent].centre]), _EDGE)
    for node in tree:
        trace(
            canvas,
            [node.centre + _RING * radius for radius in (0.4, 0.8, 1.2)],
            _EDGE if node.parents else _ROOT,
            _SCALE,
        )


def _draw_options(canvas: Picture, options: list[Part]) -> None:
    """The chosen one comes last, on top. Options that end in one place share a label."""
    ranks: dict[Point, list[str]] = {}
    for option in sorted(options, key=lambda option: option["chosen"]):
        flight = _flight(option)
        point = option.get("point", flight[-1])
        if option["chosen"]:
            _draw_line(canvas, flight, _CHOSEN)
        radii, colour = ((2, 2.3, 4, 4.3), _CHOSEN) if option["chosen"] else ((2, 2.3), _CANDIDATE)
        trace(canvas, [point + _RING * radius for radius in radii], colour, _SCALE)
        if _is_listed(option):
            place = next((it for it in ranks if math.dist(it, point) < _CROWDED), (point[0], point[1]))
            ranks.setdefault(place, []).append(str(option["rank"]))
    for (x, y), near in ranks.items():
        label = ",".join(sorted(near, key=int))
        write(canvas, label, (x - 6 - _LETTER * len(label), y - 3), _SCALE)


def _draw_line(canvas: Picture, points: Floats, colour: tuple[int, int, int]) -> None:
    if len(points):
        trace(canvas, [np.concatenate([points, points[::-1]])], colour, _SCALE)
