"""UCT: select, expand, simulate, back up."""

import contextlib
from math import inf, log, sqrt
from operator import attrgetter
from random import Random
from typing import Generic

from planner.mcts.budget import Spent
from planner.mcts.model import Action, State
from planner.mcts.settings import Tuning
from planner.mcts.simulation import Simulator

_VISITS = attrgetter("visits")


class Node(Generic[State, Action]):
    __slots__ = ("edges", "size", "state", "untried", "visits")

    def __init__(self, state: State) -> None:
        self.state = state
        self.visits = 0
        self.size = 1
        self.edges: list[Edge[State, Action]] = []
        self.untried: list[Action] | None = None
        """The next to try comes last. Listed on the second visit, which most nodes never get."""


class Edge(Generic[State, Action]):
    """An action from a node, with the statistics of all its sampled outcomes."""

    __slots__ = ("action", "outcomes", "total", "visits")

    def __init__(self, action: Action, visits: int = 0, total: float = 0.0) -> None:
        self.action, self.visits, self.total = action, visits, total
        self.outcomes: list[Node[State, Action]] = []


class Grower(Generic[State, Action]):
    def __init__(self, simulator: Simulator[State, Action], tuning: Tuning, chance: Random) -> None:
        self._simulator, self._tuning, self._chance = simulator, tuning, chance

    def grow(self, root: Node[State, Action]) -> int:
        """Iterates until the budget is spent, and says how often. The cut-off iteration leaves no trace."""
        before = root.visits
        with contextlib.suppress(Spent):
            while self.untried(root) or root.edges:
                self._iterate(root)
        return root.visits - before

    def untried(self, node: Node[State, Action]) -> list[Action]:
        if node.untried is None:
            node.untried = self._simulator.choices(node.state)
            if self._tuning.action_widening is None:
                random = self._chance.random
                node.untried.sort(key=lambda _: random())
            else:
                node.untried.reverse()
        return node.untried

    def _iterate(self, root: Node[State, Action]) -> None:
        tuning = self._tuning
        has_room = root.size < tuning.most_nodes
        widening = tuning.outcome_widening if has_room else 0
        path: list[tuple[Node[State, Action], Edge[State, Action]]] = []
        node, added = root, 0
        for _ in range(tuning.most_depth):
            if has_room and node.untried != [] and self._may_widen(node):
                edge: Edge[State, Action] = Edge(self.untried(node)[-1])
            elif node.edges:
                edge = self._select(node)
            else:
                break
            outcomes = edge.outcomes
            if not outcomes or (widening and len(outcomes) + 1 <= (edge.visits + 1) ** widening):
                value, added = self._expand(node, edge, node is root), 1
                break
            path.append((node, edge))
            node = outcomes[0] if len(outcomes) == 1 else min(outcomes, key=_VISITS)
        if not added:
            # Free visits to a finished game would never use up a budget of steps.
            self._simulator.meter.charge()
            value = self._simulator.simulate(node.state)
            node.visits += 1
        for node, edge in path:
            node.visits += 1
            node.size += added
            edge.visits += 1
            edge.total += value

    def _may_widen(self, node: Node[State, Action]) -> bool:
        widening = self._tuning.action_widening
        allowed = widening is None or len(node.edges) + 1 <= (node.visits + 1) ** widening
        return allowed and bool(self.untried(node))

    def _select(self, node: Node[State, Action]) -> Edge[State, Action]:
        """The edges are in random order, or else best first, so a tie needs no draw."""
        reach = 2 * self._tuning.exploration * sqrt(2 * log(node.visits))
        best, highest = node.edges[0], -inf
        for edge in node.edges:
            visits = edge.visits
            bound = edge.total / visits + reach / sqrt(visits)
            if bound > highest:
                best, highest = edge, bound
        return best

    def _expand(self, node: Node[State, Action], edge: Edge[State, Action], is_root: bool) -> float:
        """Adds an outcome of the edge. Returns the value for the ancestors."""
        simulator = self._simulator
        child: Node[State, Action] = Node(simulator.play(node.state, edge.action))
        value = simulator.simulate(child.state)
        # A fatal action keeps its own value, but need not condemn the way that led to it.
        passed_on = value if is_root else simulator.retried(node.state, edge.action, child.state, value)
        if not edge.visits:
            self.untried(node).pop()
            node.edges.append(edge)
        edge.outcomes.append(child)
        edge.visits += 1
        edge.total += value
        child.visits = 1
        node.visits += 1
        node.size += 1
        return passed_on
