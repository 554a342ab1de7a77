"""A bout's arena, and the result that it has recorded."""

import time
from collections import Counter
from collections.abc import Callable

from arena.notes import Note
from arena.round_state import Progress, Rules, Team
from arena.server import Arena
from lab.compare.bouts import Bout, BoutResult
from protocol.clock import Clock


class Referee:
    """In a real match the other teams stay connected, so a client's scores and clock outlive its crash."""

    def __init__(self, bout: Bout, earlier: BoutResult, new_clock: Callable[[], Clock]) -> None:
        self.mistakes = Counter(earlier.mistakes)
        self._earlier, self._opened = earlier, time.monotonic()
        progress = Progress(earlier.game_seconds, earlier.scores, earlier.level, earlier.shots)
        rules = Rules(bout.minutes, others_stay=True, resumed=progress if earlier.restarts else None)
        self.arena = Arena(
            bout.levels,
            rules,
            bout.seed,
            variation=bout.variation,
            around=bout.around,
            new_clock=new_clock,
            on_note=self._count,
        )

    @property
    def team(self) -> Team | None:
        """The first that joined."""
        return next(iter(self.arena.teams.values()), None)

    def played(self, trouble: str | None = None) -> BoutResult:
        facts: dict[str, object] = {"trouble": trouble, "mistakes": dict(self.mistakes)}
        if team := self.team:
            facts |= {"scores": tuple(team.scores), "shots": team.shots, "level": team.level}
            facts["game_seconds"] = round(team.seconds_played, 1)
        return self._earlier.later(time.monotonic() - self._opened).model_copy(update=facts)

    def _count(self, note: Note) -> None:
        self.mistakes.update([note.text] * note.is_mistake)
