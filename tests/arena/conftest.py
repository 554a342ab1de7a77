import asyncio

import pytest

from client.round.drag import drag_for
from planner.aim.plain import plain_shot
from protocol.clock import Clock


class StandingClock(Clock):
    """Moves only by waits, so that their lengths can be checked exactly."""

    seconds = 0.0

    def now(self):
        return self.seconds

    async def sleep(self, seconds):
        await asyncio.sleep(0)
        self.seconds += seconds


@pytest.fixture
def clock():
    return StandingClock()


@pytest.fixture
def hit(lone_pig):
    return drag_for(plain_shot(lone_pig.scene), lone_pig.scene)
