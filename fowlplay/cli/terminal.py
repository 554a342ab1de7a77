"""What people see: results on standard output, logs and progress on standard error."""

import contextlib
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import cv2
import structlog
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Table

from client import events
from client.result import Result, failure_lines
from lab.cluster import connected
from lab.workers import Mapper
from world.errors import InputError
from world.plain import printable


def _console(stderr: bool) -> Console:
    # File names and error messages must stay text, whatever brackets and colons they hold.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show(facts: Mapping[str, object], text: str, as_json: bool) -> None:
    print(json.dumps(facts) if as_json else _printable_lines(text), flush=True)


def note(text: str) -> None:
    _console(stderr=True).print(_printable_lines(text))


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def fail_if_any(causes: Sequence[str]) -> None:
    """Ends the command with a line for each."""
    for earlier in causes[:-1]:
        note(f"fowlplay: {earlier}")
    if causes:
        raise InputError(causes[-1])


def configure_log(verbose: bool) -> None:
    def to_stderr(*_: Any) -> structlog.PrintLogger:
        return structlog.PrintLogger(sys.stderr)  # looked up each time: the progress bar redirects it

    renderer = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[structlog.processors.add_log_level, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO if verbose else logging.WARNING),
        logger_factory=to_stderr,
    )


def progress_bar(auto_refresh: bool = True) -> Progress:
    """Without `auto_refresh` it is drawn only when asked, and so leaves a debugger's prompt alone."""
    console = _console(stderr=True)
    return Progress(
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        auto_refresh=auto_refresh,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )


@contextlib.contextmanager
def mapper(cores: int | None, address: str | None = None) -> Iterator[Mapper]:
    """One that shows its progress."""

    def track(items: Iterable[Any], count: int, name: str) -> Iterable[Any]:
        return bar.track(items, count, description=name) if count else items

    cv2.setNumThreads(1)  # jobs that are done here get one core too
    with connected(address) as cluster, progress_bar() as bar, Mapper(cores, track, cluster) as it:
        yield it


class RoundProgress:
    """A listener: a bar of the round's time, under a line for each attempt."""

    def __init__(self, bar: Progress) -> None:
        self._bar, self._task = bar, bar.add_task("connecting", total=None)
        self._status = "waiting for Start"

    def __call__(self, seconds: float, event: events.Event) -> None:
        clock = f"{int(seconds // 60):2}:{int(seconds % 60):02}"
        match event:
            case events.Connected(match):
                self._bar.update(self._task, total=match.minutes and 60 * match.minutes)
                length = f"{match.minutes} minutes" if match.minutes else "no time limit"
                self._bar.console.print(f"Connected: {match.levels} levels, {length}")
            case events.Started():
                self._status = "playing"
            case events.Loaded(level, scores):
                solved = sum(score > 0 for score in scores)
                self._status = f"level {level}, {solved} of {len(scores)} solved, total {sum(scores):,}"
            case events.Failed(reason, is_alarm=True):
                self._bar.console.bell()
                self._status = f"STUCK: {reason}"
            case events.Ended(level, attempt):
                ending = f"won {attempt.score:>7,}" if attempt.score else event.ending
                self._bar.console.print(
                    f"{clock}  level {level:<2} {ending:<11}  shots: {len(attempt.shots)}"
                )
        self._bar.update(self._task, completed=seconds, description=f"{clock}  {self._status}", refresh=True)


def show_result(result: Result, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.as_json()))
        return
    table = Table(show_footer=True, caption=f"{result.game_seconds / 60:.1f} minutes of play")
    attempts, shots = (sum(getattr(level, name) for level in result.levels) for name in ("attempts", "shots"))
    for name, total in (
        ("Level", "Total"),
        ("Best", f"{result.total:,}"),
        ("Attempts", attempts),
        ("Shots", shots),
    ):
        table.add_column(name, str(total), justify="right")
    for level in result.levels:
        table.add_row(str(level.level), f"{level.best:,}", str(level.attempts), str(level.shots))
    show_tables(table)
    for line in failure_lines(result.fallback_shots, result.errors):
        print(line)


def show_tables(*tables: Table) -> None:
    for table in tables:
        _console(stderr=False).print(table)
