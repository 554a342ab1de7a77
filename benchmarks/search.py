"""The search's own time and memory, on a game that costs next to nothing: python -m benchmarks.search"""

import sys
from time import process_time

from planner.mcts.budget import Budget
from planner.mcts.model import ForwardModel
from planner.mcts.player import Player
from planner.mcts.settings import Modules, Tuning

MOST_MICROSECONDS = 25
MOVES = 2000


class Counting(ForwardModel):
    """Never ends, and always does as predicted."""

    def actions(self, state):
        return (1, 2, 3, 4, 5)

    def step(self, state, action, chance):
        return state + action

    def lost(self, state):
        return False


def microseconds(steps, moves, modules):
    """For an iteration, with the model's own calls and the work between moves."""
    player, state = Player(Counting(), lambda state: state % 7 / 7, modules, seed=1), 0
    start = process_time()
    for _ in range(moves):
        state += player.act(state, Budget(steps))
    return (process_time() - start) / player.iterations * 1e6


def memory():
    """The most nodes, and the most blocks that Python has allocated, in each quarter of a long match.

    Tree reuse is at its worst: the search is greedy, so the move that it makes holds nearly all the tree."""
    player, state, peaks = Player(Counting(), float, tuning=Tuning(exploration=0.1), seed=1), 0, []
    before = sys.getallocatedblocks()
    for _ in range(4):
        nodes = blocks = 0
        for _ in range(MOVES // 4):
            state += player.act(state, Budget(200))
            nodes, blocks = max(nodes, player.nodes), max(blocks, sys.getallocatedblocks() - before)
        peaks.append((nodes, blocks))
    return peaks


def main():
    times = []
    for name, modules in (("base agent", Modules()), ("macro-actions", Modules(macro_length=5))):
        for steps, moves in ((200, 2000), (100_000, 10)):
            times.append(microseconds(steps, moves, modules))
            print(f"{name}, {steps:,} steps a move: {times[-1]:.1f} microseconds an iteration")
    peaks = memory()
    for quarter, (nodes, blocks) in enumerate(peaks, 1):
        print(f"Quarter {quarter} of {MOVES:,} moves: at most {nodes:,} nodes, {blocks:,} blocks of memory")
    if max(times) > MOST_MICROSECONDS or peaks[-1][1] > 1.5 * peaks[0][1]:
        sys.exit("The search is too slow, or its memory keeps growing")


if __name__ == "__main__":
    main()
