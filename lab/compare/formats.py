"""Who plays what: a league, or the competition's bracket."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.level_files import Level
from arena.round_state import PLACES
from arena.rounds import levels_for_round
from lab.compare.bouts import Bout, BoutResult, Entrant
from lab.compare.standings import Row, Table
from lab.defaults import PATIENCE
from world.constants import Physics

_ADVANCING = 2

Play = Callable[[Sequence[Bout]], Sequence[BoutResult]]
"""Is given all the bouts that can be played side by side."""


@dataclass(frozen=True, slots=True)
class Plan:
    levels: Sequence[Level]
    minutes: int = 30
    rounds: int = 1
    seed: int = 1
    variation: float = 1.0
    patience: float = PATIENCE
    cores_each: int = 1
    thinking: float = math.inf
    record: Path | None = None
    around: Physics | None = None
    realtime: bool = False

    def bouts(self, entrants: Sequence[Entrant], stage: int = 0) -> Iterator[Bout]:
        """Round by round. Each round has the next seed, and with it the next levels of a large set."""
        first = self.seed + stage * self.rounds
        for seed in range(first, first + self.rounds):
            levels = levels_for_round(self.levels, seed)
            for entrant in entrants:
                yield Bout(
                    entrant,
                    levels,
                    seed,
                    self.minutes,
                    self.variation,
                    self.patience,
                    self.around,
                    self.cores_each,
                    self.thinking,
                    self.record,
                    self.realtime and entrant.command is not None,  # our agents share the arena's clock
                )


def league(
    plan: Plan, entrants: Sequence[Entrant], play: Play, title: str = "League", stage: int = 0
) -> Table:
    bouts = list(plan.bouts(entrants, stage))
    played = list(zip(bouts, play(bouts), strict=True))
    rows = [Row(it, tuple(result for bout, result in played if bout.entrant == it)) for it in entrants]
    levels = tuple(tuple(bout.levels) for bout, _ in played if bout.entrant == entrants[0])
    return Table(title, levels, tuple(sorted(rows, key=lambda row: -row.total)))


def bracket(plan: Plan, entrants: Sequence[Entrant], play: Play) -> list[Table]:
    """A qualification seeds groups of up to four. Two of each go on, until two meet in the final."""
    tables = [league(plan, entrants, play, "Qualification")]
    seeding = left = tables[0].ranking
    stage = 1
    while len(left) > _ADVANCING:
        # Each plays alone, so no group need wait for another.
        everyone = league(plan, left, play, stage=stage)
        groups = [
            replace(
                everyone,
                title=f"Stage {stage}, group {number}",
                rows=tuple(row for row in everyone.rows if row.entrant in group),
            )
            for number, group in enumerate(_groups(left), 1)
        ]
        tables += groups
        left = [it for it in seeding if any(it in group.ranking[:_ADVANCING] for group in groups)]
        stage += 1
    return [*tables, league(plan, left, play, "Final", stage)]


def _groups(seeding: Sequence[Entrant]) -> list[list[Entrant]]:
    """Dealt back and forth, so that the best meet last."""
    groups: list[list[Entrant]] = [[] for _ in range(math.ceil(len(seeding) / PLACES))]
    there_and_back = [*groups, *reversed(groups)]
    for place, entrant in enumerate(seeding):
        there_and_back[place % len(there_and_back)].append(entrant)
    return groups
