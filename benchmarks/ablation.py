"""What each part of the search agent adds, and what thinking buys, in rounds without pixels.

python -m benchmarks.ablation --levels competition [--only NAME]... [--out FILE]
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from arena.level_files import load_levels
from client.agent import Agent, most_promising_level
from client.agents.ber import BerAgent
from client.agents.search.agent import SearchAgent
from lab.compare.intervals import differences
from lab.practice.simulated_round import SimulatedRound
from lab.workers import Mapper
from planner.aim.fitted import FittedAim
from planner.mcts.settings import Modules

THINKING = 1.5
LEVELS_A_ROUND, MINUTES_A_LEVEL = 4, 30 / 8
BASELINE = "search"


class OneShotDeep(SearchAgent):
    def modules_for(self, opening):
        return None


class BaseModules(SearchAgent):
    def modules_for(self, opening):
        return Modules()


class PlainLevelChoice(SearchAgent):
    def next_level(self, standings, seconds_left):
        return most_promising_level(standings)

    def gives_up(self, turn):
        return False


class NoLearning(SearchAgent):
    def learn(self, outcome):
        pass


@dataclass(frozen=True)
class Variant:
    agent: Callable[..., Agent] = SearchAgent
    thinking: float = THINKING
    cores: int = 1


def no_search(thinking, cores, seed):
    return BerAgent(aim=FittedAim)


VARIANTS = {
    BASELINE: Variant(),
    "no search": Variant(no_search),
    "one shot deep": Variant(OneShotDeep),
    "fixed modules": Variant(BaseModules),
    "plain level choice": Variant(PlainLevelChoice),
    "no learning from trails": Variant(NoLearning),
    **{
        f"{thinking:g} s on {cores}": Variant(thinking=thinking, cores=cores)
        for thinking, cores in ((0.4, 1), (0.4, 2), (THINKING, 2))
    },
}


def play(task):
    variant, scenes, seed = task
    agent = variant.agent(variant.thinking, 0, seed)
    return SimulatedRound(agent, scenes, seed, variant.cores).play_round(MINUTES_A_LEVEL * len(scenes))


def main(
    levels: str = "competition",
    only: Annotated[list[str] | None, typer.Option(help=f"Of: {', '.join(VARIANTS)}.")] = None,
    seed: int = 1,
    out: Annotated[Path | None, typer.Option(help="Keeps the scores, and reuses those kept.")] = None,
) -> None:
    scenes = [level.scene for level in load_levels(levels)]
    rounds = [(scenes[at : at + LEVELS_A_ROUND], seed + at) for at in range(0, len(scenes), LEVELS_A_ROUND)]
    scores = json.loads(out.read_text()) if out and out.exists() else {}
    with Mapper() as mapper:
        for name in only or VARIANTS:
            if name not in scores:
                played = mapper(play, [(VARIANTS[name], *round_) for round_ in rounds], are_long=True)
                scores[name] = [score for round_ in played for score in round_]
                if out:
                    out.write_text(json.dumps(scores))
            own = scores[name]
            line = f"{name:20} {fmean(own):7,.0f} a level, {sum(map(bool, own))} of {len(own)} cleared"
            if name != BASELINE and BASELINE in scores:
                [lead] = differences({it: [[score] for score in scores[it]] for it in (name, BASELINE)})
                line += f"; {lead}"
            print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
