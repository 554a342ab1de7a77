"""Training pictures, with the right answer for each pixel."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from arena.art import draw_play
from arena.art.birds import bird_size, draw_bird
from lab.train.vision.blocks.piles import Placed, pile
from lab.train.vision.blocks.samples import cached_picture, real_samples, unlabelled_pictures
from lab.train.vision.blocks.sprites import Sprite, depth_map, painted, painted_prop, placement
from lab.train.vision.lossy import degraded
from vision.structure.colours import Colours
from vision.structure.network import OUTPUTS, RIM, ROUND, SINE, CellKind, Cells, Values, forward
from world.camera import GROUND_ROW, SCREEN_WIDTH, Box, Camera, Picture
from world.catalogue import FORMS, Form
from world.geometry import outline
from world.scene import Bird, Body, Material, Scene, Shape

_WIDTH, _HEIGHT = 144, 112
_SEAM_IMPORTANCE = 1.5
_SLING_ROOM = 2.2
_BLOCKS = (Material.WOOD, Material.ICE, Material.STONE)
_HOW_OFTEN = {"1x1": 2, "1x2": 2, "1x4": 3, "1x8": 3, "1x10": 1.5, "2x2": 3, "2x4": 4, "hollow square": 1}
_HOW_OFTEN |= {"triangle": 0.6, "hollow triangle": 0.6, "small ball": 1.2, "large ball": 0.6}
_HOW_OFTEN |= {"lump": 0.3}
_LUMP = Form("lump", Shape.POLYGON, 3.0, 2.4, {}, ((-1.5, -1.2), (1.5, -1.2), (1.2, 1.2), (-0.7, 1.2)))
_FORMS = FORMS | {"lump": _LUMP}
# Pictures with nothing but scenery and a trail from the given column on.
_BACKDROPS = [("01-1", 310), ("05-3", 230), ("05-4", 340), ("16-3", 220), ("16-2", 380), ("19-2", 200)]
_BACKDROPS += [("06-3", 220), ("11-2", 300), ("14-2", 230), ("08-3", 300), ("10-3", 290), ("21-3", 230)]
_EARTH = ("other-levels/07-1.png", slice(340, 382), slice(495, 790))


@dataclass(frozen=True)
class Example:
    picture: Picture
    cells: Cells
    answers: Values
    """Laid out as the network's outputs are."""
    importance: Values
    """How much each pixel's answer counts."""


class ExampleSource:
    def __init__(self, recordings: Path, random: Generator, variety: int = 20) -> None:
        """`variety` is about how many sprites are painted of a form in a material."""
        self._random = random
        self._backdrops = [
            cached_picture(recordings / f"levels/{name}.png")[:384, left : left + _WIDTH]
            for name, left in _BACKDROPS
        ]
        self._earth = cached_picture(recordings / _EARTH[0])[_EARTH[1:]]
        self._painted = {
            (form, material): [
                painted(_FORMS[form], material, random) for _ in range(round(variety * (1 + share)))
            ]
            for form, share in _HOW_OFTEN.items()
            for material in _BLOCKS
        }
        self._real: dict[tuple[str, Material], list[Sprite]] = defaultdict(list)
        self._others: dict[CellKind, list[Sprite]] = defaultdict(list)
        self._samples = list(real_samples(recordings))
        self._unlabelled = list(unlabelled_pictures(self._samples))
        for _, _, sprite, _ in self._samples:
            is_block = sprite.body.material in _BLOCKS
            key = sprite.body.form, sprite.body.material
            (self._real[key] if is_block else self._others[sprite.kind]).extend(
                [sprite] * (2 if sprite.body.health < 1 else 1)
            )
        self._others[CellKind.PROP] = 3 * self._others[CellKind.PROP] + [
            painted_prop(random) for _ in range(30)
        ]

    def example(self, layers: Sequence[Values] | None = None) -> Example:
        """Given a network that already reads lossless pictures well, some examples take its answers."""
        draw = self._random.random()
        if layers and draw < 0.22:
            return self._lossy_place(layers)
        return self._real_place() if draw > 0.87 else self._invented_pile()

    def _invented_pile(self) -> Example:
        random = self._random
        is_ours = random.random() < 0.27
        zoom = (
            random.uniform(9, 12.5) if random.random() < 0.7 - 0.3 * is_ours else 7.5 * 3 ** random.random()
        )
        floor = _HEIGHT - 0.5 - (0 if random.random() < 0.4 else random.uniform(4, 30))
        camera = Camera(zoom, random.uniform(2, 8), floor)
        main = _BLOCKS[random.choice(3, p=(0.22, 0.48, 0.3))]
        mixed, real = random.choice((0.1, 0.5, 1.0)), random.choice((0.0, 0.6, 1.0), p=(0.2, 0.25, 0.55))

        def pick() -> Sequence[Sprite]:
            if random.random() < 0.17:
                return self._pick_ours() if is_ours else self._pick_other()
            shares = np.array(list(_HOW_OFTEN.values()))
            form = list(_HOW_OFTEN)[random.choice(len(shares), p=shares / shares.sum())]
            key = form, _BLOCKS[random.integers(3)] if random.random() < mixed else main
            return self._real[key] if random.random() < real and self._real[key] else self._painted[key]

        placed = pile(pick, _WIDTH / zoom - 2.5, floor / zoom - 2, random)
        tilt = random.normal(0, 0.05 if random.random() < 0.6 else 0.6) * (random.random() < 0.35)
        placed = [(sprite, _tilted(body, tilt, _WIDTH / zoom)) for sprite, body in placed]
        random.shuffle(placed)
        if is_ours and random.random() < 0.25:  # room for the sling
            placed = [(sprite, body) for sprite, body in placed if outline(body)[:, 0].min() > _SLING_ROOM]
        picture = (self._draw_ours if is_ours else self._draw_real)(placed, camera, tilt)
        known = np.ones((_HEIGHT, _WIDTH), np.float32)
        return self._disguised(picture, _answers(placed, camera), known, 0.2 if is_ours else 0.7)

    def _real_place(self) -> Example:
        """A window on a real picture. Only its labelled bodies and their surroundings count."""
        path, zoom, _, middle = self._samples[self._random.integers(len(self._samples))]
        left, top = self._window_around(middle.x * zoom, -middle.y * zoom)
        camera = Camera(zoom, -left, -top)
        placed = [(sample.sprite, sample.body) for sample in self._samples if sample.path == path]
        picture = cached_picture(path)[top : top + _HEIGHT, left : left + _WIDTH]
        is_sky = (picture[..., 0] > 190) & (picture[..., 2] > 240)
        known = cv2.erode(is_sky.astype(np.float32), np.ones((5, 5)))
        for sprite, body in placed:
            window, depth = _warped(sprite.depth, sprite, body, camera, -1)
            known[window][depth * zoom > -RIM] = 1
        return self._disguised(picture, _answers(placed, camera), known, 0.7)

    def _lossy_place(self, layers: Sequence[Values]) -> Example:
        """A window on a real picture, to be read from a lossy file as it is from the lossless one."""
        whole, places = self._unlabelled[self._random.integers(len(self._unlabelled))]
        left, top = self._window_around(*places[self._random.integers(len(places))])
        picture = whole[top : top + _HEIGHT, left : left + _WIDTH]
        cells = Cells(Colours(picture).attention())
        chances = forward(layers, cells, cells.patches(picture))
        # Sharpened, or the two readings would come to agree by both being vague.
        chances[:ROUND] = chances[:ROUND] ** 2 / (chances[:ROUND] ** 2).sum(axis=0)
        answers = np.zeros((_HEIGHT, _WIDTH, OUTPUTS), np.float32)
        answers[..., CellKind.NOTHING] = 1
        answers[cells.pixels()] = chances.T
        return self._disguised(picture, answers, np.ones((_HEIGHT, _WIDTH), np.float32), 1)

    def _window_around(self, x: float, y: float) -> tuple[int, int]:
        """Its left and top."""
        left = np.clip(x - self._random.uniform(20, _WIDTH - 20), 0, SCREEN_WIDTH - _WIDTH)
        return int(left), int(np.clip(y - self._random.uniform(20, _HEIGHT - 20), 0, 384 - _HEIGHT))

    def _disguised(self, picture: Picture, answers: Values, known: np.ndarray, chance: float) -> Example:
        """Mirrors, blurs or sharpens, and saves with loss, each by chance."""
        random = self._random
        if random.random() < 0.5:
            picture, answers, known = picture[:, ::-1], answers[:, ::-1], known[:, ::-1]
            answers[..., SINE] = 1 - answers[..., SINE]
        sharpness = random.uniform(-0.7, 0.7) * (random.random() < 0.6 * chance)
        blurred = cv2.GaussianBlur(picture, (3, 3), 0.7)
        changed = cv2.addWeighted(picture, 1 + sharpness, blurred, -sharpness, random.normal(0, 1.5))
        picture = np.asarray(changed, np.uint8)
        if random.random() < chance:
            picture = degraded(picture, random)
        cells = Cells(Colours(picture).attention())
        seams = cv2.morphologyEx(answers[..., CellKind.NOTHING], cv2.MORPH_TOPHAT, np.ones((5, 5)))
        pixels, importance = cells.pixels(), known * (1 + _SEAM_IMPORTANCE * seams)
        return Example(
            picture, cells, np.ascontiguousarray(answers[pixels].T), importance[pixels].astype(np.float32)
        )

    def _pick_other(self) -> Sequence[Sprite]:
        kinds = CellKind.NOTHING, CellKind.PROP, CellKind.TNT, CellKind.PLATFORM
        sprites = self._others[kinds[self._random.choice(4, p=(0.5, 0.3, 0.1, 0.1))]]
        return [sprites[self._random.integers(len(sprites))]]

    def _pick_ours(self) -> Sequence[Sprite]:
        pigs = [form.body(Material.PIG, 0, 0) for form in FORMS.values() if Material.PIG in form.strength]
        props = [Body(Material.PROP, Shape.BALL, 0, 0, size, size) for size in (1.2, 1.8)]
        props.append(Body(Material.PROP, Shape.RECTANGLE, 0, 0, 1.6, 1.2))
        bodies = [*pigs, *props, *3 * [FORMS["tnt"].body(Material.TNT, 0, 0)]]
        body = bodies[self._random.integers(len(bodies))]
        kind = CellKind.NOTHING if body.material is Material.PIG else CellKind[body.material.name]
        return [Sprite(kind, body, np.empty(0, np.float32), depth_map(body))]

    def _draw_ours(self, placed: list[Placed], camera: Camera, tilt: float) -> Picture:
        left, top = int(self._random.integers(230, 480)), int(self._random.integers(60, 273))
        whole = Camera(camera.pixels_per_metre, camera.origin_x + left, GROUND_ROW)
        lift = (GROUND_ROW - camera.ground_y - top) / camera.pixels_per_metre
        bodies = tuple(replace(body, y=body.y + lift) for _, body in placed)
        hills = () if tilt else (((-9, 0), (30, 0), (30, lift), (-9, lift)),)
        has_room = all(outline(body)[:, 0].min() > _SLING_ROOM for body in bodies)
        sling = Box(0.5 if has_room else -20, lift + 5.25, 1.4, 5.25)
        scene = Scene(whole, sling, (list(Bird)[self._random.integers(len(Bird))],), bodies, hills)
        picture = draw_play(
            scene, 0, trail=self._random.uniform((0, lift), (14, lift + 20), (20, 2)).tolist()
        )[top : top + _HEIGHT, left : left + _WIDTH].copy()
        size = bird_size(camera.pixels_per_metre)
        for bird in Bird:
            x, y = self._random.integers((_WIDTH, 2 * size * _HEIGHT)).tolist()
            draw_bird(picture, bird, x, y, size)
        return picture

    def _draw_real(self, placed: list[Placed], camera: Camera, tilt: float) -> Picture:
        random = self._random
        on_grass = camera.ground_y == _HEIGHT - 0.5
        top = 384 - _HEIGHT - (0 if on_grass else random.integers(0, 170))
        backdrop = self._backdrops[random.integers(len(self._backdrops))][top : top + _HEIGHT]
        canvas = backdrop.astype(np.float32)
        if not on_grass:
            rows, columns = np.indices((_HEIGHT, _WIDTH))
            pivot = camera.origin_x + (_WIDTH if tilt < 0 else 0)
            is_earth = rows > camera.ground_y - np.tan(tilt) * (columns - pivot)
            earth = self._earth[rows % len(self._earth), columns + random.integers(150)]
            canvas[is_earth] = earth[is_earth]
        for sprite, body in placed:
            window, image = _warped(sprite.image, sprite, body, camera, 0)
            canvas[window] = canvas[window] * (1 - image[..., 3:]) + image[..., :3]
        in_front = (backdrop[..., 2] < 100) & np.repeat(random.random(_WIDTH // 4) < 0.2, 4) & on_grass
        canvas[in_front] = backdrop[in_front]
        picture: Picture = np.clip(canvas + 0.5, 0, 255).astype(np.uint8)
        for _ in range(3 * (random.random() < 0.1)):
            _draw_points(picture, random)
        return picture


def _draw_points(picture: Picture, random: Generator) -> None:
    """The number that floats up from a hit."""
    text, size = str(random.choice((10, 50, 130, 500, 5000))), random.uniform(0.3, 0.6)
    x, y = random.integers((_WIDTH, _HEIGHT)).tolist()
    ink = random.choice([(255, 255, 255), (110, 225, 70), (250, 200, 60), (220, 30, 50)]).tolist()
    for colour, shifts in (((30, 30, 30), ((-1, 0), (1, 0), (0, -1), (0, 1))), (ink, ((0, 0),))):
        for across, down in shifts:
            cv2.putText(picture, text, (x + across, y + down), cv2.FONT_HERSHEY_DUPLEX, size, colour, 2)


def _tilted(body: Body, tilt: float, width: float) -> Body:
    """Turns a pile about the end of its floor that keeps it above the ground."""
    pivot = width if tilt < 0 else 0
    place = pivot + (complex(body.x, body.y) - pivot) * np.exp(1j * tilt)
    return replace(body, x=place.real, y=place.imag, angle=body.angle + tilt)


def _answers(placed: list[Placed], camera: Camera) -> Values:
    answers = np.zeros((_HEIGHT, _WIDTH, OUTPUTS), np.float32)
    for sprite, body in placed:
        if sprite.kind is not CellKind.NOTHING:
            window, depth = _warped(sprite.depth, sprite, body, camera, -1)
            core = np.clip(depth * camera.pixels_per_metre - RIM + 0.5, 0, 1)
            answers[window][..., sprite.kind] += core
            turn = np.exp(4j * body.angle) * (body.shape in (Shape.RECTANGLE, Shape.HOLLOW_RECTANGLE))
            traits = body.shape is Shape.BALL, 1 - body.health, (1 + turn.real) / 2, (1 + turn.imag) / 2
            answers[window][core > 0, ROUND:] = traits
    answers[..., CellKind.NOTHING] = np.maximum(1 - answers[..., :ROUND].sum(axis=2), 0)
    return answers


def _warped(
    layer: Values, sprite: Sprite, body: Body, camera: Camera, outside: float
) -> tuple[tuple[slice, slice], np.ndarray]:
    """One of a sprite's layers as the body shows it, and the window of the picture that it belongs in."""
    centre = camera.to_pixels((body.x, body.y))
    cos, sin, scale = abs(np.cos(body.angle)), abs(np.sin(body.angle)), camera.pixels_per_metre
    reach = np.array([(cos, sin), (sin, cos)]) @ (body.width, body.height) * scale / 2 + 3
    left, top = np.clip(centre - reach, 0, (_WIDTH - 1, _HEIGHT - 1)).astype(int)
    right, bottom = np.clip(centre + reach, 0, (_WIDTH - 1, _HEIGHT - 1)).astype(int) + 1
    zoom = scale * body.width / sprite.body.width, scale * body.height / sprite.body.height
    matrix = placement(sprite.depth, (centre[0] - left, centre[1] - top), body.angle, zoom)
    warped = cv2.warpAffine(layer, matrix, (right - left, bottom - top), borderValue=(outside,) * 4)
    return (slice(top, bottom), slice(left, right)), warped
