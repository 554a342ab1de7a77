"""Plays a bout of any client program."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from arena.match import Rules, Team
from arena.notes import Note
from arena.server import Arena
from lab.tournament.bouts import Bout, Played
from protocol.messages import PORT

_PORT_MARK = "{port}"

# In seconds.
_POLL = 0.1
_LAST_REQUEST = 30.0
"""A safe shot that was sent before time-up still counts."""


async def play_rival(bout: Bout, command: str, log: Path, on_progress: Callable[[float], None]) -> Played:
    mistakes: Counter[str] = Counter()
    joined: list[Team] = []

    def keep(note: Note) -> None:
        joined[:] = joined or arena.teams.values()  # the arena forgets a team that leaves
        mistakes.update([note.text] * note.is_mistake)

    arena = Arena(bout.levels, Rules(bout.minutes), bout.seed, variation=bout.variation, on_note=keep)
    async with arena.serving(port=0 if _PORT_MARK in command else PORT) as port:
        with _running(command.replace(_PORT_MARK, str(port)), log) as process:
            for _ in range(round(bout.patience / _POLL)):
                await asyncio.sleep(_POLL)
                if joined or process.poll():  # a launcher may end well and leave the client running
                    break
            if not joined:
                trouble = f"never joined{_exit_status(process)}"
                scores = (0,) * len(bout.levels)
                return Played(
                    entrant=bout.entrant.name, scores=scores, shots=0, game_seconds=0, trouble=trouble
                )
            team = joined[0]
            ending = await _watch(arena, team, bout.patience, on_progress)
            await asyncio.sleep(_POLL)
            return Played(
                entrant=bout.entrant.name,
                scores=tuple(team.scores),
                shots=team.shots,
                game_seconds=round(team.last_answered, 1),
                trouble=ending and f"{ending} after {team.last_answered:.0f} s{_exit_status(process)}",
                mistakes=mistakes,
            )


async def _watch(
    arena: Arena, team: Team, patience: float, on_progress: Callable[[float], None]
) -> str | None:
    """Returns when the round is over, with what ended it early."""
    answered, heard_at = team.last_answered, time.monotonic()
    while team.last_answered < team.seconds_allowed and team.seconds_left > -_LAST_REQUEST:
        if arena.teams.get(team.number) is not team:
            return "left"
        if team.last_answered > answered:
            answered, heard_at = team.last_answered, time.monotonic()
        elif time.monotonic() - heard_at > patience:
            return "hung"
        on_progress(team.seconds_played)
        await asyncio.sleep(_POLL)
    return None


def _exit_status(process: subprocess.Popen[bytes]) -> str:
    return "" if process.poll() is None else f", with exit status {process.returncode}"


@contextlib.contextmanager
def _running(command: str, log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as shell,
    ):
        try:
            yield shell
        finally:
            with contextlib.suppress(psutil.Error, OSError):
                if sys.platform == "win32":
                    for process in psutil.Process(shell.pid).children(recursive=True):
                        process.kill()
                else:
                    os.killpg(shell.pid, signal.SIGKILL)
            shell.kill()
