"""All that happens in a round. The log, the recording, MQTT and the progress display only listen to these.

`client.events.schema` has the form in which they are stored and sent.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import structlog

from client.agent import Attempt, Decision, Outcome
from client.result import Result
from protocol.messages import Drag, RoundInfo
from vision.sight import Sight
from world.camera import Picture


@dataclass(frozen=True, slots=True)
class Connected:
    """The team is accepted; the operator has yet to press Start."""

    match: RoundInfo


@dataclass(frozen=True, slots=True)
class Started:
    """Play begins, or goes on after a reconnect. If the server was reset, the seconds count from 0 again."""

    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Loaded:
    level: int
    scores: tuple[int, ...]
    """As the server has recorded them."""


@dataclass(frozen=True, slots=True)
class Saw:
    picture: Picture
    sight: Sight


@dataclass(frozen=True, slots=True)
class Considered:
    decision: Decision


@dataclass(frozen=True, slots=True)
class Shot:
    drag: Drag
    safe: bool


@dataclass(frozen=True, slots=True)
class Scored:
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Cleared:
    """No pig is left in view, and the won page is awaited."""

    level: int
    attempt: Attempt


class Ending(StrEnum):
    WON = "won"
    LOST = "lost"
    GIVEN_UP = "given up"
    """By the agent's choice."""
    BROKEN_OFF = "broken off"
    """By a fault or an interruption."""


@dataclass(frozen=True, slots=True)
class Ended:
    level: int
    attempt: Attempt
    unless_won: Ending = Ending.LOST

    @property
    def ending(self) -> Ending:
        return Ending.WON if self.attempt.won else self.unless_won


@dataclass(frozen=True, slots=True)
class Finished:
    result: Result
    time_is_up: bool
    """If not, the round was interrupted or the server is gone."""


@dataclass(frozen=True, slots=True)
class Failed:
    """Something went wrong, and play goes on."""

    reason: str
    error: BaseException | None = None
    is_alarm: bool = False
    """Play cannot go on until the server or a person does something."""


Event = Connected | Started | Loaded | Saw | Considered | Shot | Scored | Cleared | Ended | Finished | Failed
Listener = Callable[[float, Event], None]
"""Is given the seconds since the round's start, and the event."""
Emit = Callable[[Event], None]


def name_of(event: Event) -> str:
    return type(event).__name__.lower()


def broadcast(listeners: Sequence[Listener], seconds: float, event: Event) -> None:
    for listener in listeners:
        try:
            listener(seconds, event)
        # A full disk or a broken pipe, on which rich exits, must not cost the round.
        except (Exception, SystemExit) as error:
            with contextlib.suppress(OSError, SystemExit):
                structlog.get_logger().error("a listener failed", during=name_of(event), error=repr(error))
