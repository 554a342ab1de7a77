"""Plays a bout to its end, starting the client again after a crash as its team would."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from lab.compare.bouts import Bout, BoutResult
from lab.compare.processes import run_client

RESTART_SECONDS = 10
"""Charged for the team to notice, and for the operator to press Recon."""
MOST_IDLE_RESTARTS = 3
"""After this many in a row without a shot, the team gives up."""


def play_bout(
    bout: Bout, log: Path, on_progress: Callable[[float], None], home: Path | None = None
) -> BoutResult:
    """`on_progress` is called often, and may raise to stop. A `home` is the current and the data folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, log.open("wb", 0) as output:
        played = run_client(bout, bout.unplayed(), Path(scratch), output, on_progress, home)
        first_trouble, idle_restarts = played.trouble, 0
        while played.trouble and _has_time_to_restart(bout, played) and idle_restarts < MOST_IDLE_RESTARTS:
            output.write(f"\nfowlplay: the client {played.trouble}; starting it again\n".encode())
            restarted = {"restarts": played.restarts + 1, "trouble": None}
            earlier = played.later(RESTART_SECONDS).model_copy(update=restarted)
            played = run_client(bout, earlier, Path(scratch), output, on_progress, home)
            idle_restarts = 0 if played.shots > earlier.shots else idle_restarts + 1
    if not played.restarts:
        return played
    story = f"{first_trouble}; restarted {played.restarts} time{'s' * (played.restarts > 1)}"
    return played.model_copy(update={"trouble": story + f"; at last {played.trouble}" * bool(played.trouble)})


def _has_time_to_restart(bout: Bout, played: BoutResult) -> bool:
    """A client that never joined has no round to return to: its command is more likely wrong."""
    return 0 < played.game_seconds < 60 * bout.minutes - RESTART_SECONDS
