"""Plays a bout of any client program."""

import asyncio
import subprocess
import time
from collections import Counter
from collections.abc import Callable

from arena.match import Rules, Team
from arena.notes import Note
from arena.server import Arena
from lab.tournament.bouts import PORT_MARK, Bout, Played
from protocol.messages import PORT

# In seconds.
_POLL = 0.1
_LAST_REQUEST = 30.0
"""A safe shot that was sent before time-up still counts."""


async def play_rival(bout: Bout, command: str, tell: Callable[[Played], None]) -> Played:
    """Leaves the rival running, to be ended with the bout's process."""
    mistakes: Counter[str] = Counter()
    joined: list[Team] = []

    def keep(note: Note) -> None:
        joined[:] = joined or arena.teams.values()  # the arena forgets a team that leaves
        mistakes.update([note.text] * note.is_mistake)

    def played_after(seconds: float, trouble: str | None = None) -> Played:
        return Played(
            entrant=bout.entrant.name,
            scores=tuple(team.scores),
            shots=team.shots,
            game_seconds=round(seconds, 1),
            trouble=trouble,
            mistakes=mistakes,
        )

    arena = Arena(bout.levels, Rules(bout.minutes), bout.seed, variation=bout.variation, on_note=keep)
    async with arena.serving(port=PORT if bout.entrant.needs_fixed_port else 0) as port:
        process = subprocess.Popen(command.replace(PORT_MARK, str(port)), shell=True)  # noqa: ASYNC220
        for _ in range(round(bout.patience / _POLL)):
            await asyncio.sleep(_POLL)
            if joined or process.poll():  # a launcher may end well and leave the client running
                break
        if not joined:
            return bout.unplayed(f"never joined{_exit_status(process)}")
        team = joined[0]
        ending = await _watch(arena, team, bout.patience, lambda seconds: tell(played_after(seconds)))
        await asyncio.sleep(_POLL)
        trouble = ending and f"{ending} after {team.last_answered:.0f} s{_exit_status(process)}"
        return played_after(team.last_answered, trouble)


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
