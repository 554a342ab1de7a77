"""Reads the level files of Science Birds, few of which are well-formed XML."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from lxml import etree

from lab.levels.framing import framed, with_mound
from lab.levels.site import view
from vision.structure import make_stand
from world.catalogue import FORMS
from world.errors import InputError
from world.flight import heights
from world.geometry import is_heaped, outline
from world.scene import BUILDING_MATERIALS, Bird, Body, Material, Outline, Scene, Shape
from world.tuning import shipped_physics

Known = TypeVar("Known")

MAX_OBJECTS = 500
MAX_UNITS = 100
METRES_PER_UNIT = 2.476
"""At this scale its blocks have the sizes of the real game's."""

_GROUND, _SLING_Y, _PLATFORM_SIDE = -3.5, -2.5, 0.64
_BIRDS = {f"bird{bird}": bird for bird in Bird}
_MATERIALS = {str(material): material for material in BUILDING_MATERIALS}
_PIGS = {"basicsmall": "small pig", "basicmedium": "medium pig", "basicbig": "large pig"}
_BLOCKS = {
    "squaretiny": "1x1",
    "squaresmall": "2x2",
    "squarehole": "hollow square",
    "recttiny": "1x2",
    "rectsmall": "1x4",
    "rectmedium": "1x8",
    "rectbig": "1x10",
    "rectfat": "2x4",
    "triangle": "triangle",
    "trianglehole": "hollow triangle",
    "circlesmall": "small ball",
    "circle": "large ball",
}
_PIECES = ("bird", "block", "pig", "tnt", "platform")
_SCENERY = ("camera", "slingshot", "trigger", "horizontal")
"""These have a place, but nothing collides with them."""
_HARMLESS = (
    "ERR_TAG_NAME_MISMATCH",
    "ERR_TAG_NOT_FINISHED",
    "ERR_RESERVED_XML_NAME",
    "ERR_DOCUMENT_END",
    "ERR_HYPHEN_IN_COMMENT",
    "NS_ERR_UNDEFINED_NAMESPACE",
)
"""After any other error the parser drops or bends what the file says."""
_NEAREST, _HIGHEST_LIFT, _SPARE_HEIGHT = 12.0, 12.0, 2.0
"""In metres: from the sling to the first object, of its mound, and of the highest flight above a body."""


@dataclass(frozen=True, slots=True)
class _Tag:
    name: str
    line: int | None
    attributes: dict[str, str]

    def fault(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")

    def number(self, key: str, default: float | None = None, limit: float = MAX_UNITS) -> float:
        text = self.attributes.get(key.lower(), "")
        if not text and default is not None:
            return default
        try:
            number = float(text.replace(",", "."))  # the game writes in the system's locale
        except ValueError:
            raise self.fault(f"the {self.name} needs a number for {key}, not {text[:40]!r}") from None
        if not abs(number) <= limit:
            raise self.fault(f"the {self.name}'s {key} must be within {limit:g} of 0, not {text[:40]!r}")
        return number

    def choice(self, key: str, known: dict[str, Known]) -> Known:
        text = self.attributes.get(key, "")
        if text.lower() not in known:
            raise self.fault(f"unknown {self.name} {key} {text[:40]!r}")
        return known[text.lower()]

    def pose(self, sling_x: float) -> tuple[float, float, float]:
        x, y = self.number("x") - sling_x, self.number("y") - _GROUND
        degrees = math.remainder(self.number("rotation", 0, limit=36_000), 360)
        return x * METRES_PER_UNIT, y * METRES_PER_UNIT, math.radians(degrees)


def read_science_birds(text: str) -> Scene:
    tags = _tags(text)
    sling = next((tag for tag in tags if tag.name == "slingshot"), None)
    if sling is None:
        raise InputError("no Slingshot element")
    objects = [tag for tag in tags if tag.name not in _SCENERY and _is_object(tag)]
    if len(objects) > MAX_OBJECTS:
        raise InputError(f"{len(objects):,} objects; at most {MAX_OBJECTS} are read")
    sling_x = sling.number("x")
    scene = Scene(
        *view(),
        tuple(tag.choice("type", _BIRDS) for tag in tags if tag.name == "bird"),
        tuple(_above_ground(_body(tag, sling_x)) for tag in objects if tag.name != "platform"),
        tuple(hill for tag in objects if tag.name == "platform" for hill in _platform(tag, sling_x)),
    )
    _check(scene)
    lift = max(0.0, (sling.number("y", _SLING_Y) - _SLING_Y) * METRES_PER_UNIT)
    scene, lift = _within_reach(scene, lift)
    return make_stand(framed(with_mound(scene, lift), lift))


def _tags(text: str) -> list[_Tag]:
    """In the file's order. Their depth means nothing, since some are never closed."""
    if "<!ENTITY" in text:
        raise InputError("it declares XML entities, which are not expanded")
    if not re.search(r"<(\w+:)?Level\b", text, re.IGNORECASE):
        raise InputError("neither a Science Birds level (it has no Level element) nor named as a picture")
    parser = etree.XMLParser(recover=True, encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.strip("\0 \t\r\n").encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    for error in parser.error_log.filter_from_errors():
        if error.type_name not in _HARMLESS:
            cause = "nested more than 256 deep" if "depth" in error.message else error.message.strip()
            raise InputError(f"line {error.line}: damaged XML ({' '.join(cause.split())[:80]})")
    if root is None or not re.search(r"</(\w+:)?(GameObjects|Level)\b", text, re.IGNORECASE):
        raise InputError("the file is cut off before the end of its GameObjects")
    tags = [
        _Tag(_plain(it.tag), it.sourceline, {_plain(key): value.strip() for key, value in it.items()})
        for it in root.iter(etree.Element)
    ]
    # Stray closing tags can end the document early, and the parser then drops the rest.
    uncommented = "".join(part.partition("<!--")[0] for part in text.split("-->"))
    written = re.findall(rf"<(?:\w+:)?(?:{'|'.join(_PIECES)})[\s/>]", uncommented, re.IGNORECASE)
    if lost := max(0, len(written) - sum(tag.name in _PIECES for tag in tags)):
        raise InputError(
            f"damaged XML ({lost} objects stand after the level's end, or after stray closing tags)"
        )
    return tags


def _plain(name: object) -> str:
    return re.split("[}:]", str(name))[-1].lower()


def _is_object(tag: _Tag) -> bool:
    return tag.name != "bird" and (tag.name in _PIECES or "x" in tag.attributes)


def _body(tag: _Tag, sling_x: float) -> Body:
    match tag.name:
        case "block":
            form, material = tag.choice("type", _BLOCKS), tag.choice("material", _MATERIALS)
        case "pig":
            form, material = tag.choice("type", _PIGS), Material.PIG
        case "tnt":
            form, material = tag.choice("type", {"": "tnt", "tnt": "tnt"}), Material.TNT
        case _:
            raise tag.fault(f"unknown object: {tag.name[:40]} {tag.attributes.get('type', '')[:40]!r}")
    return FORMS[form].body(material, *tag.pose(sling_x))


def _above_ground(body: Body) -> Body:
    return replace(body, y=body.y - min(0.0, float(outline(body)[:, 1].min())))


def _platform(tag: _Tag, sling_x: float) -> Iterator[Outline]:
    """Nothing if it is under the ground or has no area."""
    tag.choice("type", dict.fromkeys(("", "platform")))
    x, y, angle = tag.pose(sling_x)
    width, height = (
        abs(tag.number(key, 1)) * _PLATFORM_SIDE * METRES_PER_UNIT for key in ("scaleX", "scaleY")
    )
    corners = outline(Body(Material.PROP, Shape.RECTANGLE, x, y, width, height, angle))
    if min(width, height) > 0.01 and corners[:, 1].max() > 0:
        yield tuple((x, y) for x, y in corners.tolist())


def _check(scene: Scene) -> None:
    if not scene.pigs or not scene.birds:
        raise InputError(f"the level has no {'birds' if scene.pigs else 'pigs'}")
    if any(pig.x < 0 for pig in scene.pigs):
        raise InputError("the sling stands on the right of a pig, and birds fly only from left to right")
    if is_heaped(scene):
        raise InputError("its objects lie inside one another")


def _within_reach(scene: Scene, lift: float) -> tuple[Scene, float]:
    """Its birds can fly further than ours. So the sling moves nearer, and if that is not enough, up."""
    flight, angles = shipped_physics().flight, np.radians(np.arange(90))[:, None]
    x, y = np.array([(body.x, body.y) for body in scene.bodies]).T
    first = min(x.min(), *(left for hill in scene.hills for left, _ in hill), math.inf)
    for shift in range(int(max(0, first - _NEAREST)) + 1):
        highest = heights(scene.pivot, angles, x - shift, flight).max(axis=0)
        lack = float((y + _SPARE_HEIGHT - highest).max())
        if lack <= lift:
            break
    bodies = tuple(replace(body, x=body.x - shift) for body in scene.bodies)
    hills = tuple(tuple((round(x - shift, 3), round(y, 3)) for x, y in hill) for hill in scene.hills)
    return replace(scene, bodies=bodies, hills=hills), round(max(lift, min(lack, _HIGHEST_LIFT)), 1)
