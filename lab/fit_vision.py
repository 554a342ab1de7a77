"""Fits vision's digit shapes and bird spotter: `python -m lab.fit_vision ../shared/real-game`."""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from arena.art import draw_play, draw_won
from arena.art.birds import draw_bird
from arena.art.sling import perch_of
from vision.birds import RADII
from vision.digits import SHAPES_FILE, cut_glyphs
from vision.page import SCORE_WINDOWS
from vision.pictures import load_picture
from vision.sling import pivot_of
from vision.spotter import BIRDS, REACH, WEIGHTS_FILE, Layers, activations, likely_spots, patches_at
from vision.tints import tints_of
from world.camera import GROUND_ROW, Camera, Floats, Picture, PixelBox
from world.catalogue import FORMS
from world.scene import Bird, Material, Page, Scene

LABELS_FILE = WEIGHTS_FILE.with_name("bird_labels.csv")
"""The model-labelled centre of every bird in the lossless recordings."""

_NO_BIRD = len(BIRDS)
_TILE = 2 * REACH + 7
"""Odd, so that tiles meet JPEG's blocks at every offset."""
_HIDDEN, _EPOCHS, _BATCH = (64, 32), 24, 256


Examples = tuple[NDArray[np.uint8], NDArray[np.intp]]
"""Patches and their classes."""


class Label(NamedTuple):
    bird: Bird
    x: int
    y: int
    loaded: bool


def fit_font(examples: Iterable[tuple[Picture, int]], page: Page) -> list[str]:
    """The mean glyph of each digit, written as shades from 0 to 9."""
    seen: list[list[np.ndarray]] = [[] for _ in range(10)]
    for picture, score in examples:
        glyphs = cut_glyphs(picture[SCORE_WINDOWS[page]])
        if len(glyphs) == len(str(score)):
            for digit, glyph in zip(str(score), glyphs, strict=True):
                seen[int(digit)].append(glyph)
    return ["".join(str(round(9 * shade)) for shade in np.mean(glyphs, axis=0)) for glyphs in seen]


def fit_digits(data: Path) -> dict[str, list[str]]:
    """Fits on the odd levels only, which leaves the even ones as a check."""
    with (data / "shots.csv").open(newline="", encoding="utf-8") as file:
        shots = [shot for shot in csv.DictReader(file) if int(shot["level"]) % 2]
    fonts = {"arena": fit_font([(draw_won(1234567890), 1234567890)], Page.WON)}
    for page in SCORE_WINDOWS:
        shown = (shot for shot in shots if shot["page"] == page and shot["score_shown"])
        fonts[page] = fit_font(
            ((load_picture(data / s["after"]), int(s["score_shown"])) for s in shown), page
        )
    return fonts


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
    for number in range(24):
        places = rng.uniform((10, 0, 0), (55, 25, 3), (len(kinds), 3)).tolist()
        bodies = tuple(form.body(material, *at) for (form, material), at in zip(kinds, places, strict=True))
        sling = PixelBox(180, 326, int(rng.integers(13, 18)), int(rng.integers(50, 66)))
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
    warp = np.asarray(cv2.getRotationMatrix2D(centre.tolist(), turn, rng.uniform(0.82, 1.2)), np.float64)
    warp[:, 2] += _TILE // 2 - centre
    method = cv2.INTER_NEAREST if rng.random() < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.warpAffine(picture, warp, (_TILE, _TILE), flags=method), dtype=np.uint8)


def _empty_spots(picture: Picture, labels: list[Label], rng: np.random.Generator) -> Floats:
    """Spots that must not be taken for a bird's centre, most of them near the birds and the sling."""
    # JPEG adds likely spots, above all in the grass.
    spots = np.vstack([likely_spots(tints_of(seen[:385])) for seen in (picture, _compressed(picture, rng))])
    centres = np.array([(label.x, label.y) for label in labels])
    beside = centres[rng.integers(len(centres), size=1500)] + rng.normal(0, 6, (1500, 2))
    spots = np.vstack([rng.choice(spots, 1500), rng.choice(spots[spots[:, 0] < 340], 1500), beside])
    margins = [max(3.2, 7 * RADII[label.bird]) for label in labels]
    return np.asarray(spots[(np.linalg.norm(spots[:, None] - centres, axis=2) > margins).all(axis=1)])


def _examples(
    picture: Picture, labels: list[Label], rng: np.random.Generator
) -> Iterator[tuple[Picture, int]]:
    empty = [_tile(picture, spot, rng.normal(0, 5), rng) for spot in _empty_spots(picture, labels, rng)]
    yield from ((tile, _NO_BIRD) for tile in empty)
    distances = np.hypot(*(np.indices((_TILE, _TILE)) - _TILE // 2))
    for label in labels:
        radius = 10.5 * RADII[label.bird]
        for _ in range(800 if label.bird is Bird.BLUE else 400):
            # Waiting birds turn somersaults.
            turn = rng.uniform(0, 360) if not label.loaded and rng.random() < 0.3 else rng.normal(0, 5)
            centre = rng.uniform(-1, 1, 2) * max(1.5, 0.35 * radius) + (label.x, label.y)
            tile = _tile(picture, centre, turn, rng)
            if not label.loaded and rng.random() < 0.3:
                tile = np.where(distances[..., None] < radius + 2, tile, empty[rng.integers(len(empty))])
            yield tile, BIRDS.index(label.bird)


def _empty_slings(data: Path, rng: np.random.Generator) -> list[tuple[Picture, int]]:
    """The one lossless picture with no bird on the sling is too rare to learn from otherwise."""
    picture = load_picture(data / "in-flight/0.png")
    pivot = pivot_of(PixelBox(180, 260, 13, 50))
    return [(_tile(picture, rng.uniform(-4, 4, 2) + pivot, 0, rng), _NO_BIRD) for _ in range(3000)]


def _compressed(sheet: Picture, rng: np.random.Generator) -> Picture:
    """As the recordings were: saved as JPEG, and then once more."""
    for quality in (int(rng.integers(55, 92)), 88):
        _, data = cv2.imencode(".jpg", sheet[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))
        sheet = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), dtype=np.uint8)
    return sheet


def _patches(examples: list[tuple[Picture, int]], rng: np.random.Generator) -> Iterator[Examples]:
    """Lays the tiles out on sheets, and puts half of the sheets through JPEG."""
    side = 8
    centres = np.argwhere(np.ones((side, side)))[:, ::-1] * _TILE + _TILE // 2
    for grid in rng.permutation(len(examples))[len(examples) % side**2 :].reshape(-1, side, side):
        sheet = np.vstack([np.hstack([examples[number][0] for number in row]) for row in grid])
        patches = patches_at(_compressed(sheet, rng) if rng.random() < 0.5 else sheet, centres)
        yield patches, np.array([examples[number][1] for number in grid.flat])


def bird_examples(data: Path, rng: np.random.Generator) -> Examples:
    sheets = list(_patches(_empty_slings(data, rng), rng))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real-game recordings")
    data = parser.parse_args().data
    layers = train(*bird_examples(data, np.random.default_rng(0)), np.random.default_rng(0))
    np.savez_compressed(WEIGHTS_FILE, *(layer.astype(np.float16) for layer in layers))
    SHAPES_FILE.write_text(json.dumps(fit_digits(data), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
