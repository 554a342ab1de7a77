"""The command line's names and options. The work is imported only once a command runs."""

import io
import math
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option
from typer.main import get_group

from client.defaults import LOOPBACK, RECORD_MEGABYTES
from fowlplay.cli import levels as level_commands
from fowlplay.cli import rounds as round_commands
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
    Out,
    RecordCap,
    Seed,
    Thinking,
    Variation,
)
from fowlplay.cli.settings import Settings
from lab.defaults import LOCAL_SHOTS, PATIENCE
from protocol.errors import ProtocolError
from protocol.messages import PORT
from world.errors import InputError

app = typer.Typer(
    help="A client, agents and a practice server for the Angry Birds AI Competition.",
    epilog="Any option can also be set as FOWLPLAY_OPTION, or in a TOML file: COMMAND --settings FILE.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(round_commands.app)
app.add_typer(level_commands.app, name="levels")

_Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster of that scheduler.")
]


@app.command()
def doctor(
    agent: AgentName = DEFAULT_AGENT,
    record: Annotated[Path | None, Option(help="Also check the room for a recording there.")] = None,
    record_mb: RecordCap = RECORD_MEGABYTES,
    as_json: AsJson = False,
) -> None:
    """Check this machine before a round, without connecting to any server."""
    from fowlplay.cli.commands.doctor import doctor

    doctor(agent, record, record_mb, as_json)


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = LOOPBACK,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = PORT,
    levels: Levels = DEFAULT_LEVELS,
    minutes: Minutes = 30,
    seed: Seed = None,
    teams: Annotated[int, Option(min=1, max=4, help="Start once this many have joined.")] = 1,
    round_type: Annotated[
        int, Option("--round", min=1, max=4, help="In 3 and 4, teams see each other's best scores.")
    ] = 1,
    best: Annotated[
        list[int] | None, Option(help="The best score to show for the next level; repeat it.")
    ] = None,
    variation: Variation = 1.0,
    realtime: Annotated[bool, Option("--realtime", help="Sit through the server's waits.")] = False,
    still_camera: Annotated[bool, Option("--still-camera", help="The camera follows no bird.")] = False,
    faults: Annotated[
        list[str] | None,
        Option(
            "--fault",
            metavar="NAME[:START[-END]]",
            help="pop-up, stuck-pop-up, zoomed-in or stuck-zoom, between those seconds; repeat it.",
        ),
    ] = None,
) -> None:
    """Run the arena alone, for any client."""
    from arena.round_state import Rules
    from fowlplay.cli.commands.serve import serve

    rules = Rules(minutes, round_type, best or (), teams)
    serve(host, port, levels, rules, seed, variation, realtime, still_camera, faults or ())


@app.command()
def tournament(
    agents: Annotated[list[str] | None, Option("--agent", help="One of our agents; repeat it.")] = None,
    rivals: Annotated[
        list[str] | None,
        Option(
            "--rival", metavar="NAME=COMMAND", help="A client for 127.0.0.1:2004, or for {port}; repeat it."
        ),
    ] = None,
    levels: Levels = "competition",
    minutes: Minutes = 30,
    rounds: Annotated[int, Option(min=1, max=1000, help="For each entrant, at each stage.")] = 1,
    seed: Annotated[int, Option(min=0, max=2**30, help="Of the first round.")] = 1,
    bracket: Annotated[
        bool, Option("--bracket", help="Go on from the league to groups and a final.")
    ] = False,
    variation: Variation = 1.0,
    patience: Annotated[
        int, Option(min=1, max=86_400, help="Seconds of silence that count as a hang.")
    ] = PATIENCE,
    out: Annotated[
        Path | None, Option(help="Keep results here, and reuse those kept.  [default: in the data folder]")
    ] = None,
    thinking: Thinking = math.inf,
    cores: Cores = None,
    cores_each: Annotated[
        int | None, Option(min=1, help="For each bout.  [default: 1, or all if bouts must take turns]")
    ] = None,
    cluster: _Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Compare our agents and other clients on the same levels."""
    from arena.level_files import load_levels
    from fowlplay.cli.commands.tournament import tournament
    from lab.compare.formats import Plan

    plan = Plan(load_levels(levels), minutes, rounds, seed, variation, patience, thinking=thinking)
    tournament(plan, agents or [], rivals or [], bracket, out, as_json, cores, cores_each, cluster)


@app.command()
def replay(
    paths: Annotated[list[Path], Argument(help="Recordings, screenshots or folders of them.")],
    agent: AgentName = DEFAULT_AGENT,
    aim: Aim = "official",
    thinking: Thinking = LOCAL_THINKING,
    seed: Seed = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Show what an agent would do in each picture."""
    from fowlplay.cli.commands import pictures

    pictures.replay(paths, agent, aim, thinking, seed, out, as_json)


@app.command()
def see(
    paths: Annotated[list[Path], Argument(help="Screenshots or folders of them.")],
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Show what vision finds in each picture."""
    from fowlplay.cli.commands import pictures

    pictures.see(paths, out, as_json)


@app.command()
def predict(
    shots: Annotated[Path, Argument(help="A CSV table with before, x, y, dx, dy and tap_ms.")],
    model: Annotated[Literal["simulation", "ber"], Option(help="What predicts.")] = "simulation",
    rollouts: Annotated[
        int | None, Option(min=1, max=10_000, help="Simulations a shot.  [default: 24]")
    ] = None,
    seed: Annotated[int, Option(help="Fixes the simulations' luck.")] = 0,
    cores: Cores = None,
    as_json: AsJson = False,
) -> None:
    """Predict the points and the path of each listed shot."""
    from fowlplay.cli.commands import learning

    learning.predict(shots, model, rollouts, seed, cores, as_json)


@app.command()
def train(
    sources: Annotated[
        list[Path] | None,
        Option("--from", help="A recording, a CSV table of shots, or a folder of screenshots."),
    ] = None,
    more_sources: Annotated[list[Path] | None, Argument(metavar="[MORE]...", help="Further ones.")] = None,
    local_shots: Annotated[
        int | None, Option(min=0, help=f"Shots of local play.  [default: {LOCAL_SHOTS}, or 0 with --from]")
    ] = None,
    matches: Annotated[
        int, Option(min=0, max=100_000, help="Attempts from which search learns its modules; 1 CPU s each.")
    ] = 0,
    generations: Annotated[
        int | None, Option(min=0, help="Of the fit of collisions.  [default: by the shots, up to 40]")
    ] = None,
    blank: Annotated[bool, Option("--blank", help="Start from nothing; needs --out.")] = False,
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(help="A folder for the weights and physics.  [default: the data folder]")
    ] = None,
    cores: Cores = None,
    cluster: _Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Fit the physics and the weights to recorded shots and local play."""
    from fowlplay.cli.commands import learning

    sources = [*(sources or []), *(more_sources or [])]
    learning.train(sources, local_shots, matches, generations, blank, seed, out, cores, cluster, as_json)


def main() -> None:
    # Our matrices are small: more threads only spin, and take a core from vision.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    program = get_group(app)
    settings = Settings(program)
    try:
        sys.exit(program(None if sys.argv[1:] else ["--help"], prog_name="fowlplay", standalone_mode=False))
    except typer.TyperException as error:
        cause = error.format_message()
    except (InputError, ProtocolError) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    cause = re.sub(r"(://[^/:@\s]*:)\S*@", r"\1***@", settings.blame(cause))  # a password in an address
    sys.exit("fowlplay: " + " ".join(cause.splitlines()))
