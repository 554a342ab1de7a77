"""The model-labelled things in the real pictures that training cuts out."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lab.train.vision.blocks.sprites import Sprite, cut_out
from vision.ground import zoom_from_ground
from vision.pictures import load_picture
from vision.structure.colours import Colours
from vision.structure.network import CellKind
from world.camera import GROUND_ROW, Floats, Picture
from world.catalogue import FORMS
from world.errors import InputError
from world.scene import Body, Material, Shape

# The right half of a carved column, as shares of its width and height.
_COLUMN = ((0.3, -0.5), (0.3, -0.28), (0.21, -0.25), (0.21, 0.22), (0.5, 0.25), (0.5, 0.36), (0.45, 0.5))


class Specimen(NamedTuple):
    path: Path
    zoom: float
    sprite: Sprite
    body: Body
    """In metres from the picture's top left pixel."""


cached_picture = cache(load_picture)


def real_samples(recordings: Path) -> Iterator[Specimen]:
    """Rows give pixels and degrees. Outside the catalogue, a form is `box`, `oval` or `column`."""
    with Path(__file__).with_name("samples.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            path, place = recordings / row["picture"], (float(row["x"]), float(row["y"]))
            zoom, kind = _zoom(path), CellKind[row["kind"].upper()]
            body = replace(_body(row, kind, zoom), angle=math.radians(float(row["angle"])))
            sprite = cut_out(cached_picture(path), kind, body, place, zoom)
            yield Specimen(path, zoom, sprite, replace(body, x=place[0] / zoom, y=-place[1] / zoom))


def unlabelled_pictures(samples: Sequence[Specimen]) -> Iterator[tuple[Picture, Floats]]:
    """Every lossless picture of the levels that have samples, with the x and y of all that is not scenery."""
    levels = {(sample.path.parent, sample.path.name.partition("-")[0]) for sample in samples}
    for folder, level in sorted(levels):
        for path in sorted(folder.glob(f"{level}-*.png")):
            picture = cached_picture(path)
            rows, columns = np.nonzero(Colours(picture[100:384, 220:800]).attention())
            yield picture, np.column_stack([220 + 2 * columns, 100 + 2 * rows])


@cache
def _zoom(path: Path) -> float:
    zoom = zoom_from_ground(cached_picture(path), GROUND_ROW)
    if zoom is None:
        raise InputError(f"{path} does not show the real game's ground")
    return zoom


def _body(row: dict[str, str], kind: CellKind, zoom: float) -> Body:
    if row["form"] in FORMS:
        return FORMS[row["form"]].body(Material[kind.name], 0, 0, health=float(row["health"]))
    width, height = float(row["width"]) / zoom, float(row["height"]) / zoom
    if row["form"] == "column":
        ring = (*_COLUMN, *((-x, y) for x, y in reversed(_COLUMN)))
        corners = tuple((x * width, y * height) for x, y in ring)
        return Body(Material.PROP, Shape.POLYGON, 0, 0, width, height, corners=corners)
    return Body(Material.PROP, Shape.BALL if row["form"] == "oval" else Shape.RECTANGLE, 0, 0, width, height)
