"""What the arena tells its operator, above all what the official server would get wrong in silence."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

_MOST_REPEATS = 5


class Note(NamedTuple):
    team: int | None
    text: str
    is_mistake: bool


NoteListener = Callable[[Note], None]


class Notebook:
    """One connection's notes. A flood of one mistake makes only a few."""

    def __init__(self, listener: NoteListener) -> None:
        self.team: int | None = None
        self._listener = listener
        self._repeats: Counter[str] = Counter()

    def news(self, text: str) -> None:
        self._listener(Note(self.team, text, is_mistake=False))

    def mistake(self, text: str) -> None:
        self._repeats[text] += 1
        if self._repeats[text] <= _MOST_REPEATS:
            self._listener(Note(self.team, text, is_mistake=True))
