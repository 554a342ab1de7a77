"""Win rates with their intervals, and the learning curves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from benchmarks.figure import Figure
from benchmarks.gvgai.experiment import Results
from benchmarks.gvgai.matches import GAMES, LEVELS
from learner.bandits.matches import Match

HEADING = "Wins (%)         by level             all  95% interval  matches  iterations a move"
WINDOW = 10
"""Matches, as in the thesis's curves."""


def win_rates(results: Results) -> dict[str, dict[str, float]]:
    return {
        game: {agent: round(_rate(matches), 3) for agent, matches in _by_agent(results, game).items()}
        for game in GAMES
    }


def lines(results: Results) -> Iterator[str]:
    yield HEADING
    for game in GAMES:
        for agent, matches in _by_agent(results, game).items():
            yield line(f"{game:<10}{agent}", matches)
    for game in GAMES:
        for run, test in enumerate(results.tests, 1):
            matches = _of(game, test)
            settings = ", ".join(f"{name}={value}" for name, value in matches[0].settings.items())
            yield f"{game}, run {run}, won {_rate(matches):.0%} with {settings}"


def line(name: str, matches: Sequence[Match]) -> str:
    levels = ([it for it in matches if it.context.level == str(level)] for level in range(LEVELS))
    low, high = binomtest(sum(it.won for it in matches), len(matches)).proportion_ci(method="wilson")
    return (
        f"{name:<15}{''.join(f'{100 * _rate(level):4.0f}' for level in levels)}"
        f"{100 * _rate(matches):6.0f}{100 * low:7.0f} to {100 * high:<3.0f}{len(matches):9}"
        f"{np.mean([it.iterations_per_move for it in matches]):19.1f}"
    )


def draw_curves(results: Results, path: Path) -> None:
    figure = Figure(figsize=(9, 3), layout="constrained")
    panels = figure.subplots(1, len(GAMES), sharey=True)
    for axes, (game, rates) in zip(panels, win_rates(results).items(), strict=True):
        wins = np.mean([[100 * it.won for it in _of(game, run)] for run in results.training], axis=0)
        window = min(WINDOW, len(wins))
        curve = np.convolve(wins, np.ones(window) / window, "valid")
        axes.plot(range(window, len(wins) + 1), curve, label="training, with exploration")
        axes.axhline(100 * rates["meta"], color="C2", linestyle="--", label="test")
        axes.axhline(100 * rates["base"], color="0.4", linestyle=":", label="base agent")
        axes.set(title=game, xlabel="Training matches", ylim=(-4, 104))
    panels[0].set_ylabel(f"Wins in the last {WINDOW} (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)


def _by_agent(results: Results, game: str) -> dict[str, list[Match]]:
    return {"base": _of(game, results.base), "meta": _of(game, chain(*results.tests))}


def _of(game: str, matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.context.game == game]


def _rate(matches: Sequence[Match]) -> float:
    return sum(match.won for match in matches) / len(matches)
