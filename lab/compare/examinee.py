"""An agent as `evaluate` plays it: on a clock that counts, and with a round's fallback if it fails."""

import bdb
import itertools
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from client.agent import THINKING_SECONDS, Agent, Decision, Outcome, Turn, decide
from client.events.failures import FALLBACK, describe
from planner.aim.plain import plain_shot

Answer = TypeVar("Answer")


class Examinee(Agent):
    """Passes on only `shoot` and `learn`. The other methods are about time, and none passes here."""

    def __init__(self, agent: Agent, rollouts: int) -> None:
        self._agent, self._rollouts = agent, rollouts
        self.errors: dict[str, int] = {}
        self.first_traceback = ""
        self.longest_thought = 0.0
        """In CPU seconds."""

    def shoot(self, turn: Turn) -> Decision:
        # An agent that thinks until its time is up must stop, and at the same point on any machine.
        looks, start = itertools.count(), time.process_time()
        turn = replace(
            turn, deadline=THINKING_SECONDS, now=lambda: THINKING_SECONDS * next(looks) / self._rollouts
        )
        decision = self._guarded("shoot", lambda: decide(self._agent, turn))
        self.longest_thought = max(self.longest_thought, time.process_time() - start)
        return decision or Decision(plain_shot(turn.scene), reason=FALLBACK)

    def learn(self, outcome: Outcome) -> None:
        # In a round, an attempt's last shot is followed by a page and not by a scene.
        goes_on = outcome.after and outcome.after.pigs and outcome.after.birds
        self._guarded(
            "learn", lambda: self._agent.learn(outcome if goes_on else replace(outcome, after=None))
        )

    def _guarded(self, method: str, call: Callable[[], Answer]) -> Answer | None:
        try:
            return call()
        except bdb.BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            cause = f"the agent failed to {method}: {describe(error)}"
            self.errors[cause] = self.errors.get(cause, 0) + 1
            self.first_traceback = self.first_traceback or traceback.format_exc()
            return None
