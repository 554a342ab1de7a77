"""Plays a bout of a fowlplay agent, in a process of its own, so that its crash is only its own."""

import asyncio
import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from client import events
from client.agents.loading import load_agent
from lab.qualifying import qualify
from lab.tournament.bouts import Bout, Played


def play_agent(bout: Bout, log: Path, on_progress: Callable[[float], None]) -> Played:
    spawning = multiprocessing.get_context("spawn")
    receiver, sender = spawning.Pipe(duplex=False)
    process = spawning.Process(target=_play, args=(bout, log, sender.send))
    process.start()
    sender.close()
    played: Played = Played(
        entrant=bout.entrant.name, scores=(0,) * len(bout.levels), shots=0, game_seconds=0
    )
    try:
        while receiver.poll(bout.patience):
            message: tuple[Played, bool] = receiver.recv()
            played, is_final = message
            if is_final:
                return played
            on_progress(played.game_seconds)
        trouble = f"hung after {played.game_seconds:.0f} s"
    except EOFError:
        process.join()
        trouble = f"crashed after {played.game_seconds:.0f} s, with exit status {process.exitcode}"
    finally:
        process.kill()
        process.join()
        receiver.close()
    return played.model_copy(update={"trouble": trouble})


def _play(bout: Bout, log: Path, send: Callable[[tuple[Played, bool]], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    with log.open("wb") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    scores, shots = (0,) * len(bout.levels), 0
    mistakes: Counter[str] = Counter()

    def tell(seconds: float, is_final: bool = False) -> None:
        name, seconds = bout.entrant.name, round(seconds, 1)
        send(
            (
                Played(entrant=name, scores=scores, shots=shots, game_seconds=seconds, mistakes=mistakes),
                is_final,
            )
        )

    def listen(seconds: float, event: events.Event) -> None:
        nonlocal scores, shots
        shots += isinstance(event, events.Shot)
        if isinstance(event, events.Loaded):
            scores = event.scores
        if isinstance(event, events.Failed):
            mistakes[event.reason] += 1
        tell(seconds)

    agent = load_agent(bout.entrant.name, bout.seed)
    listeners = [listen, events.log_event]
    result = asyncio.run(
        qualify(agent, bout.levels, bout.minutes, bout.seed, variation=bout.variation, listeners=listeners)
    )
    scores = tuple(level.best for level in result.levels)
    tell(result.game_seconds, is_final=True)
