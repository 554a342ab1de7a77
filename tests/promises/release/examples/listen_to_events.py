"""Try it with: python examples/listen_to_events.py starter 5"""

import asyncio
import sys

from fowlplay import NaiveAgent, events, qualify


def commentate(seconds: float, event: events.Event) -> None:
    match event:
        case events.Scored(outcome):
            print(f"{seconds:4.0f} s: the {outcome.before.bird} bird earns {outcome.points}")
        case events.Ended(level):
            print(f"{seconds:4.0f} s: level {level} is {event.ending}")


if __name__ == "__main__":
    levels, minutes = sys.argv[1], int(sys.argv[2])
    asyncio.run(qualify(NaiveAgent(seed=1), levels, minutes, seed=1, listeners=[commentate]))
