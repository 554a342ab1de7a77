"""The names and options of the commands that play a round or show one."""

import functools
import math
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from client.defaults import LOOPBACK, RECORD_MEGABYTES
from fowlplay.cli.options import (
    DEFAULT_AGENT,
    DEFAULT_LEVELS,
    LOCAL_THINKING,
    AgentName,
    Aim,
    AsJson,
    Cores,
    Levels,
    Minutes,
    Record,
    RecordCap,
    SafeShots,
    Seed,
    Thinking,
    Verbose,
)
from protocol.messages import DEFAULT_TEAM, PORT

app = typer.Typer()

_URL = "mqtt[s]://[user[:password]@]host[:port][/prefix]; the password may be in FOWLPLAY_MQTT_PASSWORD."
Mqtt = Annotated[str | None, Option(metavar="URL", help=f"Publish the round to this broker: {_URL}")]
MqttCa = Annotated[Path | None, Option(metavar="FILE", help="Trust this authority's PEM certificate alone.")]
MqttName = Annotated[str | None, Option(metavar="NAME", help="This agent's name on the broker.")]


@app.command()
def play(
    host: Annotated[str, Option(help="The server's address.")] = LOOPBACK,
    port: Annotated[int, Option(min=1, max=65535)] = PORT,
    team: Annotated[int, Option(min=0, max=2**31 - 1, help="The team's number.")] = DEFAULT_TEAM,
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    thinking: Thinking = math.inf,
    cores: Cores = None,
    record: Record = None,
    record_mb: RecordCap = RECORD_MEGABYTES,
    safe_shots: SafeShots = False,
    mqtt: Mqtt = None,
    mqtt_ca: MqttCa = None,
    mqtt_name: MqttName = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Play a round on an AIBirds server, or resume one that was cut off."""
    from client.round.play import play
    from fowlplay.cli.commands import rounds
    from learner.store.experience import Experience

    telemetry = rounds.telemetry(mqtt, mqtt_ca, mqtt_name, agent, team)
    player = rounds.load_quietly(agent, experience=Experience(), aim=aim, thinking=thinking, cores=cores)
    start = functools.partial(
        play,
        player,
        host,
        port,
        team,
        record=record,
        record_megabytes=record_mb,
        safe_shots=safe_shots,
    )
    rounds.run(start, as_json, verbose, telemetry)


@app.command()
def qualify(
    levels: Levels = DEFAULT_LEVELS,
    minutes: Minutes = 30,
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    thinking: Thinking = LOCAL_THINKING,
    cores: Cores = None,
    seed: Seed = None,
    record: Record = None,
    record_mb: RecordCap = RECORD_MEGABYTES,
    safe_shots: SafeShots = False,
    mqtt: Mqtt = None,
    mqtt_ca: MqttCa = None,
    mqtt_name: MqttName = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
) -> None:
    """Start the arena and play a round on it."""
    from fowlplay.cli.commands import rounds
    from lab.practice.qualify import qualify

    telemetry = rounds.telemetry(mqtt, mqtt_ca, mqtt_name, agent)
    player = rounds.load_quietly(agent, seed=seed, aim=aim, thinking=thinking, cores=cores)
    if agent == "search":
        rounds.note_thinking(thinking)
    start = functools.partial(
        qualify,
        player,
        levels,
        minutes,
        seed,
        record=record,
        record_megabytes=record_mb,
        safe_shots=safe_shots,
    )
    rounds.run(start, as_json, verbose, telemetry)


@app.command()
def report(
    recording: Annotated[Path, Argument(help="A round's .jsonl file, or a folder with one round.")],
    out: Annotated[
        Path | None,
        Option(help="An .html page, or a .gif or .webp animation.  [default: beside the recording]"),
    ] = None,
    attempt: Annotated[
        int | None, Option(min=1, help="The attempt to animate, as the page numbers it.  [default: the best]")
    ] = None,
) -> None:
    """Turn a recorded round into one page, or an attempt into an animation."""
    from fowlplay.cli.commands import pages

    pages.report(recording, out, attempt)


@app.command()
def watch(
    mqtt: Annotated[str, Option(metavar="URL", help=f"The broker: {_URL}")],
    mqtt_ca: MqttCa = None,
    host: Annotated[str, Option(help="The address to serve the page on.")] = LOOPBACK,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8004,
) -> None:
    """Show the agents that publish to a broker, live in a browser."""
    from fowlplay.cli.commands import pages

    pages.watch(mqtt, mqtt_ca, host, port)
