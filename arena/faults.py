"""What can go wrong in the game's window, at times that the operator chooses."""

import math
import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Self

from world.errors import InputError


class Fault(StrEnum):
    POP_UP = "pop-up"
    """A press on its button closes it."""
    STUCK_POP_UP = "stuck-pop-up"
    ZOOMED_IN = "zoomed-in"
    """Levels open zoomed in, and a request zooms out."""
    STUCK_ZOOM = "stuck-zoom"
    """The view is zoomed in, and neither a request nor a load changes that."""


class TimedFault(NamedTuple):
    fault: Fault
    start: float = 0.0
    end: float = math.inf
    """With `start`, in seconds of the round. At the end, the operator has mended it."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """From NAME, NAME:START or NAME:START-END."""
        parts = re.fullmatch(rf"({'|'.join(Fault)})(?::([0-9]+)(?:-([0-9]+))?)?", text)
        if not parts:
            raise InputError(f"{text!r} is no fault: give {', '.join(Fault)}, alone or as in pop-up:60-120")
        timed = cls(Fault(parts[1]), float(parts[2] or 0), float(parts[3] or math.inf))
        if timed.end <= timed.start:
            raise InputError(f"the fault {text!r} must end after it starts")
        return timed


class Faults:
    """Those of one window."""

    def __init__(self, schedule: Iterable[TimedFault]) -> None:
        self._schedule = list(schedule)

    def at(self, seconds: float) -> set[Fault]:
        return {it.fault for it in self._schedule if it.start <= seconds < it.end}

    def close_pop_up(self, seconds: float) -> None:
        self._schedule = [it for it in self._schedule if it.fault is not Fault.POP_UP or it.start > seconds]
