"""The Java planner's aim, corrected level by level from the trails of earlier shots."""

from client.agent import Turn
from planner.trajectory import DEFAULT_SCALE_FACTOR, Trajectories


def calibrated_trajectories(turn: Turn) -> Trajectories:
    factor = DEFAULT_SCALE_FACTOR
    last_attempt = turn.attempts[-1].shots if turn.attempts else ()
    for outcome in (*last_attempt, *turn.shots):
        if outcome.after and outcome.trail:
            factor = (
                Trajectories.of(outcome.after, factor)
                .calibrated(outcome.shot.angle, outcome.trail)
                .scale_factor
            )
    return Trajectories.of(turn.scene, factor)
