"""An event as a record of the schema, and a record as JSON."""

import base64
import io
import json
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from client import events
from client.agent import Option
from client.events import schema
from planner.ber.tree import Node
from protocol.messages import Drag
from world.camera import Picture
from world.flight import Shot
from world.geometry import outline
from world.scene import Scene

_QUALITIES = (70, 45, 20)
_PICTURE_BYTES = 26_000
"""Keeps the report of a 30-minute round under 20 MB."""


def record_of(seconds: float, event: events.Event, **more: str) -> schema.EventRecord:
    name = events.name_of(event)
    fields: dict[str, Any] = summary(event) | _details(event) | more
    return schema.RECORDS[name].model_construct(event=name, seconds=round(seconds, 2), **fields)


def as_json(fields: object, separators: tuple[str, str] = (",", ":")) -> str:
    def plain(it: object) -> object:
        if isinstance(it, schema.Record):
            return it.set_fields()
        return it.tolist() if isinstance(it, np.generic | np.ndarray) else str(it)

    return json.dumps(fields, separators=separators, default=plain)


def small_picture(picture: Picture) -> str:
    """Lossy WebP in base64: for people, not for vision."""
    for quality in _QUALITIES:
        encoded = io.BytesIO()
        Image.fromarray(picture).save(encoded, "WEBP", quality=quality, method=2)
        if encoded.tell() <= _PICTURE_BYTES:
            break
    return base64.b64encode(encoded.getvalue()).decode()


def summary(event: events.Event) -> dict[str, Any]:
    """The fields of its record that fit on a line of the log, where the options are only counted."""
    match event:
        case events.Connected(info):
            return {"round": info.round, "minutes": info.minutes, "levels": info.levels}
        case events.Started(scores):
            return {"scores": list(scores)}
        case events.Loaded(level, scores):
            return {"level": level, "scores": list(scores)}
        case events.Saw(_, sight):
            seen: dict[str, Any] = {"page": str(sight.page), "score": sight.score, "problem": sight.problem}
            if scene := sight.scene:
                seen.update(birds=list(map(str, scene.birds)), pigs=len(scene.pigs), blocks=len(scene.blocks))
            return seen
        case events.Considered(decision):
            return {"options": len(decision.options), "reason": decision.reason}
        case events.Shot(drag, safe):
            return drag_fields(drag) | {"safe": safe}
        case events.Scored(outcome):
            return {"id": outcome.id, "points": outcome.points}
        case events.Cleared(level):
            return {"level": level}
        case events.Ended(level, attempt):
            result = {"won": attempt.won, "score": attempt.score, "shots": len(attempt.shots)}
            return {"level": level, "ending": str(event.ending), **result}
        case events.Finished():
            return event.result.as_json()
        case events.Failed(reason, _, is_alarm):
            return {"reason": reason} | ({"alarm": True} if is_alarm else {})


def drag_fields(drag: Drag) -> dict[str, Any]:
    return {name: getattr(drag, name) for name in schema.DragRecord.model_fields}


def _details(event: events.Event) -> dict[str, Any]:
    """The fields that are needed to draw it."""
    match event:
        case events.Saw(_, sight) if sight.scene:
            return {"scene": scene_record(sight.scene)}
        case events.Considered(decision):
            return {
                "shot": schema.AimRecord.model_construct(**_aim(decision.shot)),
                "options": [_option(it, it is decision.chosen) for it in decision.options],
                "tree": [_node(node) for node in decision.tree],
            }
        case events.Scored(outcome):
            return {"trail": _pixels(outcome.trail)}
    return {}


def scene_record(scene: Scene) -> schema.SceneRecord:
    camera = scene.camera
    return schema.SceneRecord.model_construct(
        camera=[round(it, 3) for it in (camera.pixels_per_metre, camera.origin_x, camera.ground_y)],
        pivot=_pixels(camera.to_pixels(scene.pivot)),
        bird=scene.bird,
        bodies=[
            schema.BodyRecord.model_construct(
                material=it.material, form=it.form, outline=_pixels(camera.to_pixels(outline(it)))
            )
            for it in scene.bodies
        ],
        hills=[_pixels(camera.to_pixels(hill)) for hill in scene.hills],
    )


def _aim(shot: Shot) -> dict[str, Any]:
    return {"angle": _rounded(shot.angle, 4), "tap": _rounded(shot.tap, 3), "power": _rounded(shot.power, 3)}


def _option(option: Option, is_chosen: bool) -> schema.OptionRecord:
    fields: dict[str, Any] = _aim(option.shot) | {"expected_points": _rounded(option.expected_points)}
    if candidate := option.candidate:
        fields["kind"], fields["node"] = candidate.kind, _rounded(candidate.node)
        fields["point"] = [_rounded(it, 1) for it in candidate.point]
        fields["features"] = [_rounded(it, 3) for it in candidate.features]
    if option.gain is not None:
        fields["gain"] = _rounded(option.gain)
    if option.clear_chance is not None:
        fields["clear_chance"] = _rounded(option.clear_chance, 2)
    return schema.OptionRecord.model_construct(chosen=is_chosen, **fields)


def _node(node: Node) -> schema.NodeRecord:
    box = [_rounded(side) for side in (node.left, node.top, node.right, node.bottom)]
    return schema.NodeRecord.model_construct(kind=node.kind, box=box, parents=node.parents)


def _rounded(number: float, digits: int | None = None) -> float | None:
    """An agent's numbers may be numpy's, infinite or no numbers at all, and JSON takes none of those."""
    try:
        return round(float(number), digits) if math.isfinite(number) else None
    except (TypeError, OverflowError):
        return None


def _pixels(points: ArrayLike) -> object:
    return np.asarray(points, dtype=np.float64).round(1).tolist()
