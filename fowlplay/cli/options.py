"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from client.defaults import RECORD_MEGABYTES
from lab.checks import MOST_VARIATION
from protocol.messages import MAX_MINUTES

DEFAULT_AGENT, DEFAULT_LEVELS = "search", "starter"
LOCAL_THINKING = 0.25
MQTT_URL = "mqtt[s]://[user[:password]@]host[:port][/prefix]; the password may be in FOWLPLAY_MQTT_PASSWORD."

AgentName = Annotated[str, Option("--agent", help="search, ber, naive, FILE.py:Class or module:Class.")]
Aim = Annotated[Literal["official", "fitted"], Option(help="How naive and ber aim.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON, one object a line.")]
ClusterAddress = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster of that scheduler.")
]
Cores = Annotated[int | None, Option(min=1, help="The most cores to use.  [default: all]")]
Levels = Annotated[str, Option(help="A level file, a folder of them or a bundled set.")]
ListenHost = Annotated[str, Option(help="The address to listen on.")]
ListenPort = Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")]
Minutes = Annotated[int, Option(min=1, max=MAX_MINUTES, help="The round's length in game time.")]
MqttCa = Annotated[Path | None, Option(metavar="FILE", help="Trust this authority's PEM certificate alone.")]
Out = Annotated[Path | None, Option(help="Draw on each picture and save it in this folder.")]
RecordCap = Annotated[
    int, Option("--record-mb", min=2, help="Stop recording when that folder holds so many MB.")
]
Seed = Annotated[int | None, Option(min=0, max=2**31 - 1, help="Fixes all that is left to chance.")]
Thinking = Annotated[
    float, Option(metavar="SECONDS", help="The most that search thinks for each shot; inf uses every wait.")
]
World = Annotated[
    Literal["own", "other"],
    Option(
        help="The arena's physics: around our agents' own model, or on another engine that they do not share."
    ),
]
Variation = Annotated[
    float, Option(min=0, max=MOST_VARIATION, help="Scales how far the hidden physics lie from our model's.")
]


@dataclass(frozen=True)
class RoundOptions:
    """Those of both `play` and `qualify`."""

    agent: AgentName = DEFAULT_AGENT
    aim: Aim = "official"
    cores: Cores = None
    record: Annotated[Path | None, Option(help="Keep the round's pictures and decisions in this folder.")] = (
        None
    )
    record_mb: RecordCap = RECORD_MEGABYTES
    safe_shots: Annotated[bool, Option("--safe-shots", help="Let the server wait 15 s after each shot.")] = (
        False
    )
    mqtt: Annotated[
        str | None, Option(metavar="URL", help=f"Publish the round to this broker: {MQTT_URL}")
    ] = None
    mqtt_ca: MqttCa = None
    mqtt_name: Annotated[str | None, Option(metavar="NAME", help="This agent's name on the broker.")] = None
    as_json: AsJson = False
    verbose: Annotated[bool, Option("--verbose", "-v", help="Log every event.")] = False


def with_round_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer knows no groups of options, so it is shown the fields of a command's first parameter."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(RoundOptions).parameters

    @functools.wraps(command)
    def run(**given: Any) -> None:
        options = RoundOptions(**{name: given.pop(name) for name in shared})
        command(options, **given)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
