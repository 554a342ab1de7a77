"""Plays a bout of any client program."""

import asyncio
import subprocess
import time
from collections.abc import Callable

from arena.round_state import Team
from lab.compare.bouts import PORT_MARK, Bout, BoutResult
from lab.compare.referee import Referee
from protocol.clock import Clock, SkippingClock
from protocol.messages import PORT

# In seconds.
_POLL = 0.1
_LAST_REQUEST = 30.0
"""A safe shot that was sent before time-up still counts."""
_RECONNECTING = 5.0
"""For a client that has dropped its connection, and is still running, to come back by itself."""


async def play_rival(
    bout: Bout, earlier: BoutResult, command: str, tell: Callable[[BoutResult], None]
) -> BoutResult:
    """Leaves the rival running, to be ended with the bout's process."""
    referee = Referee(bout, earlier, Clock if bout.realtime else SkippingClock)
    async with referee.arena.serving(port=PORT if bout.entrant.needs_fixed_port else 0) as port:
        process = subprocess.Popen(command.replace(PORT_MARK, str(port)), shell=True)  # noqa: ASYNC220
        for _ in range(round(bout.patience / _POLL)):
            await asyncio.sleep(_POLL)
            if referee.team or process.poll():  # a launcher may end well and leave the client running
                break
        if not (team := referee.team):
            return referee.played(f"never joined{_exit_status(process)}")
        ending = await _watch(team, process, bout.patience, lambda: tell(referee.played()))
        await asyncio.sleep(_POLL)
        return referee.played(ending and f"{ending} after {team.last_answered:.0f} s{_exit_status(process)}")


async def _watch(
    team: Team, process: subprocess.Popen[bytes], patience: float, on_progress: Callable[[], None]
) -> str | None:
    """Returns when the round is over, with what ended it early."""
    answered, heard_at = team.last_answered, time.monotonic()
    connected_at = heard_at
    while team.last_answered < team.seconds_allowed and team.seconds_left > -_LAST_REQUEST:
        now = time.monotonic()
        if team.connections:
            connected_at = now
        elif process.poll() is not None or now - connected_at > _RECONNECTING:
            return "left"
        if team.last_answered > answered:
            answered, heard_at = team.last_answered, now
        elif team.connections and now - heard_at > patience:
            return "hung"
        on_progress()
        await asyncio.sleep(_POLL)
    return None


def _exit_status(process: subprocess.Popen[bytes]) -> str:
    return "" if process.poll() is None else f", with exit status {process.returncode}"
