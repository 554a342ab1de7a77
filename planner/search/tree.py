"""UCT: select, expand, simulate, back up."""

import contextlib
import math
from operator import attrgetter
from random import Random
from typing import Generic

from planner.search.budget import Spent
from planner.search.model import Action, State
from planner.search.settings import Tuning
from planner.search.simulation import Simulator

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
        has_room = root.size < self._tuning.most_nodes
        path: list[tuple[Node[State, Action], Edge[State, Action]]] = []
        node = root
        while edge := self._next_edge(node, has_room):
            if not edge.outcomes or (
                has_room and len(edge.outcomes) + 1 <= (edge.visits + 1) ** self._tuning.outcome_widening
            ):
                value, added = self._expand(node, edge, node is root), 1
                break
            path.append((node, edge))
            node = edge.outcomes[0] if len(edge.outcomes) == 1 else min(edge.outcomes, key=_VISITS)
        else:
            # Free visits to a finished game would never use up a budget of steps.
            self._simulator.meter.charge()
            value, added = self._simulator.simulate(node.state), 0
            node.visits += 1
        for node, edge in path:
            node.visits += 1
            node.size += added
            edge.visits += 1
            edge.total += value

    def _next_edge(self, node: Node[State, Action], has_room: bool) -> Edge[State, Action] | None:
        edges, widening = node.edges, self._tuning.action_widening
        if (
            has_room
            and (untried := self.untried(node))
            and (widening is None or len(edges) + 1 <= (node.visits + 1) ** widening)
        ):
            return Edge(untried[-1])
        if not edges:
            return None
        # The edges are in random order, or else best first, so a tie needs no draw.
        reach = 2 * self._tuning.exploration * math.sqrt(2 * math.log(node.visits))
        best, highest = edges[0], -math.inf
        for edge in edges:
            visits = edge.visits
            bound = edge.total / visits + reach / math.sqrt(visits)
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
