"""When AngryBER taps each bird."""

from planner.aim.aiming import Aiming
from world.flight import Shot
from world.scene import Bird


def tap_percent(bird: Bird, is_high: bool) -> int:
    """How far along the way to the first collision, or for the white bird to the point above its target."""
    match bird:
        case Bird.RED | Bird.BLACK:
            return 0  # the black bird does most harm when its own fuse runs out, inside the structure
        case Bird.BLUE:
            return 75
        case Bird.YELLOW:
            return 95 if is_high else 90
        case Bird.WHITE:
            return 100


def tapped_shot(trajectories: Aiming, pull: float, column: float, percent: float) -> Shot:
    """A shot whose tap comes that part of the way to a column."""
    longest_flight_ms = 10_000  # the official formula runs away on shots that go straight up or down
    return Shot(pull, min(max(trajectories.tap_ms(pull, column, percent), 0), longest_flight_ms) / 1000)
