"""Fits the shapes of the digits: `python -m lab.train.vision.digits ../shared/real-game`."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import typer

from arena.art import draw_won
from vision.digits import SHAPES_FILE, cut_glyphs
from vision.page import SCORE_WINDOWS
from vision.pictures import load_picture
from world.camera import Picture
from world.scene import Page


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


def fit(recordings: Path) -> None:
    """The fonts of earlier art are kept, for the recordings that show it."""
    fonts = json.loads(SHAPES_FILE.read_text(encoding="utf-8")) | fit_digits(recordings)
    SHAPES_FILE.write_text(json.dumps(fonts, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(fit)
