import asyncio

from protocol.clock import SkippingClock


async def test_a_wait_is_skipped_but_charged():
    clock = SkippingClock()
    start = clock.now()
    await clock.sleep(86400)
    assert clock.now() - start >= 86400


async def test_the_clock_jumps_only_once_nobody_computes():
    clock = SkippingClock()
    start = clock.now()
    with clock.computing():
        sleeper = asyncio.create_task(clock.sleep(86400))
        for _ in range(10):
            await asyncio.sleep(0)
        assert clock.now() - start < 86400
    await sleeper
    assert clock.now() - start >= 86400
