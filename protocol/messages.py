"""The requests of ABServer 1.32, each typed by the reply that it gets."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

PORT = 2004
DEFAULT_TEAM = 424242
SAFE_WAIT = 15.0
"""Seconds for which the server waits after a safe shot."""
MAX_LEVELS = 21
MAX_MINUTES = 127
REGION_RIGHT, REGION_TOP = 600, 100
"""The server ignores a drag with an end further right, or higher, than this."""

Reply = TypeVar("Reply")


class GameState(IntEnum):
    UNKNOWN = 0
    MAIN_MENU = 1
    EPISODE_MENU = 2
    LEVEL_SELECTION = 3
    LOADING = 4
    PLAYING = 5
    """Also any picture that the server does not recognise."""
    WON = 6
    LOST = 7


class RoundInfo(NamedTuple):
    round: int
    minutes: int | None
    """None for no time limit."""
    levels: int


class Frame(NamedTuple):
    width: int
    height: int
    rgb: bytes
    """Rows from the top."""


@dataclass(frozen=True, slots=True)
class Drag:
    """A shot in screenshot pixels. To fire up and to the right, dx is negative and dy positive."""

    x: int
    y: int
    dx: int
    dy: int
    tap_ms: int = 0
    """After the release; 0 for no tap."""
    release_ms: int = 0
    """Leave it at 0: it delays no single shot, and spoils every later sequence."""

    @property
    def is_allowed(self) -> bool:
        return max(self.x, self.x + self.dx) <= REGION_RIGHT and min(self.y, self.y + self.dy) >= REGION_TOP


@dataclass(frozen=True, slots=True)
class PolarDrag:
    x: int
    y: int
    length: int
    centidegrees: int
    """Positive pulls downwards. The server cuts it to whole degrees."""
    tap_ms: int = 0
    release_ms: int = 0


def as_drag(shot: Drag | PolarDrag) -> Drag:
    """The drag that the server makes of a shot."""
    if isinstance(shot, Drag):
        return shot
    angle = math.radians(int(shot.centidegrees / 100))
    dx, dy = -int(shot.length * math.cos(angle)), int(shot.length * math.sin(angle))
    return Drag(shot.x, shot.y, dx, dy, shot.tap_ms, shot.release_ms)


@dataclass(frozen=True)
class Request(Generic[Reply]):
    pass


@dataclass(frozen=True)
class Configure(Request[RoundInfo]):
    team: int


class Screenshot(Request[Frame]):
    pass


class State(Request[GameState]):
    pass


class CurrentLevel(Request[int]):
    pass


class BestScores(Request[tuple[int, ...]]):
    """Of all teams, by level."""


class MyScores(Request[tuple[int, ...]]):
    """By level; 0 where unsolved."""


@dataclass(frozen=True)
class Shoot(Request[bool]):
    """A safe shot is answered 15 s after the tap, a fast one at the tap. True does not mean it was fired."""

    shot: Drag | PolarDrag
    safe: bool = False


@dataclass(frozen=True)
class ShootSequence(Request[tuple[bool, ...]]):
    shots: tuple[Shoot, ...]
    safe: bool = True


class ZoomOut(Request[bool]):
    pass


class ZoomIn(Request[bool]):
    pass


class ClickCentre(Request[bool]):
    pass


@dataclass(frozen=True)
class LoadLevel(Request[bool]):
    """Also records the score, if the won page is showing."""

    level: int
    """From 1; 0 for the current level."""


class Restart(Request[bool]):
    pass


@dataclass(frozen=True)
class Unknown(Request[bool]):
    message_id: int


EMPTY_DRAG = Drag(0, REGION_TOP, 0, 0)
"""It fires nothing. As a safe shot, it only has the server look for the won page."""
