"""`qualify` for programs that are not asynchronous."""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, ParamSpec, TypeVar

from lab.practice.qualify import qualify

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_POLL = 0.2
"""Seconds. On Windows, Ctrl-C does not end a wait that has no timeout."""


def _blocking(function: Callable[Arguments, Coroutine[Any, Any, Answer]]) -> Callable[Arguments, Answer]:
    """It runs in a thread, since a notebook's own thread has an event loop already."""

    @functools.wraps(function)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Answer:
        started: Future[asyncio.Task[Answer]] = Future()

        async def main() -> Answer:
            started.set_result(asyncio.create_task(function(*arguments, **named)))
            return await started.result()

        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(asyncio.run, main())
            try:
                while not wait([answer], _POLL).done:
                    pass
            except KeyboardInterrupt:
                with contextlib.suppress(RuntimeError):  # it has just ended by itself
                    started.result().get_loop().call_soon_threadsafe(started.result().cancel)
                raise
        return answer.result()

    return run


qualify_blocking = _blocking(qualify)
