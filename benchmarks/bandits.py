"""Naive Sampling against epsilon-greedy over all 32 combinations: python -m benchmarks.bandits"""

import itertools
import statistics
from random import Random

from learner.bandits.bandits import Bandits
from learner.bandits.matches import Context, Match
from learner.bandits.naive_sampling import Epsilons

SWITCHES = dict.fromkeys("abcde", (False, True))
ONE_LIST = {"all": list(itertools.product(*SWITCHES.values()))}
"""With one module of 32 values, and no local policy, the sampler is plain epsilon-greedy."""
GAIN, NOISE, MOST_MATCHES = 0.2, 0.2, 1000


def matches_to_find(naive, epsilon, seed, contexts=3):
    """For each context, the matches until its best combination has been named in 10 checks in a row.

    Each switch that is set as that context wants adds GAIN to a noisy reward. Contexts share one learner."""
    chance = Random(f"bandit {seed}")
    epsilons = Epsilons(epsilon) if naive else Epsilons(epsilon, local=1)
    bandits = Bandits(SWITCHES if naive else ONE_LIST, epsilons=epsilons, seed=seed)
    found = []
    for number, wanted in enumerate(chance.sample(ONE_LIST["all"], contexts)):
        context, streak, played = Context(f"game {number}"), 0, 0
        while streak < 10 and played < MOST_MATCHES:
            for _ in range(5):
                settings = bandits.choose(context)
                right = sum(it == want for it, want in zip(_switches(settings), wanted, strict=True))
                bandits.learn(Match(context, settings, False, 0, chance.gauss(GAIN * right, NOISE), 0))
            played += 5
            streak = streak + 1 if _switches(bandits.best(context)) == wanted else 0
        found.append(played - 5 * max(0, streak - 1))
    return found


def _switches(settings):
    return settings.get("all") or tuple(settings.values())


def main():
    for naive, epsilon in itertools.product((True, False), (0.2, 0.5, 1.0)):
        found = [it for seed in range(100, 150) for it in matches_to_find(naive, epsilon, seed)]
        name = "Naive Sampling" if naive else "epsilon-greedy"
        error = statistics.stdev(found) / len(found) ** 0.5
        print(f"{name}, exploring {epsilon:.0%}: {statistics.mean(found):.0f} +- {error:.0f} matches")


if __name__ == "__main__":
    main()
