"""Try it with: fowlplay qualify --agent examples/choose_levels.py:WeakestFirst"""

from collections.abc import Sequence

from fowlplay import BerAgent, Standing


class WeakestFirst(BerAgent):
    """Tries each level once, and then always the one with the lowest score."""

    def next_level(self, standings: Sequence[Standing], seconds_left: float) -> int:
        return min(standings, key=lambda it: (bool(it.attempts), it.best, len(it.attempts))).level
