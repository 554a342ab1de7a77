"""Which of the tree search's modules to use on a level."""

import math
from collections.abc import Iterable
from pathlib import Path

import pydantic

from learner.bandits.bandits import Bandits
from learner.bandits.matches import Context, Match
from learner.bandits.naive_sampling import Epsilons
from world.scene import Scene

SHIPPED = Path(__file__).with_name("modules.json")
CHOICES: dict[str, tuple[object, ...]] = {
    "heuristic": ("exposed pigs", "off"),
    "preinitialise": (True, False),
    "macro_length": (1, 2),
    "loss_avoidance": ("off", "retry"),
    "final_choice": ("mean", "visits"),
}
MATCHES = pydantic.TypeAdapter(list[Match])

_EXPLORING = Epsilons(explore=0.8, local=0.9)
"""One attempt says little, so training mostly explores."""


def context_of(opening: Scene) -> Context:
    features = (len(opening.birds) / 3, len(opening.pigs) / 5, math.log1p(len(opening.blocks)))
    return Context("angry birds", features=tuple(round(it, 1) for it in features))


def shipped_matches() -> list[Match]:
    return MATCHES.validate_json(SHIPPED.read_bytes())


def module_bandits(matches: Iterable[Match], seed: int | None = None) -> Bandits:
    return Bandits(CHOICES, matches, scope="features", epsilons=_EXPLORING, seed=seed)
