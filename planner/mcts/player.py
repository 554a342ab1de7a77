"""One match of tree search: the moves, the waits between them, and what is kept from one to the next."""

import time
from collections.abc import Callable, Mapping
from random import Random
from typing import Generic, NamedTuple

from planner.mcts.budget import Budget, Meter
from planner.mcts.model import Action, ForwardModel, State, Value
from planner.mcts.rehearsal import Rehearsal
from planner.mcts.settings import Modules, Tuning
from planner.mcts.simulation import Simulator
from planner.mcts.tree import Edge, Grower, Node
from world.errors import InputError
from world.plain import plain

_BASE_AGENT, _THESIS = Modules(), Tuning()


class Branch(NamedTuple, Generic[Action]):
    action: Action
    visits: int
    mean: float


class Player(Generic[State, Action]):
    def __init__(
        self,
        model: ForwardModel[State, Action],
        value: Value[State],
        modules: Modules = _BASE_AGENT,
        *,
        heuristics: Mapping[str, Value[State]] | None = None,
        tuning: Tuning = _THESIS,
        seed: int | str | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """`modules.heuristic` names one of `heuristics`, which is then asked in place of `value`."""
        values = {**(heuristics or {}), "off": value}
        if modules.heuristic not in values:
            raise InputError(f"no heuristic is called {modules.heuristic!r}; there are {', '.join(values)}")
        self._model, self._modules, self._tuning, self._chance = model, modules, tuning, Random(plain(seed))
        self._meter = Meter(model, self._chance, now)
        self._simulator = Simulator(
            model, values[modules.heuristic], modules, tuning, self._meter, self._chance
        )
        self._grower = Grower(self._simulator, tuning, self._chance)
        self._rehearsal = Rehearsal(self._simulator, tuning, self._chance)
        self._expected: list[Node[State, Action]] = []
        """The trees of the states in which the next decision may fall."""
        self._macro: tuple[Action, int] | None = None
        """The last move of the macro-action under way, and the number still to come."""
        self.moves = 0
        self.iterations = 0
        self.options: list[Branch[Action]] = []
        """What the last decision weighed, best first."""

    def wait(self, budget: Budget, state: State | None = None) -> None:
        """Spare time, used only with pre-initialisation: on the state, or else on the predicted next one."""
        if self._modules.preinitialise:
            if state is not None and not (self._macro and self._macro[1]):
                self._expected = [self._root_for(state)]
            self._think_ahead(budget)

    def act(self, state: State, budget: Budget) -> Action:
        """The move to make now. The player takes it that the move is made."""
        self.moves += 1
        if self._macro and self._macro[1]:
            last, to_come = self._macro
            action = self._simulator.follow_up(state, last)
            if action is not None:
                self._macro = action, to_come - 1
                self._think_ahead(budget)
                return action
        edge = self._decide(self._root_for(state), budget)
        self._expected = edge.outcomes
        if self._modules.macro_length > 1:
            self._macro = edge.action, self._modules.macro_length - 1
        return edge.action

    @property
    def nodes(self) -> int:
        """The size of the tree that is kept for the next move."""
        return sum(root.size for root in self._expected)

    def _think_ahead(self, budget: Budget) -> None:
        if self._expected:
            self._meter.start(budget)
            self.iterations += self._grower.grow(self._expected[0])

    def _root_for(self, state: State) -> Node[State, Action]:
        for node in self._expected:
            if self._model.same(node.state, state):
                node.state = state
                return node
        root: Node[State, Action] = Node(state)
        if self._macro and self._expected:
            # Thinking during a macro-action is meant for this decision, though luck has changed the details.
            untried = self._grower.untried(root)
            for edge in self._expected[0].edges:
                if edge.action in untried:
                    untried.remove(edge.action)
                    root.edges.append(Edge(edge.action, edge.visits, edge.total))
                    root.visits += edge.visits
        return root

    def _decide(self, root: Node[State, Action], budget: Budget) -> Edge[State, Action]:
        rehearses = self._modules.loss_avoidance == "rehearse"
        self._meter.start(budget, 1 - self._tuning.rehearsal_share if rehearses else 1)
        self.iterations += self._grower.grow(root)
        ranked = self._ranked(root.edges)
        self.options = [Branch(edge.action, edge.visits, edge.total / edge.visits) for edge in ranked]
        ranked = ranked or [Edge(action) for action in reversed(self._grower.untried(root))]
        if not ranked:
            raise InputError("there is no move to make: the game is over")
        if not rehearses:
            return ranked[0]
        self._meter.allow(1)
        return ranked[self._rehearsal.safest(root.state, [edge.action for edge in ranked])]

    def _ranked(self, edges: list[Edge[State, Action]]) -> list[Edge[State, Action]]:
        by_visits, random = self._modules.final_choice == "visits", self._chance.random
        return sorted(edges, key=lambda edge: (-edge.visits * by_visits, -edge.total / edge.visits, random()))
