"""What several test files share, other than fixtures."""

import shutil
import sysconfig

from client.agent import Agent
from planner.plain import plain_shot

PROGRAM = shutil.which("fowlplay", path=sysconfig.get_path("scripts"))
WIN = 5200 + 2 * 10000
"""The score of `lone_pig`, won with its first bird."""


class Plain(Agent):
    def shoot(self, turn):
        return plain_shot(turn.scene)


class Heard(list):
    """A listener that keeps every event."""

    def __call__(self, seconds, event):
        self.append(event)

    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]
