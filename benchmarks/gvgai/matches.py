"""One match of one game."""

import functools
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.gvgai.camel_race import CamelRace
from benchmarks.gvgai.crossfire import Crossfire
from benchmarks.gvgai.game import OUTCOME, SCORE, WON, Game
from benchmarks.gvgai.jaws import Jaws
from benchmarks.gvgai.values import Heuristic, plain_value
from learner.bandits.matches import Context, Match, Settings
from planner.mcts.budget import Budget
from planner.mcts.player import Player
from planner.mcts.settings import Modules
from world.errors import InputError

GAMES: dict[str, type[Game]] = {"camelRace": CamelRace, "crossfire": Crossfire, "jaws": Jaws}
LEVELS = 5
START_UP_MOVES = 25
"""The thesis's 1 s, at its 40 ms for a move."""


class Fixture(NamedTuple):
    folder: Path
    game: str
    level: int
    settings: Settings
    seed: str
    steps: int = 200
    """Of the forward model, for each move."""


@functools.cache
def load_game(folder: Path, name: str, level: int) -> Game:
    path = folder / f"{name}_lvl{level}.txt"
    try:
        return GAMES[name](path.read_text("ascii"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (InputError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error


def play(fixture: Fixture) -> Match:
    game = load_game(fixture.folder, fixture.game, fixture.level)
    modules, heuristics = Modules(**fixture.settings), {"on": Heuristic(game)}
    player = Player(game, plain_value, modules, heuristics=heuristics, seed=f"player {fixture.seed}")
    state, real_luck = game.start, Random(f"game {fixture.seed}")
    move = Budget(steps=fixture.steps)
    player.wait(Budget(steps=START_UP_MOVES * fixture.steps), state)
    while not state[OUTCOME]:
        state = game.step(state, player.act(state, move), real_luck)
    won = state[OUTCOME] == WON
    return Match(
        Context(fixture.game, str(fixture.level)),
        fixture.settings,
        won,
        score=max(1, state[SCORE]) if won else state[SCORE],
        reward=won,
        iterations_per_move=player.iterations / player.moves,
    )
