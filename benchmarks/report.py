"""The report of a 30-minute round, on the arena and with real screenshots: python -m benchmarks.report"""

import argparse
import asyncio
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.browser import find_browser, open_tab
from client import events
from client.agent import Attempt, Outcome
from client.events.encoding import record_of
from client.events.recorder import Recorder
from fowlplay import BerAgent, qualify
from lab.report.page import report_page
from lab.report.recorded import RecordedRound
from lab.shots.replay import replay_picture
from vision.pictures import find_pictures

SHOTS, ATTEMPTS, LEVELS, OPENINGS = 250, 100, 8, 5
FIRST_PICTURE_SHOWN = """createImageBitmap(document.querySelector("#stage image"))
    .then(() => new Promise(requestAnimationFrame)).then(() => performance.now())"""


def round_of_real_pictures(real_game):
    """The lossless screenshots in turn, with what vision and ber make of each. Repeats count in full."""
    agent, paths = BerAgent(), find_pictures([real_game / "levels", real_game / "other-levels"])
    looks = itertools.cycle([it for path in paths if (it := replay_picture(path, agent)).decision])
    for attempt in range(ATTEMPTS):
        level, look = attempt % LEVELS + 1, next(looks)
        yield events.Loaded(level, (300 * attempt,) * LEVELS)
        yield events.Saw(look.picture, look.sight)
        for _ in range(attempt, SHOTS, ATTEMPTS):
            before, look = look, next(looks)
            yield events.Considered(before.decision)
            yield events.Shot(before.drag, False)
            yield events.Saw(look.picture, look.sight)
            yield events.Scored(
                Outcome(level, before.sight.scene, before.decision, 0, trail=look.sight.trail)
            )
        yield events.Ended(level, Attempt((), False, 0))


def record_real_pictures(real_game, folder):
    happenings, costs = list(round_of_real_pictures(real_game)), []
    with Recorder(folder) as recorder:
        for place, event in enumerate(happenings):
            start = time.thread_time()
            record_of(0, event)
            costs.append(1000 * (time.thread_time() - start))
            recorder(1800 * place / len(happenings), event)
    print(
        f"records, on the event loop: {sum(costs) / SHOTS:.1f} ms a shot, at most {max(costs):.1f} ms at once"
    )


def measure(name, recording, page, tab):
    start = time.process_time()
    round_ = RecordedRound(recording)
    page.write_text(report_page(round_), encoding="utf-8")
    making, openings = time.process_time() - start, []
    for _ in range(OPENINGS):
        tab.open("about:blank")
        tab.open(page.as_uri())
        openings.append(tab.value(FIRST_PICTURE_SHOWN) / 1000)
    shots = sum(len(attempt.steps) for attempt in round_.timeline.attempts)
    pictures = sum("picture" in part for part in round_.parts.values())
    print(
        f"{name}: {shots} shots, {pictures} pictures, {page.stat().st_size / 1e6:.1f} MB, "
        f"made in {making:.1f} s of CPU, opens in {statistics.median(openings):.2f} s "
        f"(at most {max(openings):.2f} s)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recording", type=Path, help="of the arena; without it, a round is played")
    parser.add_argument("--real-game", type=Path, default=Path("../shared/real-game"))
    options = parser.parse_args()
    program = find_browser() or parser.error("install Chrome, Chromium or Edge")
    with tempfile.TemporaryDirectory() as name, open_tab(program) as tab:
        folder = Path(name)
        if not options.recording:
            asyncio.run(qualify(BerAgent(), "competition", seed=3, record=folder / "arena"))
        measure("arena", options.recording or folder / "arena", folder / "arena.html", tab)
        record_real_pictures(options.real_game, folder / "real")
        measure("real screenshots", folder / "real", folder / "real.html", tab)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
