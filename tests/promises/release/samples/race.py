from pathlib import Path
from random import Random

from fowlplay import Bandits, Budget, Context, Experience, ForwardModel, Match, Modules, Player


class Race(ForwardModel):
    """Get 30 cells to the right in 50 moves."""

    def actions(self, state):
        return () if state[0] == 30 or state[1] == 50 else (-1, 1)

    def step(self, state, action, chance):
        return state[0] + action * (chance.random() < 0.9), state[1] + 1

    def lost(self, state):
        return state[0] < 30 and state[1] == 50


race, experience, context = Race(), Experience(Path("race")), Context("race")
bandits = Bandits({"heuristic": ["off", "far"], "macro_length": [1, 3, 5]}, experience.matches())
for _ in range(30):
    settings = bandits.choose(context)
    player = Player(
        race, lambda it: it[0] == 30, Modules(**settings), heuristics={"far": lambda it: it[0] / 30}
    )
    state = (0, 0)
    while race.actions(state):
        state = race.step(state, player.act(state, Budget(steps=200)), Random())
    won = not race.lost(state)
    match = Match(context, settings, won, state[0], won, player.iterations / player.moves)
    bandits.learn(match)
    experience.remember_match(match)
print(bandits.best(context))
