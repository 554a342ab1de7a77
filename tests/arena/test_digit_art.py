"""Scores as they are drawn today, and as older recordings hold them."""

import pytest

from arena.art import digits, draw_won
from vision.digits import read_number
from vision.page import SCORE_WINDOWS
from world.scene import Page

WIDE_STROKES = {3: "01 10 30 41 43 34 24 34 45 47 38 18 07", 5: "40 00 03 33 44 47 38 18 07"}


@pytest.mark.parametrize("strokes", [{}, WIDE_STROKES], ids=["today", "in old recordings"])
def test_our_vision_reads_every_digit(strokes, monkeypatch):
    monkeypatch.setattr(digits, "_STROKES", [strokes.get(n, now) for n, now in enumerate(digits._STROKES)])
    for score in (123450, 67890, 3535):
        assert read_number(draw_won(score)[SCORE_WINDOWS[Page.WON]]) == score
