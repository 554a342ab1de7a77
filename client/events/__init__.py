"""All that happens in a round. The log, the recording, MQTT and the progress display only listen to these.

An event's `facts` fit on a line of the log. `client.events.transcript` adds what is needed to draw it.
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

Facts = dict[str, object]


@dataclass(frozen=True, slots=True)
class Connected:
    """The team is accepted; the operator has yet to press Start."""

    match: RoundInfo

    def facts(self) -> Facts:
        return self.match._asdict()


@dataclass(frozen=True, slots=True)
class Started:
    """Play begins, or goes on after a reconnect. If the server was reset, the seconds count from 0 again."""

    scores: tuple[int, ...]

    def facts(self) -> Facts:
        return {"scores": list(self.scores)}


@dataclass(frozen=True, slots=True)
class Loaded:
    level: int
    scores: tuple[int, ...]
    """As the server has recorded them."""

    def facts(self) -> Facts:
        return {"level": self.level, "scores": list(self.scores)}


@dataclass(frozen=True, slots=True)
class Saw:
    picture: Picture
    sight: Sight

    def facts(self) -> Facts:
        sight, scene = self.sight, self.sight.scene
        counts = (
            {"birds": list(map(str, scene.birds)), "pigs": len(scene.pigs), "blocks": len(scene.blocks)}
            if scene
            else {}
        )
        return {"page": str(sight.page), "score": sight.score, "problem": sight.problem} | counts


@dataclass(frozen=True, slots=True)
class Considered:
    decision: Decision

    def facts(self) -> Facts:
        return {"options": len(self.decision.options), "reason": self.decision.reason}


@dataclass(frozen=True, slots=True)
class Shot:
    drag: Drag
    safe: bool

    def facts(self) -> Facts:
        return drag_facts(self.drag) | {"safe": self.safe}


@dataclass(frozen=True, slots=True)
class Scored:
    outcome: Outcome

    def facts(self) -> Facts:
        return {"id": self.outcome.id, "points": self.outcome.points}


@dataclass(frozen=True, slots=True)
class Cleared:
    """No pig is left in view, and the won page is awaited."""

    level: int
    attempt: Attempt

    def facts(self) -> Facts:
        return {"level": self.level}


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

    def facts(self) -> Facts:
        attempt = self.attempt
        result = {"won": attempt.won, "score": attempt.score, "shots": len(attempt.shots)}
        return {"level": self.level, "ending": str(self.ending), **result}


@dataclass(frozen=True, slots=True)
class Finished:
    result: Result
    time_is_up: bool
    """If not, the round was interrupted or the server is gone."""

    def facts(self) -> Facts:
        return self.result.as_json()


@dataclass(frozen=True, slots=True)
class Failed:
    """Something went wrong, and play goes on."""

    reason: str
    error: BaseException | None = None
    is_alarm: bool = False
    """Play cannot go on until the server or a person does something."""

    def facts(self) -> Facts:
        return {"reason": self.reason} | ({"alarm": True} if self.is_alarm else {})


Event = Connected | Started | Loaded | Saw | Considered | Shot | Scored | Cleared | Ended | Finished | Failed
Listener = Callable[[float, Event], None]
"""Is given the seconds since the round's start, and the event."""
Emit = Callable[[Event], None]


def name_of(event: Event) -> str:
    return type(event).__name__.lower()


def drag_facts(drag: Drag) -> Facts:
    return {"x": drag.x, "y": drag.y, "dx": drag.dx, "dy": drag.dy, "tap_ms": drag.tap_ms}


def log_event(seconds: float, event: Event) -> None:
    log = structlog.get_logger().bind(seconds=round(seconds, 1), **event.facts())
    if isinstance(event, Failed):
        (log.error if event.is_alarm else log.warning)(name_of(event), exc_info=event.error)
    else:
        log.info(name_of(event))


def broadcast(listeners: Sequence[Listener], seconds: float, event: Event) -> None:
    for listener in listeners:
        try:
            listener(seconds, event)
        # A full disk or a broken pipe, on which rich exits, must not cost the round.
        except (Exception, SystemExit) as error:
            with contextlib.suppress(OSError, SystemExit):
                structlog.get_logger().error("a listener failed", during=name_of(event), error=repr(error))
