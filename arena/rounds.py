"""Which levels of a set make up a round."""

from collections.abc import Sequence

from arena.level_files import Level
from protocol.messages import MAX_LEVELS

ROUND_LEVELS = 8


def levels_for_round(levels: Sequence[Level], seed: int | None) -> Sequence[Level]:
    """A set too large for one round is played eight at a time: seed 1 takes the first eight, 2 the next."""
    if len(levels) <= MAX_LEVELS:
        return levels
    start = ROUND_LEVELS * (0 if seed is None else seed - 1)
    return [levels[(start + place) % len(levels)] for place in range(ROUND_LEVELS)]
