"""Try it with: python examples/local_round.py starter 5"""

import asyncio
import sys

from fowlplay import BerAgent, qualify

if __name__ == "__main__":  # an agent's worker processes import this file again
    result = asyncio.run(qualify(BerAgent(), levels=sys.argv[1], minutes=int(sys.argv[2]), seed=1))
    for level in result.levels:
        print(f"level {level.level}: {level.best} in {level.attempts} attempts")
    print(f"total: {result.total}")
