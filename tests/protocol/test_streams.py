import asyncio

import pytest

from protocol.streams import arrived


async def test_a_cancelled_look_leaves_the_reader_free():
    reader = asyncio.StreamReader()
    asyncio.current_task().cancel()
    with pytest.raises(asyncio.CancelledError):
        await arrived(reader, 1)
    asyncio.get_running_loop().call_soon(reader.feed_data, b"x")
    assert await reader.read(1) == b"x"
