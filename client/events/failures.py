"""A listener that keeps errors from going unseen: it shows each once, and counts them for the result."""

import logging
import textwrap
import traceback
from collections import Counter
from dataclasses import replace
from pathlib import Path

from client.events import Considered, Event, Failed
from client.result import Result
from world.plain import printable

FALLBACK = "The agent failed, or was late."
"""The reason of a shot that is fired in the agent's place."""

_LONGEST_MESSAGE = 200


class Failures:
    def __init__(self) -> None:
        self.fallback_shots = 0
        self.errors: Counter[str] = Counter()
        self._names: dict[object, str] = {}

    def __call__(self, seconds: float, event: Event) -> None:
        match event:
            case Considered(decision) if decision.reason is FALLBACK:
                self.fallback_shots += 1
            case Failed(reason, BaseException() as error):
                # An error's message may change from call to call, and so does the line where time ran out.
                place = isinstance(error, TimeoutError) or _place(error)
                kind = reason.partition(":")[0], type(error), place
                if kind not in self._names:
                    self._names[kind] = reason
                    # Not structlog, which unless it is set up prints to standard output, with every local.
                    logging.getLogger("fowlplay").error(
                        "%s. Play goes on, and this traceback is shown only once.", reason, exc_info=error
                    )
                self.errors[self._names[kind]] += 1

    def added_to(self, result: Result) -> Result:
        return replace(result, fallback_shots=self.fallback_shots, errors=dict(self.errors))


def describe(error: BaseException) -> str:
    """In one short line, with the place where it was raised."""
    text = "".join(traceback.format_exception_only(error))
    return printable(f"{textwrap.shorten(text[: 10 * _LONGEST_MESSAGE], _LONGEST_MESSAGE)} ({_place(error)})")


def _place(error: BaseException) -> str:
    places = [
        f"{Path(it.f_code.co_filename).name}:{line}" for it, line in traceback.walk_tb(error.__traceback__)
    ]
    return places[-1] if places else ""
