"""Plays a bout of a fowlplay agent."""

import asyncio
from collections import Counter
from collections.abc import Callable

from arena.notes import Note
from client import events
from client.agents.loading import load_agent
from lab.qualifying import qualify
from lab.tournament.bouts import Bout, Played


def play_agent(bout: Bout, tell: Callable[[Played], None]) -> Played:
    scores, shots = bout.unplayed().scores, 0
    mistakes: Counter[str] = Counter()

    def played_after(seconds: float) -> Played:
        name, seconds = bout.entrant.name, round(seconds, 1)
        return Played(entrant=name, scores=scores, shots=shots, game_seconds=seconds, mistakes=mistakes)

    def listen(seconds: float, event: events.Event) -> None:
        nonlocal scores, shots
        shots += isinstance(event, events.Shot)
        if isinstance(event, events.Loaded):
            scores = event.scores
        if isinstance(event, events.Failed):
            mistakes[event.reason] += 1
        tell(played_after(seconds))

    def keep(note: Note) -> None:
        mistakes.update([note.text] * note.is_mistake)

    agent = load_agent(bout.entrant.name, bout.seed, thinking=bout.thinking, cores=bout.cores)
    listeners = [listen, events.log_event]
    result = asyncio.run(
        qualify(
            agent,
            bout.levels,
            bout.minutes,
            bout.seed,
            variation=bout.variation,
            listeners=listeners,
            on_note=keep,
        )
    )
    scores = tuple(level.best for level in result.levels)
    return played_after(result.game_seconds)
