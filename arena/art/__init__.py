"""The arena's own artwork, in flat colours that the official Java detectors can read too."""

from arena.art.pages import draw_lost, draw_menu, draw_won
from arena.art.play import draw_play
from arena.art.pop_up import is_on_button

__all__ = ["draw_lost", "draw_menu", "draw_play", "draw_won", "is_on_button"]
