"""What several test files share, other than fixtures."""

import shutil
import sysconfig

from client.agent import Agent
from planner.aim.plain import plain_shot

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


def item(name, x, y, angle=0):
    return {"id": name, "x": x, "y": y, "angle": angle}


def game_file(blocks, birds=None, joints=()):
    """The contents of a level file of the game."""
    parts = {"bird": birds or [item("BIRD_RED", 10, -1)], "block": blocks, "joint": joints}
    edges = {"y": -13, "left": 0, "right": 73, "top": -41, "bottom": 14}
    return {
        "camera": [{"id": "Slingshot", "x": 30} | edges, {"id": "Castle", "x": 78} | edges],
        "counts": {f"{kind}s": len(entries) for kind, entries in parts.items()},
        "id": "Final \N{EN DASH} 1",
        "world": {f"{kind}_{n}": it for kind, entries in parts.items() for n, it in enumerate(entries, 1)},
    }
