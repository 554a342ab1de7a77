"""An event in full, as the recording and MQTT both carry it. Places are in pixels."""

import base64
import io
import math

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from client import events
from client.agent import Decision, Option
from client.events import Facts
from planner.ber.tree import Node
from world.camera import Picture
from world.flight import Shot
from world.geometry import outline
from world.scene import Scene

VERSION = 1

_QUALITIES = (70, 45, 20)
_PICTURE_BYTES = 26_000
"""Keeps the report of a 30-minute round under 20 MB."""


def transcribe(seconds: float, event: events.Event) -> Facts:
    facts = {"event": events.name_of(event), "seconds": round(seconds, 2)} | event.facts()
    match event:
        case events.Saw(_, sight) if sight.scene:
            facts["scene"] = _scene(sight.scene)
        case events.Considered(decision):
            facts |= _decision(decision)
        case events.Scored(outcome):
            facts["trail"] = _pixels(outcome.trail)
    return facts


def small_picture(picture: Picture) -> str:
    """Lossy WebP in base64: for people, not for vision."""
    for quality in _QUALITIES:
        encoded = io.BytesIO()
        Image.fromarray(picture).save(encoded, "WEBP", quality=quality, method=2)
        if encoded.tell() <= _PICTURE_BYTES:
            break
    return base64.b64encode(encoded.getvalue()).decode()


def _scene(scene: Scene) -> Facts:
    camera = scene.camera
    return {
        "camera": [round(it, 3) for it in (camera.pixels_per_metre, camera.origin_x, camera.ground_y)],
        "pivot": _pixels(camera.to_pixels(scene.pivot)),
        "bird": scene.bird,
        "bodies": [
            {"material": it.material, "form": it.form, "outline": _pixels(camera.to_pixels(outline(it)))}
            for it in scene.bodies
        ],
        "hills": [_pixels(camera.to_pixels(hill)) for hill in scene.hills],
    }


def _decision(decision: Decision) -> Facts:
    return {
        "shot": _shot(decision.shot),
        "options": [_option(it) | {"chosen": it is decision.chosen} for it in decision.options],
        "tree": [_node(node) for node in decision.tree],
    }


def _shot(shot: Shot) -> Facts:
    return {"angle": _rounded(shot.angle, 4), "tap": _rounded(shot.tap, 3), "power": _rounded(shot.power, 3)}


def _option(option: Option) -> Facts:
    facts = _shot(option.shot) | {"expected_points": _rounded(option.expected_points)}
    if candidate := option.candidate:
        facts["kind"], facts["node"] = candidate.kind, int(candidate.node)
        facts["point"] = _pixels(candidate.point)
        facts["features"] = [_rounded(feature, 3) for feature in candidate.features]
    if option.gain is not None:
        facts["gain"] = _rounded(option.gain)
    if option.clear_chance is not None:
        facts["clear_chance"] = _rounded(option.clear_chance, 2)
    return facts


def _node(node: Node) -> Facts:
    box = [round(side) for side in (node.left, node.top, node.right, node.bottom)]
    return {"kind": node.kind, "box": box, "parents": node.parents}


def _rounded(number: float, digits: int | None = None) -> float | None:
    """An agent's numbers may be numpy's, or infinite, and JSON takes neither."""
    return round(float(number), digits) if math.isfinite(number) else None


def _pixels(points: ArrayLike) -> object:
    return np.asarray(points, dtype=np.float64).round(1).tolist()
