"""What is read of each event. It comes from a file or a broker, so every size and number has its bounds."""

from typing import Annotated, Any, Literal, TypeVar

import pydantic
from pydantic import Field

from client.events import Ending
from world.errors import InputError
from world.flight import LONGEST_TAP
from world.scene import Bird

MOST_LEVELS = 255
_LONGEST_TEXT = 500

_Text = Annotated[str, pydantic.AfterValidator(lambda text: text[:_LONGEST_TEXT])]
_Pixel = Annotated[float, Field(ge=-5000, le=5000)]
_Point = tuple[_Pixel, _Pixel]
_Outline = Annotated[list[_Point], Field(min_length=2, max_length=2000)]
_Score = Annotated[int, Field(ge=0, lt=2**40)]
_Scores = Annotated[list[_Score], Field(max_length=MOST_LEVELS)]
_Level = Annotated[int, Field(ge=1, le=MOST_LEVELS)]


class _Facts(pydantic.BaseModel, allow_inf_nan=False):
    pass


class Body(_Facts):
    material: _Text
    form: _Text = ""
    outline: _Outline


class Scene(_Facts):
    camera: tuple[Annotated[float, Field(ge=1, le=100)], _Pixel, _Pixel]
    pivot: _Point
    bird: Bird | None = None
    bodies: Annotated[list[Body], Field(max_length=2000)]
    hills: Annotated[list[_Outline], Field(max_length=200)] = []


class Aim(_Facts):
    angle: float
    tap: Annotated[float, Field(ge=0, le=LONGEST_TAP)] = 0
    power: Annotated[float, Field(ge=0, le=1)] = 1


class Option(Aim):
    chosen: bool = False
    expected_points: float | None = None
    gain: float | None = None
    clear_chance: float | None = None
    kind: _Text | None = None
    node: int | None = None
    point: _Point | None = None
    features: tuple[float, float, float] | None = None


class Node(_Facts):
    kind: _Text
    box: tuple[int, int, int, int]
    parents: list[int]


class Event(_Facts):
    seconds: Annotated[float, Field(ge=0, lt=1e8)]


class Connected(Event):
    minutes: Annotated[int, Field(ge=0, lt=10**6)] | None = None


class Started(Event):
    scores: _Scores


class Loaded(Started):
    level: _Level


class Saw(Event):
    page: _Text
    score: _Score | None = None
    problem: _Text | None = None
    birds: list[Bird] = []
    scene: Scene | None = None
    picture: _Text | None = None
    webp: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]*$")] | None = None


class Considered(Event):
    shot: Aim | None = None
    reason: _Text = ""
    options: list[Option]
    tree: list[Node] = []


class Scored(Event):
    points: _Score | None
    trail: list[_Point] = []


class Cleared(Event):
    pass


class Ended(Event):
    level: _Level
    ending: Ending | None = None
    won: bool
    score: _Score


class _LevelResult(_Facts):
    best: _Score


class Finished(Event):
    levels: Annotated[list[_LevelResult], Field(max_length=MOST_LEVELS)]


class Failed(Event):
    reason: _Text


class Stamp(_Facts):
    """On every JSON message of the telemetry."""

    version: Literal[1]
    run: _Text
    number: _Score = 0


class Standing(Started):
    level: _Level | None = None


_Model = TypeVar("_Model", bound=_Facts)
_KINDS: dict[str, type[Event]] = {
    kind.__name__.lower(): kind
    for kind in (Connected, Started, Loaded, Saw, Considered, Scored, Cleared, Ended, Finished, Failed)
}


def event_of(facts: Any, where: str) -> Event | None:
    """None for an event that is not shown."""
    match facts:
        case {"event": str(name)}:
            return checked(_KINDS[name], facts, where) if name in _KINDS else None
    raise InputError(f"{where} is not an event")


def checked(model: type[_Model], facts: Any, where: str) -> _Model:
    try:
        return model.model_validate(facts)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{where}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
