"""Reading without waiting."""

import asyncio


async def arrived(reader: asyncio.StreamReader, most: int) -> bytes:
    """What has come in by now, which may be nothing."""
    reading = asyncio.create_task(reader.read(most))
    try:
        await asyncio.sleep(0)
    finally:
        reading.cancel()
        await asyncio.wait([reading])  # until it has ended, the reader refuses any other read
    return b"" if reading.cancelled() else reading.result()
