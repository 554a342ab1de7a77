"""The program `fowlplay`: its list of commands, and how it ends on a mistake."""

import io
import os
import re
import sys
from typing import Annotated

import typer
from typer.main import get_group

from fowlplay.cli.commands import levels
from fowlplay.cli.commands.doctor import doctor
from fowlplay.cli.commands.evaluate import evaluate
from fowlplay.cli.commands.play import play
from fowlplay.cli.commands.predict import predict
from fowlplay.cli.commands.qualify import qualify
from fowlplay.cli.commands.replay import replay
from fowlplay.cli.commands.report import report
from fowlplay.cli.commands.see import see
from fowlplay.cli.commands.serve import serve
from fowlplay.cli.commands.tournament import tournament
from fowlplay.cli.commands.train import train
from fowlplay.cli.commands.watch import watch
from fowlplay.cli.settings import Settings
from protocol.errors import ProtocolError
from world.errors import InputError
from world.plain import printable

app = typer.Typer(
    help="A client, agents and a practice server for the Angry Birds AI Competition.",
    epilog="Any option can also be set as FOWLPLAY_OPTION, or in a TOML file: COMMAND --settings FILE.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_PLAYING = play, qualify, serve, evaluate, tournament
for command in (*_PLAYING, doctor, replay, report, watch, see, predict, train):
    app.command()(command)
app.add_typer(levels.app, name="levels")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata

        print("fowlplay", metadata.version("fowlplay"))
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None: ...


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
    sys.exit("fowlplay: " + printable(" ".join(cause.splitlines())))
