"""Draws a decision: the tree, the shots considered and the arc chosen."""

import math

import numpy as np

from client.agent import Decision
from lab.replaying import Replayed
from planner.targets import Targets
from planner.tree import Tree
from protocol.messages import Drag
from vision.overlay import draw_scene, trace, write
from world.camera import Floats, Picture
from world.flight import shot_from_release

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


def draw_replayed(replayed: Replayed, recorded: Drag | None = None) -> Picture:
    canvas = draw_scene(replayed.picture, replayed.sight, _SCALE)
    scene, decision = replayed.sight.scene, replayed.decision
    if scene is None or decision is None:
        return canvas
    targets = Targets(scene)
    _draw_tree(canvas, decision.tree or targets.tree)
    if recorded and (shot := shot_from_release(scene, (recorded.x + recorded.dx, recorded.y + recorded.dy))):
        _draw_line(canvas, targets.flight(shot.angle), _RECORDED)
    arc = targets.flight(decision.shot.angle)
    if decision.chosen and decision.chosen.candidate:
        arc = arc[arc[:, 0] <= decision.chosen.candidate.point[0] + 1]
    _draw_line(canvas, arc, _CHOSEN)
    _draw_options(canvas, decision)
    return canvas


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


def _draw_options(canvas: Picture, decision: Decision) -> None:
    shot = decision.shot
    write(canvas, f"{math.degrees(shot.angle):.1f} degrees, tap {shot.tap:.2f} s", (215, 14), _SCALE)
    ranked = sorted(decision.options, key=lambda option: -option.expected_points)
    for rank, option in enumerate(ranked, 1):
        candidate, is_chosen = option.candidate, option is decision.chosen
        if candidate is None:
            continue
        rings = [candidate.point + _RING * radius for radius in ((2, 2.3, 4, 4.3) if is_chosen else (2, 2.3))]
        trace(canvas, rings, _CHOSEN if is_chosen else _CANDIDATE, _SCALE)
        if rank <= _LISTED:
            write(canvas, f"{rank}", (candidate.point[0] - 8, candidate.point[1] - 3), _SCALE)
            line = f"{rank}. {candidate.kind} {option.expected_points:,.0f}{' (chosen)' * is_chosen}"
            write(canvas, line, (215, 16 + 9 * rank), _SCALE)


def _draw_line(canvas: Picture, points: Floats, colour: tuple[int, int, int]) -> None:
    if len(points):
        trace(canvas, [np.concatenate([points, points[::-1]])], colour, _SCALE)
