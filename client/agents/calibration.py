"""An agent's aim, corrected level by level from the trails of earlier shots."""

from collections.abc import Callable

from client.agent import Turn
from planner.aim.aiming import Aiming
from world.scene import Scene

NewAim = Callable[[Scene], Aiming]


def calibrated_aim(turn: Turn, new_aim: NewAim) -> Aiming:
    aim = new_aim(turn.scene)
    last_attempt = turn.attempts[-1].shots if turn.attempts else ()
    for outcome in (*last_attempt, *turn.shots):
        if outcome.after and outcome.trail and outcome.shot.power == 1:
            aim = aim.moved_to(outcome.after).calibrated(outcome.shot.angle, outcome.trail)
    return aim.moved_to(turn.scene)
