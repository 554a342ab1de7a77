"""Runs a tournament in the terminal, with its progress and its tables."""

import contextlib
import functools
import json
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import rich.table

from client.agents.loading import load_agent
from fowlplay.cli import terminal
from lab.cluster import connected
from lab.compare import formats, intervals
from lab.compare.bouts import Bout, BoutResult, Entrant
from lab.compare.chart import draw_chart
from lab.compare.dispatcher import Dispatcher
from lab.compare.results import CHART, RESULTS, ResultStore, folder_for
from lab.compare.standings import Table
from learner.store.experience import Experience
from world.errors import InputError
from world.files import replace_file
from world.plain import printable


def run_tournament(
    plan: formats.Plan,
    agents: Sequence[str],
    rivals: Sequence[str],
    as_bracket: bool,
    out: Path | None,
    as_json: bool,
    cores: int | None = None,
    cores_each: int | None = None,
    address: str | None = None,
) -> None:
    entrants = _entrants(agents, rivals)
    if plan.record:
        if address or not agents:
            raise InputError("--record records an --agent on this machine: not a rival, nor on a --cluster")
        plan.record.mkdir(parents=True, exist_ok=True)
    with connected(address) as cluster:
        dispatcher = Dispatcher(cores, cluster)
        plan = replace(plan, cores_each=dispatcher.cores_each(list(plan.bouts(entrants)), cores_each))
        fingerprints = (bout.fingerprint for bout in plan.bouts(entrants))
        folder = out or folder_for(fingerprints, Experience().folder / "tournaments")
        play = functools.partial(_play, dispatcher, ResultStore(folder))
        terminal.note(f"Each bout has {plan.cores_each} core{'s' * (plan.cores_each > 1)}")
        tables = (
            formats.bracket(plan, entrants, play) if as_bracket else [formats.league(plan, entrants, play)]
        )
    if not any(played.game_seconds for row in tables[0].rows for played in row.rounds):
        raise InputError("no entrant joined the arena")
    results = tables[0].as_json() | {"folder": str(folder), "cores_each": plan.cores_each}
    results |= {"leader": tables[-1].ranking[0].name, "winner": intervals.winner_of(tables[-1].differences)}
    if as_bracket:
        results["stages"] = {table.title: table.as_json() for table in tables[1:]}
    replace_file(folder / CHART, draw_chart(tables[0]))
    replace_file(folder / RESULTS, json.dumps(results).encode())
    if not as_json:
        for table in tables:
            _show(table)
    lines = [*intervals.verdict(tables[-1].differences), f"The chart and the results are in {folder}"]
    terminal.show(results, "\n".join(lines), as_json)


def _play(dispatcher: Dispatcher, store: ResultStore, bouts: Sequence[Bout]) -> list[BoutResult]:
    results: dict[str, BoutResult] = {}
    seconds: dict[str, float] = {}

    def advance(bout: Bout, played_for: float) -> None:
        seconds[bout.fingerprint] = played_for
        done = f"{len(results)} of {len(bouts)} bouts"
        bar.update(task, completed=sum(list(seconds.values())), description=done)

    def announce(bout: Bout, played: BoutResult, remark: str = "") -> None:
        results[bout.fingerprint] = played
        advance(bout, 60 * bout.minutes)
        if played.troubles:
            remark += f"; {'; '.join(played.troubles)}; its output is in {store.log_of(bout)}"
        bar.console.print(f"{bout.entrant.name}, seed {bout.seed}: {sum(played.scores):,}{remark}")

    with terminal.progress_bar() as bar:
        task = bar.add_task("", total=sum(60 * bout.minutes for bout in bouts))
        for bout in bouts:
            if kept := store.load(bout):
                announce(bout, kept, " (kept)")
        new = [bout for bout in bouts if bout.fingerprint not in results]
        with contextlib.closing(dispatcher.play_all(new, store.log_of, advance)) as endings:
            for bout, played in endings:
                store.save(bout, played)
                announce(bout, played)
    return [results[bout.fingerprint] for bout in bouts]


def _entrants(agents: Sequence[str], rivals: Sequence[str]) -> list[Entrant]:
    entrants = [Entrant(agent) for agent in agents]
    for rival in rivals:
        name, _, command = (part.strip() for part in rival.partition("="))
        if not (name and command):
            raise InputError(f"a rival is given as NAME=COMMAND, not as {rival!r}")
        entrants.append(Entrant(name, command))
    if not entrants:
        raise InputError("a tournament needs an --agent or a --rival")
    [(name, count)] = Counter(entrant.name for entrant in entrants).most_common(1)
    if count > 1:
        raise InputError(f"two entrants are named {name!r}")
    with contextlib.redirect_stdout(sys.stderr):
        for agent in agents:
            load_agent(agent, cores=0)  # a misspelt name must not wait for the rivals' rounds
    return entrants


def _show(table: Table) -> None:
    by_level = rich.table.Table("Level", title=table.title)
    for entrant in table.ranking:
        by_level.add_column(entrant.name, justify="right", overflow="fold")
    scores = zip(*(row.scores for row in table.rows), strict=True)
    for levels in table.levels:
        for level in levels:
            by_level.add_row(printable(level.name), *(f"{score:,}" for score in next(scores)))
        by_level.add_section()
    names = rich.table.Column("Entrant", overflow="fold")
    counts = rich.table.Column("Shots", min_width=len("fallback)"))
    totals = rich.table.Table(
        names, "Total", "95% interval", "Plain won", "Deceptive won", counts, "Restarts"
    )
    for row in table.rows:
        ends = table.interval(row)
        interval = "{:,} to {:,}".format(*ends) if ends else ""
        cleared = ("{} of {}".format(*table.cleared(row, deceptive)) for deceptive in (False, True))
        shots = f"{row.shots} ({row.fallback_shots} fallback)" if row.fallback_shots else str(row.shots)
        totals.add_row(row.entrant.name, f"{row.total:,}", interval, *cleared, shots, str(row.restarts))
    terminal.show_tables(by_level, totals)
    for row in table.rows:
        for trouble in row.troubles:
            print(f"{row.entrant.name}, {trouble}")
