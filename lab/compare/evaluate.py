"""Plays agents on the same levels with the same luck, with no pixels, socket or real time."""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from arena.level_files import Level, LevelSources, load_levels
from client.agent import THINKING_SECONDS, Agent
from lab.checks import checked_variation
from lab.compare.bouts import Entrant
from lab.compare.evaluation import Evaluation
from lab.compare.games import AgentSource, Conditions, Fixture, Game, Played, make_agent, play_game
from lab.compare.kept_games import Fingerprints, KeptGames
from lab.compare.remote import files_to_send
from lab.compare.results import recording_folder
from lab.defaults import ROLLOUTS_A_SHOT
from lab.practice.recording import record_attempts
from lab.workers import Mapper
from world.errors import InputError
from world.plain import plain, printable
from world.tuning import shipped_physics

MOST_GAMES = 1_000_000

_log = logging.getLogger("fowlplay")


def evaluate(
    agents: AgentSource | Sequence[AgentSource] | Mapping[str, AgentSource],
    levels: LevelSources = "competition",
    seeds: int = 1,
    attempts: int = 1,
    rollouts: int = ROLLOUTS_A_SHOT,
    *,
    seed: int = 1,
    variation: float = 1.0,
    world: str = "own",
    cores: int | None = None,
    out: str | Path | None = None,
    record: str | Path | None = None,
) -> Evaluation:
    """Each agent is a name, as `--agent` takes it, or a class or function that makes one."""
    counts = {
        "seeds": seeds,
        "attempts": attempts,
        "rollouts": rollouts,
        "cores": 1 if cores is None else cores,
    }
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {count!r}")
    if not isinstance(seed, Integral):
        raise InputError(f"the seed must be a whole number, not {seed!r}")
    conditions = Conditions(
        int(attempts), int(rollouts), checked_variation(variation), around=shipped_physics(world)
    )
    fixtures = fixtures_for(agents, named_levels(levels), range(seed, seed + seeds), conditions)
    with Mapper(plain(cores)) as mapper:
        return play_fixtures(fixtures, mapper, Path(out) if out else None, Path(record) if record else None)


def named_levels(source: LevelSources, only: Sequence[str] = ()) -> dict[str, Level]:
    levels = load_levels(source)
    named = dict(zip(_distinct(it.name for it in levels), levels, strict=True))
    if unknown := [name for name in only if name not in named]:
        raise InputError(f"no level is named {unknown[0]!r}; the first is named {next(iter(named))!r}")
    return {name: named[name] for name in only or named}


def fixtures_for(
    agents: AgentSource | Sequence[AgentSource] | Mapping[str, AgentSource],
    levels: Mapping[str, Level],
    seeds: range,
    conditions: Conditions,
) -> list[Fixture]:
    if not isinstance(agents, Mapping):
        listed = agents if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
        names = _distinct(it if isinstance(it, str) else getattr(it, "__name__", "agent") for it in listed)
        agents = dict(zip(names, listed, strict=True))
    if not 0 < len(agents) * len(levels) * len(seeds) <= MOST_GAMES:
        raise InputError(f"an evaluation needs an --agent and a level, and has at most {MOST_GAMES:,} games")
    for source in agents.values():
        if isinstance(source, Agent) or not (isinstance(source, str) or callable(source)):
            kind = type(source).__name__
            raise InputError(f"each game needs a new agent: give a class, a function or a name, not a {kind}")
        with contextlib.redirect_stdout(sys.stderr):
            make_agent(source, conditions, 0)  # a misspelt name must not wait for the others' games
    return [
        Fixture(str(agent), source, name, level.scene, seed, conditions)
        for name, level in levels.items()
        for seed in seeds
        for agent, source in agents.items()
    ]


def _distinct(names: Iterable[str]) -> list[str]:
    repeats: dict[str, int] = {}
    for name in names:
        unused = name
        while unused in repeats:
            repeats[name] += 1
            unused = f"{name} ({repeats[name]})"
        repeats[unused] = 1
    return list(repeats)


def play_fixtures(
    fixtures: Sequence[Fixture],
    mapper: Mapper,
    out: Path | None = None,
    record: Path | None = None,
    note: Callable[[str], None] = lambda text: None,
) -> Evaluation:
    """With `out`, it goes on from the games that are kept there, and leaves its tables there."""
    store = KeptGames(out) if out else None
    if record:
        record.mkdir(parents=True, exist_ok=True)
    prints = list(map(Fingerprints(), fixtures)) if store else []
    games = _kept_games(fixtures, prints, store, mapper, record) if store else {}
    if games:
        note(f"{len(games)} of {len(fixtures)} games are kept from an earlier run")
    places = [place for place in range(len(fixtures)) if place not in games]
    new = [replace(fixtures[place], is_recorded=bool(record)) for place in places]
    warned: set[tuple[str, str]] = set()
    for place, played in zip(places, _play(new, mapper, "games"), strict=True):
        _warn_once(played, warned)
        games[place] = _recorded(played, record) if record else played.game
        if store:
            store.add(prints[place], games[place])
    evaluation = Evaluation([games[place] for place in range(len(fixtures))])
    if store:
        store.finish(evaluation)
        # A user's agent may read files that we know nothing of, and that may change before the next run.
        store.forget(it for it, fixture in zip(prints, fixtures, strict=True) if _is_users(fixture))
    return evaluation


def _is_users(fixture: Fixture) -> bool:
    return isinstance(fixture.source, str) and ":" in fixture.source


def _kept_games(
    fixtures: Sequence[Fixture], prints: Sequence[str], store: KeptGames, mapper: Mapper, record: Path | None
) -> dict[int, Game]:
    """By their places. Those of a user's agent count only if it plays the last of them as it did."""
    kept = {place: store.games[it] for place, it in enumerate(prints) if it in store.games}
    lasts = list({it.agent: place for place, it in kept.items() if _is_users(fixtures[place])}.values())
    again = zip(lasts, _play([fixtures[it] for it in lasts], mapper), strict=True)
    changed = {played.game.agent for place, played in again if played.game.shots != kept[place].shots}
    store.forget(prints[place] for place, it in kept.items() if it.agent in changed)
    kept = {place: it for place, it in kept.items() if it.agent not in changed}
    if record:
        return {place: it for place, it in kept.items() if _is_recorded_in(it, record)}
    return {place: it.model_copy(update={"recording": ""}) for place, it in kept.items()}


def _is_recorded_in(game: Game, folder: Path) -> bool:
    return Path(game.recording).is_relative_to(folder) and Path(game.recording).is_file()


def _play(fixtures: Sequence[Fixture], mapper: Mapper, name: str = "") -> Iterator[Played]:
    if mapper.is_remote:
        sent = {it: files_to_send(Entrant(it)) for it in {str(it.source) for it in fixtures}}
        fixtures = [
            replace(it, source=sent[str(it.source)][0].name, files=sent[str(it.source)][1]) for it in fixtures
        ]
    try:
        yield from mapper(play_game, fixtures, name, are_long=True)
    except BrokenExecutor as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"a worker failed, as it does when an agent crashes: {cause}") from error


def _warn_once(played: Played, warned: set[tuple[str, str]]) -> None:
    game = played.game
    where = printable(f"{game.agent}, on {game.level} with seed {game.seed}")
    warnings = {}
    if played.first_traceback:
        warnings["error"] = f"{where}, failed. Play goes on. Its first traceback:\n{played.first_traceback}"
    if played.longest_thought > THINKING_SECONDS:
        seconds = f"{played.longest_thought:.0f} s for a shot, and a round allows {THINKING_SECONDS:.0f}"
        warnings["late"] = f"{where}, took {seconds}."
    for kind, text in warnings.items():
        if (game.agent, kind) not in warned:
            warned.add((game.agent, kind))
            _log.warning("%s", text.rstrip())


def _recorded(played: Played, record: Path) -> Game:
    game = played.game
    folder = recording_folder(record, game.agent, game.level, f"seed {game.seed}")
    path = record_attempts(played.attempts, folder)
    return game.model_copy(update={"recording": str(path or "")})
