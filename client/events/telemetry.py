"""Publishes a round over MQTT. All the work is on a thread of its own, so no broker can hold up play."""

import asyncio
import math
import secrets
import threading
from collections import deque
from collections.abc import Sequence
from typing import Self

import aiomqtt

from client import events
from client.events.broker import (
    EVENTS,
    LONGEST_NAME,
    LOST,
    OFFLINE,
    ONLINE,
    SCORES,
    STATUS,
    Broker,
    Reconnector,
    new_loop,
    run_on,
)
from client.events.encoding import as_json, record_of, small_picture
from client.events.schema import VERSION, ScoresRecord, StampRecord
from world.errors import InputError

MOST_UNSENT = 1000
"""Events that wait for the broker; beyond that the oldest go. It is some 20 minutes of play, or 10 MB."""
_FAREWELL_SECONDS = 3.0


class Telemetry:
    """A listener, for use in a `with` block."""

    def __init__(self, broker: Broker, name: str) -> None:
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"--mqtt-name must have 1 to {LONGEST_NAME} characters")
        self._topics = {leaf: broker.topic(name, leaf) for leaf in (STATUS, SCORES, EVENTS)}
        self._reconnector = Reconnector(broker, aiomqtt.Will(self._topics[STATUS], LOST, qos=1, retain=True))
        self._run = secrets.token_hex(4)
        self._unsent: deque[str] = deque(maxlen=MOST_UNSENT)
        self._count = 0
        self._set_scores(0, None, ())
        self._has_news = asyncio.Event()
        self._is_over = False

    def __enter__(self) -> Self:
        self._loop = new_loop()
        self._thread = threading.Thread(target=run_on, args=(self._loop, self._work()), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._finish)
            self._thread.join(_FAREWELL_SECONDS)

    def __call__(self, seconds: float, event: events.Event) -> None:
        self._loop.call_soon_threadsafe(self._take, seconds, event)

    async def _work(self) -> None:
        await self._reconnector.keep(self._session)

    def _finish(self) -> None:
        self._is_over = True
        self._reconnector.try_once_more()
        self._has_news.set()

    def _take(self, seconds: float, event: events.Event) -> None:
        self._count += 1
        more = {}
        match event:
            case events.Saw(picture):
                more["webp"] = small_picture(picture)
            case events.Started(scores):
                self._set_scores(seconds, None, scores)
            case events.Loaded(level, scores):
                self._set_scores(seconds, level, scores)
            case events.Finished(result):
                self._set_scores(seconds, None, [level.best for level in result.levels])
        stamp = StampRecord.model_construct(version=VERSION, run=self._run, number=self._count)
        self._unsent.append(as_json(record_of(seconds, event, **more).set_fields() | stamp.set_fields()))
        self._has_news.set()

    def _set_scores(self, seconds: float, level: int | None, scores: Sequence[int]) -> None:
        self._scores = ScoresRecord.model_construct(
            version=VERSION,
            run=self._run,
            seconds=round(seconds, 2),
            level=level,
            total=sum(scores),
            scores=scores,
        )

    async def _session(self, client: aiomqtt.Client) -> None:
        async def notice_loss() -> None:
            async for _ in client.messages:
                pass

        tasks = [asyncio.create_task(self._send_all(client)), asyncio.create_task(notice_loss())]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        for ending in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(ending, Exception):
                raise ending

    async def _send_all(self, client: aiomqtt.Client) -> None:
        async def send(leaf: str, payload: str) -> None:
            # Only the keepalive judges a slow broker: to hang up politely would cancel the will.
            await client.publish(self._topics[leaf], payload, qos=1, retain=leaf != EVENTS, timeout=math.inf)

        await send(STATUS, ONLINE)
        told = None  # a broker that has restarted may have forgotten all
        while True:
            if told is not self._scores:
                told = self._scores
                await send(SCORES, as_json(told))
            elif self._unsent:
                oldest = self._unsent[0]
                await send(EVENTS, oldest)
                if self._unsent[0] is oldest:
                    self._unsent.popleft()
            elif self._is_over:
                return await send(STATUS, OFFLINE)
            else:
                self._has_news.clear()
                await self._has_news.wait()
