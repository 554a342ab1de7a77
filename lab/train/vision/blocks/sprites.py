"""Sprites for training pictures: painted blocks in the manner of the game's, and cut-outs of real things."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from vision.structure.network import RIM, CellKind, Values
from world.camera import Picture
from world.catalogue import Form
from world.geometry import own_outline
from world.scene import Body, Material, Shape

RESOLUTION = 40
"""Sprite pixels to a metre, as in the game."""

_BORDER = 8
_RIM_METRES = RIM / 10.5
_HOLLOW = (Shape.HOLLOW_RECTANGLE, Shape.HOLLOW_TRIANGLE)
# Fill, shade, highlight, edge and crack.
_PAINTS = {
    Material.WOOD: ((226, 145, 38), (200, 115, 28), (250, 188, 98), (140, 75, 22), (135, 72, 18)),
    Material.ICE: ((143, 216, 250), (108, 201, 246), (232, 247, 255), (70, 180, 240), (235, 248, 255)),
    Material.STONE: ((160, 160, 160), (130, 130, 130), (205, 205, 205), (88, 88, 88), (90, 90, 90)),
}


@dataclass(frozen=True)
class Sprite:
    kind: CellKind
    body: Body
    """Unturned, at the origin."""
    image: Values
    """RGB times alpha, and alpha."""
    depth: Values
    """Metres from the body's edge, positive inside."""


def depth_map(body: Body, wall: float = 0.43) -> Values:
    """The edge of a hole counts as a rim's depth, so that the core of a thin wall reaches it."""
    corners = tuple((x, y) for x, y in own_outline(body).tolist())
    return _depth_map(corners, wall if body.shape in _HOLLOW else 0.0)


@cache
def _depth_map(corners: tuple[tuple[float, float], ...], wall: float) -> Values:
    matter = shapely.Polygon(corners)
    half_x, half_y = np.ceil(np.abs(corners).max(axis=0) * RESOLUTION).astype(int) + _BORDER
    y, x = np.mgrid[half_y : -half_y - 1 : -1, -half_x : half_x + 1] / RESOLUTION
    depth = shapely.distance(matter.boundary, shapely.points(x, y))
    depth = np.where(shapely.contains_xy(matter, x, y), depth, -depth)
    return np.asarray(np.minimum(depth, wall + _RIM_METRES - depth) if wall else depth, np.float32)


def painted(form: Form, material: Material, random: Generator) -> Sprite:
    stage = random.choice(4, p=(0.64, 0.12, 0.12, 0.12))
    body = form.body(material, 0, 0, health=1 - stage / 4)
    depth = edge_depth = depth_map(body, wall=0)
    if body.shape in _HOLLOW:
        depth = depth_map(body, random.uniform(0.33, 0.54) // 0.03 * 0.03)
        edge_depth = np.where(depth < edge_depth, depth - _RIM_METRES, depth)
    inside: np.ndarray = edge_depth * RESOLUTION
    if random.random() < 0.6:
        inside = cv2.GaussianBlur(inside, (0, 0), random.uniform(0.5, 2.5))  # rounds the corners
    if body.shape is Shape.BALL and material is Material.STONE:
        inside = inside + _noise(inside, 14, random) * body.width * 0.6
    inside = inside - random.uniform(-0.6, 0.9)
    fill, shade, highlight, edge, crack = np.array(_PAINTS[material], np.float32)
    colour = np.tile(fill, (*inside.shape, 1))

    def paint(where: np.ndarray, tone: Values, strength: float = 1.0) -> None:
        colour[where] += strength * (tone - colour[where])

    rows, columns = np.indices(inside.shape) - np.array(inside.shape)[:, None, None] / 2
    light = random.uniform(0, 2 * np.pi) if random.random() < 0.3 else random.normal(0.8, 0.35)
    down, across = np.gradient(inside)
    facing = down * np.sin(light) + across * np.cos(light)
    if material is Material.ICE:
        slant = random.choice((-1, 1)) * random.uniform(0.2, 1.3)
        along = columns * np.cos(slant) + rows * np.sin(slant)
        for _ in range(2):
            stripes = np.sin(along / random.uniform(2, 12) + random.uniform(0, 7)) > random.uniform(-0.4, 0.9)
            paint(stripes, shade, random.uniform(0.5, 1))
        paint((facing < -0.2) & (inside < random.uniform(2, 5)), edge, random.uniform(0.2, 0.9))
    else:
        reach = random.uniform(3, 0.4 * RESOLUTION * body.height) + 2 * _noise(inside, 10, random)
        paint((facing < -0.2) & (inside < reach), shade, random.uniform(0.5, 1))
        if body.width == body.height and random.random() < 0.7:
            away = rows * np.sin(light) + columns * np.cos(light) + 3 * _noise(inside, 12, random)
            paint(away > random.uniform(-4, 10), shade)
    if material is Material.WOOD or (material is Material.STONE and body.height < 0.6):
        grain = _strokes(inside, int(random.integers(6)), 0.02, random.uniform(10, 90), random)
        paint(grain, crack if material is Material.WOOD else shade, random.uniform(0.2, 0.7))
    shine = random.uniform(0.5, 1) if material is Material.ICE else random.uniform(0.1, 1)
    paint((facing > 0.2) & (inside < random.uniform(2.5, 5.5)), highlight, shine)
    if stage:
        count = stage * (1 + round(body.width * body.height**0.5 * random.uniform(0.7, 1.4)))
        spread, length = {Material.WOOD: (0.05, 40), Material.ICE: (0.25, 26)}.get(material, (1.2, 14))
        paint(_strokes(inside, count, spread, length, random), crack, random.uniform(0.6, 1))
        inside = inside - stage * np.maximum(_noise(inside, 5, random) - 0.3, 0) * random.uniform(0.3, 1.6)
        if material is Material.WOOD and stage == 3:
            inside[_strokes(inside, 1, 0.08, 30, random)] = 0
    paint(inside < random.uniform(1, 2.4), edge, random.uniform(0.1 if material is Material.ICE else 0.5, 1))
    alpha = np.clip(inside + 0.5, 0, 1) * (random.uniform(0.85, 1) if material is Material.ICE else 1)
    return Sprite(CellKind[material.name], body, _softened(colour, alpha, random), depth)


def painted_prop(random: Generator) -> Sprite:
    """Something that no recording shows: a blob in a few bright colours."""
    width, height = random.choice((1.0, 1.4, 1.9), 2).tolist()
    shape = Shape.BALL if random.random() < 0.6 else Shape.RECTANGLE
    body = Body(Material.PROP, shape, 0, 0, width, height)
    depth = depth_map(body)
    hues = random.choice((0, 4, 27, 30, 80, 115, 125, 140, 155, 170), 3)
    tones = np.column_stack([hues, random.integers(130, 255, 3), random.integers(110, 255, 3)])
    tones = cv2.cvtColor(tones[None].astype(np.uint8), cv2.COLOR_HSV2RGB)[0].astype(np.float32)
    colour = tones[np.digitize(_noise(depth, random.uniform(6, 30), random), (-0.8, 0.6))]
    colour[depth < 0.05] *= 0.5
    return Sprite(CellKind.PROP, body, _softened(colour, depth > 0, random), depth)


def cut_out(picture: Picture, kind: CellKind, body: Body, place: tuple[float, float], zoom: float) -> Sprite:
    """The body whose centre is at pixel `place`. Sky is left out of all but ice."""
    depth = depth_map(body)
    to_picture = placement(depth, place, body.angle, (zoom, zoom))
    flags = cv2.INTER_LANCZOS4 | cv2.WARP_INVERSE_MAP
    colour = cv2.warpAffine(picture, to_picture, depth.shape[::-1], flags=flags).astype(np.float32)
    alpha = np.clip(depth * zoom * 2 + 1, 0, 1)
    if kind in (CellKind.NOTHING, CellKind.PLATFORM) or body.shape in _HOLLOW:
        is_sky = (colour[..., 2] > 205) & (colour[..., 2] > colour[..., 0] + 8)
        alpha *= ~is_sky | (kind is CellKind.ICE)
    image = np.dstack([colour * alpha[..., None], alpha]).astype(np.float32)
    return Sprite(kind, replace(body, angle=0.0), image, depth)


def placement(
    depth: Values, place: tuple[float, float], angle: float, zoom: tuple[float, float]
) -> np.ndarray:
    """The affine map from a sprite to a picture."""
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array([(cos, sin), (-sin, cos)]) * np.array(zoom) / RESOLUTION
    return np.column_stack([turn, np.array(place) - turn @ (np.array(depth.shape[::-1]) // 2)])


def _softened(colour: np.ndarray, alpha: np.ndarray, random: Generator) -> Values:
    image = np.dstack([colour * alpha[..., None], alpha]).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(image, (0, 0), random.uniform(0.4, 1.5)), np.float32)


def _noise(like: np.ndarray, grain: float, random: Generator) -> np.ndarray:
    coarse = random.normal(size=[int(side / grain) + 2 for side in like.shape])
    return cv2.resize(coarse, like.shape[::-1], interpolation=cv2.INTER_CUBIC)


def _strokes(like: np.ndarray, count: int, spread: float, length: float, random: Generator) -> np.ndarray:
    """Crooked lines that run along the sprite, give or take `spread` radians."""
    canvas = np.zeros(like.shape, np.uint8)
    for _ in range(count):
        turns = random.normal(0, spread) + random.normal(0, spread / 2, 4) + np.pi * random.integers(2)
        steps = np.column_stack([np.cos(turns), np.sin(turns)]) * length * random.uniform(0.2, 0.5)
        start = random.uniform(_BORDER, np.array(like.shape[::-1]) - _BORDER)
        line = (start + np.cumsum(steps, axis=0) - steps[0]).astype(np.int32)
        cv2.polylines(canvas, [line], False, 1, int(random.choice((1, 2), p=(0.6, 0.4))))
    return canvas > 0
