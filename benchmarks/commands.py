"""Every command on a small and a large input, made anew from a seed.

python -m benchmarks.commands [--seed N] [--only COMMAND]...
"""

import contextlib
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from itertools import islice
from pathlib import Path
from random import Random
from typing import Annotated

import psutil
import typer

from arena.art import draw_play
from client.round.drag import drag_for
from lab.levels.generating import practice_level
from planner.shots.sampling import ShotSampler
from vision.pictures import save_picture
from world.tuning import shipped_physics

PROGRAM = shutil.which("fowlplay", path=Path(sys.executable).parent)
PICTURES, ROWS = 40, 200
CASES = {
    "--help": ["--help"],
    "doctor": ["doctor"],
    "see": ["see pictures/0.png", "see pictures --out seen"],
    "replay": ["replay pictures/0.png", "replay pictures --out drawn"],
    "predict": ["predict small.csv", "predict large.csv"],
    "levels generate": [
        "levels generate --difficulty easy --count 1 --seed {seed} --out easy",
        "levels generate --count 8 --seed {seed} --out hard",
    ],
    "levels import": [
        "levels import pictures/0.png --out one --no-search",
        "levels import pictures --out many --no-search",
    ],
    "levels show": ["levels show one --out one.png", "levels show many --out many.png"],
    "qualify": [
        "qualify --levels one --minutes 1 --seed {seed} --record short",
        "qualify --levels many --seed {seed} --record long",
    ],
    "report": ["report short", "report long"],
    "train": ["train --local-shots 50 --out trained", "train --seed {seed} --out trained"],
    "tournament": [
        "tournament --levels one --minutes 1 --agent naive",
        "tournament --levels many --minutes 5 --rounds 2 --agent naive --agent ber",
    ],
}
NEEDS = {"levels show": ["levels import"], "qualify": ["levels import"], "tournament": ["levels import"]}
NEEDS["report"] = ["levels import", "qualify"]


def make_inputs(seed):
    Path("pictures").mkdir()
    chance, rows = Random(seed), ["before,x,y,dx,dy,tap_ms"]
    for number in range(PICTURES):
        scene = practice_level(seed * 1000 + number)
        save_picture(Path(f"pictures/{number}.png"), draw_play(scene, 0))
        for shot in islice(ShotSampler(scene, shipped_physics().flight).shots(chance), ROWS // PICTURES):
            drag = drag_for(shot, scene)
            rows.append(f"pictures/{number}.png,{drag.x},{drag.y},{drag.dx},{drag.dy},{drag.tap_ms}")
    for name, count in (("small.csv", 1), ("large.csv", ROWS)):
        Path(name).write_text("\n".join(rows[: 1 + count]), encoding="utf-8")


def megabytes(process):
    with contextlib.suppress(psutil.Error):
        return sum(it.memory_info().rss for it in (process, *process.children(recursive=True))) / 1e6
    return 0


def timed(arguments):
    """Seconds, and the most memory of all its processes together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([PROGRAM, *arguments.split()], stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            with contextlib.suppress(psutil.TimeoutExpired):
                status = process.wait(min(0.5, 0.01 + (time.perf_counter() - start) / 20))
                if status:
                    log.seek(0)
                    print(f"  status {status}: {log.read().decode().splitlines()[-1]}")
    return time.perf_counter() - start, peak


@contextlib.contextmanager
def listening(arguments):
    """Gives a server's port, and reports how long it took to announce that."""
    start = time.perf_counter()
    command = [PROGRAM, *arguments.split(), "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            port = next(
                found[1]
                for line in server.stdout
                if (found := re.search(r"(?:on |//)127.0.0.1:(\d+)[;/]", line))
            )
            show(f"{arguments}, until it listens", time.perf_counter() - start, megabytes(server))
            yield port
        finally:
            server.kill()


def show(what, seconds, peak):
    print(f"{seconds:7.2f} s {peak:5.0f} MB  {what}", flush=True)


def time_servers(names, seed):
    if {"serve", "play"} & names:
        for levels, minutes in (("easy", 1), ("competition", 10)):
            with listening(f"serve --skip-waits --levels {levels} --minutes {minutes} --seed {seed}") as port:
                # Only safe shots let `serve` skip the waits.
                play = "play --safe-shots --thinking 0.4"
                show(f"{play}, {minutes} minutes", *timed(f"{play} --port {port}"))
    if "watch" in names:
        with (
            socket.create_server(("127.0.0.1", 0)) as silent_broker,
            listening(f"watch --mqtt mqtt://127.0.0.1:{silent_broker.getsockname()[1]}") as port,
        ):
            urllib.request.urlopen(f"http://127.0.0.1:{port}/").close()


def main(seed: int = 77, only: Annotated[list[str] | None, typer.Option()] = None) -> None:
    names = set(only or (*CASES, "serve", "watch"))
    names |= {need for name in names for need in NEEDS.get(name, ())}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(FOWLPLAY_DATA=str(Path(folder, "data")), COLUMNS="500")
        make_inputs(seed)
        for name in filter(names.__contains__, CASES):
            for arguments in CASES[name]:
                runs = [timed(arguments.format(seed=seed)) for _ in range(11 if name == "--help" else 1)]
                show(arguments.format(seed=seed), *map(statistics.median, zip(*runs, strict=True)))
        time_servers(names, seed)


if __name__ == "__main__":
    typer.run(main)
