"""Looks for bad luck that would make the choice fatal, which a tree of few samples mostly misses."""

import contextlib
from collections.abc import Sequence
from random import Random
from typing import Generic

from planner.mcts.budget import Spent
from planner.mcts.model import Action, State
from planner.mcts.settings import Tuning
from planner.mcts.simulation import Simulator


class Rehearsal(Generic[State, Action]):
    """A piece of luck is a seed, so that the luck that beat one action can be dealt to the others."""

    def __init__(self, simulator: Simulator[State, Action], tuning: Tuning, chance: Random) -> None:
        """`chance` is the one that the simulator's steps draw from."""
        self._simulator, self._tuning, self._chance = simulator, tuning, chance
        self._lucks = Random(chance.random())

    def safest(self, state: State, ranked: Sequence[Action]) -> int:
        """The place of the action that loses least often, the first among equals. Uses up the budget."""
        count = min(len(ranked), self._tuning.most_retries + 1)
        bad_luck: list[int] = []
        losses, faced = [0] * count, [0] * count
        with contextlib.suppress(Spent):
            while count > 1:
                place = losses.index(min(losses))
                if faced[place] < len(bad_luck):
                    losses[place] += not self._survives(state, ranked[place], bad_luck[faced[place]])
                    faced[place] += 1
                elif not self._survives(state, ranked[place], luck := self._lucks.getrandbits(60)):
                    bad_luck.append(luck)
                    losses[place] += 1
                    faced[place] += 1
        return min((it for it in range(count) if faced[it] == len(bad_luck)), key=losses.__getitem__)

    def _survives(self, state: State, action: Action, luck: int) -> bool:
        self._chance.seed(luck)
        simulator = self._simulator
        return not simulator.model.lost(simulator.play(state, action, self._tuning.rehearsal_lookahead))
