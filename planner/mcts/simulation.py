"""Playing ahead in the model: macro-actions, random simulations, and retries of a lost one."""

from itertools import islice
from random import Random
from typing import Generic

from planner.mcts.budget import Meter
from planner.mcts.model import Action, ForwardModel, State, Value
from planner.mcts.settings import Modules, Tuning


class Simulator(Generic[State, Action]):
    def __init__(
        self,
        model: ForwardModel[State, Action],
        value: Value[State],
        modules: Modules,
        tuning: Tuning,
        meter: Meter[State, Action],
        chance: Random,
    ) -> None:
        self.model, self.meter = model, meter
        self._value, self._tuning, self._chance = value, tuning, chance
        self._follow_ups = modules.macro_length - 1
        self._retries = 0 if modules.loss_avoidance == "off" else tuning.most_retries

    def choices(self, state: State) -> list[Action]:
        actions, null = list(self.model.actions(state)), self.model.null_action
        return [*actions, null] if actions and null is not None and null not in actions else actions

    def play(self, state: State, action: Action, further: int = 0) -> State:
        """One decision: the action, and its follow-ups if macro-actions are on or `further` asks for some."""
        state = self.meter.step(state, action)
        for _ in range(self._follow_ups + further):
            following = self.follow_up(state, action)
            if following is None:
                break
            action = following
            state = self.meter.step(state, action)
        return state

    def follow_up(self, state: State, action: Action) -> Action | None:
        return self.model.follow_up(state, action) if len(self.model.simulation_actions(state)) else None

    def simulate(self, state: State) -> float:
        step, list_actions, random = self.meter.step, self.model.simulation_actions, self._chance.random
        before, action = state, None
        for _ in range(self._tuning.simulation_steps):
            actions = list_actions(state)
            if not len(actions):  # it may be a numpy array
                break
            before, action = state, actions[int(random() * len(actions))]
            state = step(state, action)
        value = self._value(state)
        return value if action is None else self.retried(before, action, state, value)

    def retried(self, before: State, action: Action, after: State, value: float) -> float:
        """The value of a step; if it lost and loss avoidance is on, that of its best alternative."""
        if self._retries and self.model.lost(after):
            others = (other for other in self.choices(before) if other != action)
            for other in islice(others, self._retries):
                value = max(value, self._value(self.meter.step(before, other)))
        return value
