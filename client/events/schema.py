"""The records of a recording and of MQTT, with places in pixels. docs/files.md describes them.

What is read may come from anyone, so it is `checked` against bounds. What we write is made by
`model_construct`, which checks nothing, so that no event is lost. A field that was not set is not written.
"""

import reprlib
from collections.abc import Callable, Container
from typing import Annotated, Any, Literal, TypeVar

import pydantic
from pydantic import Field

from client.events import Ending
from protocol.messages import Drag
from world.errors import InputError
from world.flight import LONGEST_TAP
from world.scene import Bird

VERSION = 1

_MOST_LEVELS = 255
_LONGEST_TEXT = 500


def _or_none(value: object, check: Callable[[object], object]) -> object:
    try:
        return check(value)
    except pydantic.ValidationError:
        return None


_T = TypeVar("_T")
_FromAgent = Annotated[_T | None, pydantic.WrapValidator(_or_none)]
"""An agent may tell anything. What makes no sense is left out, and the rest of the round still opens."""
_Text = Annotated[str, pydantic.AfterValidator(lambda text: text[:_LONGEST_TEXT])]
_Pixel = Annotated[float, Field(ge=-5000, le=5000)]
_Point = tuple[_Pixel, _Pixel]
_Outline = Annotated[list[_Point], Field(min_length=2, max_length=2000)]
_Int32 = Annotated[int, Field(ge=-(2**31), lt=2**31)]
_Count = Annotated[int, Field(ge=0, lt=2**40)]
_Score = Annotated[int, Field(gt=-(2**40), lt=2**40)]
"""A server sends its scores with a sign."""
_Scores = Annotated[list[_Score], Field(max_length=_MOST_LEVELS)]
_Level = Annotated[int, Field(ge=1, le=_MOST_LEVELS)]
Points = Annotated[_Int32, Field(ge=0)]


class Record(pydantic.BaseModel, allow_inf_nan=False, defer_build=True):
    def set_fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in self.__pydantic_fields_set__}


class BodyRecord(Record):
    material: _Text
    form: _Text = ""
    outline: _Outline


class SceneRecord(Record):
    camera: tuple[Annotated[float, Field(ge=1, le=100)], _Pixel, _Pixel]
    pivot: _Point
    bird: Bird | None = None
    bodies: Annotated[list[BodyRecord], Field(max_length=2000)]
    hills: Annotated[list[_Outline], Field(max_length=200)] = []


class AimRecord(Record):
    angle: float
    tap: Annotated[float, Field(ge=0, le=LONGEST_TAP)] = 0
    power: Annotated[float, Field(ge=0, le=1)] = 1


class OptionRecord(AimRecord):
    expected_points: float | None = None
    kind: _FromAgent[_Text] = None
    node: int | None = None
    point: _FromAgent[_Point] = None
    features: _FromAgent[tuple[float, float, float]] = None
    gain: float | None = None
    clear_chance: float | None = None
    chosen: bool = False


class NodeRecord(Record):
    kind: _Text
    box: tuple[int, int, int, int]
    parents: list[int]


class DragRecord(Record):
    x: _Int32
    y: _Int32
    dx: _Int32
    dy: _Int32
    tap_ms: Annotated[int, Field(ge=0, le=60_000)]

    def drag(self) -> Drag:
        return Drag(self.x, self.y, self.dx, self.dy, self.tap_ms)


class LevelResultRecord(Record):
    level: _Level | None = None
    best: _Score
    attempts: _Count = 0
    shots: _Count = 0


class EventRecord(Record):
    event: str = ""
    seconds: Annotated[float, Field(ge=0, lt=1e8)]


class ConnectedRecord(EventRecord):
    round: _Count = 0
    minutes: Annotated[int, Field(ge=0, lt=10**6)] | None = None
    levels: _Count = 0


class StartedRecord(EventRecord):
    scores: _Scores


class LoadedRecord(EventRecord):
    level: _Level
    scores: _Scores


class SawRecord(EventRecord):
    page: _Text
    score: _Count | None = None
    problem: _Text | None = None
    birds: list[Bird] = []
    pigs: _Count | None = None
    blocks: _Count | None = None
    scene: SceneRecord | None = None
    picture: _Text | None = None
    webp: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]*$")] | None = None


class ConsideredRecord(EventRecord):
    options: list[OptionRecord]
    reason: _FromAgent[_Text] = None
    shot: AimRecord | None = None
    tree: _FromAgent[list[NodeRecord]] = None


class ShotRecord(DragRecord, EventRecord):
    safe: bool = False


class ScoredRecord(EventRecord):
    id: _Text
    points: Points | None
    trail: list[_Point] = []


class ClearedRecord(EventRecord):
    level: _Level | None = None


class EndedRecord(EventRecord):
    level: _Level
    ending: Ending
    won: bool
    score: _Count
    shots: _Count = 0


class FinishedRecord(EventRecord):
    total: _Score = 0
    levels: Annotated[list[LevelResultRecord], Field(max_length=_MOST_LEVELS)]
    game_seconds: float = 0
    fallback_shots: _Count = 0
    errors: dict[_Text, _Count] = {}


class FailedRecord(EventRecord):
    reason: _Text
    alarm: bool = False


class HeaderRecord(Record):
    """A recording's first line."""

    event: Literal["recording"]
    version: int


class StampRecord(Record):
    """On every JSON message of MQTT."""

    version: Literal[1]
    run: _Text
    number: _Count = 0


class ScoresRecord(StampRecord):
    """MQTT's retained message."""

    seconds: Annotated[float, Field(ge=0, lt=1e8)]
    level: _Level | None = None
    total: _Score = 0
    scores: _Scores


RECORDS = {it.__name__.removesuffix("Record").lower(): it for it in EventRecord.__subclasses__()}
"""By the name of the event."""
_Record = TypeVar("_Record", bound=Record)


def event_record(fields: Any, where: str, without: Container[str] = ()) -> EventRecord | None:
    """None for a kind of event that this version does not know."""
    match fields:
        case {"event": str(name)}:
            wanted = {key: value for key, value in fields.items() if key not in without}
            return checked(RECORDS[name], wanted, where) if name in RECORDS else None
    raise InputError(f"{where} is not an event")


def checked(model: type[_Record], fields: Any, where: str) -> _Record:
    try:
        return model.model_validate(fields)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        value = f" is {reprlib.repr(first['input'])}" if isinstance(first["input"], str) else ""
        raise InputError(f"{where}: {'.'.join(map(str, first['loc']))}{value}: {first['msg']}") from error
