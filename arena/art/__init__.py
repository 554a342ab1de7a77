"""The arena's own artwork, in flat colours that the official Java detectors can read too."""

from arena.art.pages import draw_lost, draw_menu, draw_won
from arena.art.play import draw_play
from arena.art.zoom import Zoom

__all__ = ["Zoom", "draw_lost", "draw_menu", "draw_play", "draw_won"]
