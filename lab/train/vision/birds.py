"""Trains the bird spotter: `python -m lab.train.vision.birds ../shared/real-game`."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import typer
from numpy.typing import NDArray

from arena.art import draw_play
from arena.art.birds import draw_bird
from arena.art.sling import perch_of
from lab.train.vision.lossy import degraded
from vision.birds import RADII
from vision.colour_classes import ColourClass, classify, mask_of
from vision.pictures import load_picture
from vision.sling import pivot_of
from vision.spotter import BIRDS, REACH, WEIGHTS_FILE, Layers, activations, likely_spots, patches_at
from vision.view import view_of
from world.camera import GROUND_ROW, Camera, Floats, Picture, PixelBox
from world.catalogue import FORMS
from world.scene import Bird, Material, Scene

LABELS_FILE = WEIGHTS_FILE.with_name("bird_labels.csv")
"""The model-labelled centre of every bird in the lossless recordings."""

TRAINING_FILMS = ("black-bird", "gate-yellow", "level-01", "level-10-blue", "level-16-yellow", "tnt-a")
"""The first frame of each shows an empty sling. The other films are left as a check."""

_NO_BIRD = len(BIRDS)
_TILE = 2 * REACH + 7
"""Odd, so that tiles meet JPEG's blocks at every offset."""
_FROM_MIDDLE = np.hypot(*(np.indices((_TILE, _TILE)) - _TILE // 2))
_EMPTY_SLINGS = ("in-flight/0.png", *(f"films/{name}/0000.webp" for name in TRAINING_FILMS))
_POINTS_INKS = ((214, 10, 55), (240, 216, 40), (96, 168, 197), (30, 30, 30), (240, 240, 230))
_HIDDEN, _EPOCHS, _BATCH = (64, 32), 24, 256


Examples = tuple[NDArray[np.uint8], NDArray[np.intp]]
"""Patches and their classes."""


class Label(NamedTuple):
    bird: Bird
    x: int
    y: int
    loaded: bool


def real_pictures(data: Path) -> Iterator[tuple[Picture, list[Label]]]:
    labels = defaultdict(list)
    with LABELS_FILE.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            label = Label(Bird(row["bird"]), int(row["x"]), int(row["y"]), row["loaded"] == "1")
            labels[row["picture"]].append(label)
    return ((load_picture(data / name), birds) for name, birds in labels.items())


def arena_pictures(rng: np.random.Generator) -> Iterator[tuple[Picture, list[Label]]]:
    """Scattered bodies and birds, and a sling that is empty one time in six."""
    camera = Camera(10.8, 187.0, GROUND_ROW)
    kinds = [(form, material) for form in FORMS.values() for material in form.strength]
    kinds.append((FORMS["small ball"], Material.PROP))
    for number in range(30):
        places = rng.uniform((10, 0, 0), (55, 25, 3), (len(kinds), 3)).tolist()
        bodies = tuple(form.body(material, *at) for (form, material), at in zip(kinds, places, strict=True))
        width = int(rng.integers(12, 18) if number % 4 else rng.integers(18, 32))
        height = round(width * rng.uniform(3.5, 4))
        sling = PixelBox(180, 383 - height, width, height)
        hill = ((-17.0, 0.0), (-15.0, rng.uniform(1, 9)), (-9.0, rng.uniform(1, 9)), (-4.0, 0.0))
        scene = Scene(camera, camera.box_to_metres(sling), (), bodies, (hill,))
        picture = draw_play(scene, 0, trail=rng.uniform((-5, 0), (20, 15), (20, 2)).tolist())
        labels = [
            Label(bird, 20 + 28 * n, int(rng.choice((290, 340, 378))), False) for n, bird in enumerate(BIRDS)
        ]
        labels += [Label(bird, *perch_of(sling), True) for bird in BIRDS[number % 6 :][:1]]
        for label in labels:
            draw_bird(picture, label.bird, label.x, label.y)
        yield picture, labels


def _tile(picture: Picture, centre: Floats, turn: float, rng: np.random.Generator) -> Picture:
    """The surroundings of a point, turned by some degrees and at another zoom."""
    zoom = rng.uniform(0.85, 1.15) if rng.random() < 0.4 else rng.uniform(0.66, 1.45)
    warp = np.asarray(cv2.getRotationMatrix2D(centre.tolist(), turn, zoom), np.float64)
    warp[:, 2] += _TILE // 2 - centre
    method = cv2.INTER_NEAREST if rng.random() < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.warpAffine(picture, warp, (_TILE, _TILE), flags=method), dtype=np.uint8)


def _empty_spots(picture: Picture, labels: list[Label], rng: np.random.Generator) -> Floats:
    """Spots that must not be taken for a bird's centre, most of them near the birds and the sling."""
    # JPEG adds likely spots, above all in the grass.
    spots = np.vstack([likely_spots(classify(seen[:385])) for seen in (picture, _compressed(picture, rng))])
    centres = np.array([(label.x, label.y) for label in labels])
    beside = centres[rng.integers(len(centres), size=1500)] + rng.normal(0, 6, (1500, 2))
    # A white bird's crest looks like a small black bird.
    near = spots[np.linalg.norm(spots[:, None] - centres, axis=2).min(axis=1) < 20]
    choices = ((spots, 1200), (spots[spots[:, 0] < 340], 1200), (near, 1000))
    spots = np.vstack([*(rng.choice(among, count) for among, count in choices), beside])
    margins = [max(3.2, 7 * RADII[label.bird]) for label in labels]
    return np.asarray(spots[(np.linalg.norm(spots[:, None] - centres, axis=2) > margins).all(axis=1)])


def _examples(
    picture: Picture, labels: list[Label], rng: np.random.Generator
) -> Iterator[tuple[Picture, int]]:
    empty = [_tile(picture, spot, rng.normal(0, 5), rng) for spot in _empty_spots(picture, labels, rng)]
    yield from ((tile, _NO_BIRD) for tile in empty)
    yield from ((_with_points(tile, rng), _NO_BIRD) for tile in empty[:200])
    for label in labels:
        radius = 10.5 * RADII[label.bird]
        for _ in range(800 if label.bird is Bird.BLUE else 400):
            # Waiting birds turn somersaults.
            turn = rng.uniform(0, 360) if not label.loaded and rng.random() < 0.3 else rng.normal(0, 5)
            centre = rng.uniform(-1, 1, 2) * max(1.5, 0.35 * radius) + (label.x, label.y)
            tile = _tile(picture, centre, turn, rng)
            if not label.loaded and rng.random() < 0.3:
                tile = np.where(_FROM_MIDDLE[..., None] < radius + 2, tile, empty[rng.integers(len(empty))])
            yield tile, BIRDS.index(label.bird)


def _with_points(tile: Picture, rng: np.random.Generator) -> Picture:
    """Under the number that a bird leaves in its own colour."""
    tile, ink = tile.copy(), _POINTS_INKS[rng.choice(len(_POINTS_INKS), p=(0.5, 0.2, 0.1, 0.1, 0.1))]
    place, size = rng.integers((-25, 14), (12, 26)).tolist(), rng.uniform(0.4, 0.7)
    for colour, thickness in (((250, 235, 240), 3), (ink, 2)):
        cv2.putText(tile, "10000", place, cv2.FONT_HERSHEY_SIMPLEX, size, colour, thickness, cv2.LINE_AA)
    return tile


def _loading_slings(data: Path, rng: np.random.Generator) -> Iterator[tuple[Picture, int]]:
    """Empty slings, most with a bird hopping in. The dark pouch beside it must not pass for another bird."""
    birds = [
        (picture, label) for picture, labels in real_pictures(data) for label in labels if not label.loaded
    ]
    for name in _EMPTY_SLINGS:
        picture = load_picture(data / name)
        sling = view_of(picture).sling
        assert sling
        for _ in range(4000):
            step = rng.uniform(-3, 3, 2)
            tile = _tile(picture, step + pivot_of(sling), 0, rng)
            source, label = birds[rng.integers(len(birds))]
            away, radius = rng.normal(0, 5, 2), 10.5 * RADII[label.bird]
            bird = _tile(source, np.array((label.x, label.y)), rng.normal(0, 15), rng)
            is_bird = (mask_of(classify(bird), ColourClass.SKY | ColourClass.GRASS) == 0) & (
                radius + 1 > _FROM_MIDDLE
            )
            bird, is_bird = (np.roll(it, np.rint(away).astype(int), axis=(1, 0)) for it in (bird, is_bird))
            # The near prong and the pouch are in front of it.
            is_bird &= (mask_of(classify(tile), ColourClass.SKY) > 0) | (
                np.arange(_TILE) > _TILE // 2 - step[0] - 2
            )
            distance = np.hypot(*away)
            if distance > 5.5 or (distance < 2.5 and is_bird.sum() > radius**2):
                yield (
                    np.where(is_bird[..., None], bird, tile),
                    (_NO_BIRD if distance > 5.5 else BIRDS.index(label.bird)),
                )
            else:
                yield tile, _NO_BIRD


def _compressed(sheet: Picture, rng: np.random.Generator) -> Picture:
    """Saved with loss, and often once more, as the recordings were."""
    sheet = degraded(sheet, rng)
    return degraded(sheet, rng) if rng.random() < 0.4 else sheet


def _patches(examples: list[tuple[Picture, int]], rng: np.random.Generator) -> Iterator[Examples]:
    """Lays the tiles out on sheets, and puts half of the sheets through JPEG."""
    side = 8
    centres = np.argwhere(np.ones((side, side)))[:, ::-1] * _TILE + _TILE // 2
    for grid in rng.permutation(len(examples))[len(examples) % side**2 :].reshape(-1, side, side):
        sheet = np.vstack([np.hstack([examples[number][0] for number in row]) for row in grid])
        patches = patches_at(_compressed(sheet, rng) if rng.random() < 0.5 else sheet, centres)
        yield patches, np.array([examples[number][1] for number in grid.flat])


def bird_examples(data: Path, rng: np.random.Generator) -> Examples:
    sheets = list(_patches(list(_loading_slings(data, rng)), rng))
    for picture, labels in (*real_pictures(data), *arena_pictures(rng)):
        sheets += _patches(list(_examples(picture, labels, rng)), rng)
    return np.vstack([patches for patches, _ in sheets]), np.concatenate([classes for _, classes in sheets])


def train(patches: NDArray[np.uint8], classes: NDArray[np.intp], rng: np.random.Generator) -> Layers:
    """Adam on cross-entropy, with weight decay and a falling rate."""
    sizes = (patches.shape[1], *_HIDDEN, _NO_BIRD + 1)
    layers = [rng.normal(0, n**-0.5, (n + 1, m)).astype(np.float32) for n, m in pairwise(sizes)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = _EPOCHS * len(patches) // _BATCH
    for step in range(steps):
        batch = rng.integers(len(patches), size=_BATCH)
        *inputs, error = activations(patches[batch], layers)
        error[np.arange(_BATCH), classes[batch]] -= 1
        rate = 2e-3 * min((step + 1) / 300, 1 - step / steps)
        for layer, values, mean, square in reversed(list(zip(layers, inputs, means, squares, strict=True))):
            slope = np.vstack([values.T @ error, error.sum(axis=0)]) / _BATCH
            if layer is not layers[0]:
                error = (error @ layer[:-1].T) * (values > 0)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 + 1e-12 - square)
            layer -= rate * (mean / np.sqrt(square) + 0.1 * layer)
    return layers


def fit(recordings: Path) -> None:
    layers = train(*bird_examples(recordings, np.random.default_rng(0)), np.random.default_rng(0))
    np.savez_compressed(WEIGHTS_FILE, *(layer.astype(np.float16) for layer in layers))


if __name__ == "__main__":
    typer.run(fit)
