"""What a moving camera costs, and how soon each fault rings: python -m benchmarks.camera"""

import argparse
import asyncio
import csv
import itertools
import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from arena.faults import Fault, TimedFault
from arena.level_files import load_levels
from arena.rounds import levels_for_round
from arena.server import ADMISSION
from arena.window import DISPLACED
from client import events
from client.agents.naive import NaiveAgent
from lab.practice.qualify import qualify
from lab.workers import Mapper
from vision.pictures import load_picture
from vision.sling import pivot_of, rough_scale
from vision.view import view_of

FAULT_MINUTES, FAULT_SECONDS = 5, 180


@dataclass
class Tally:
    """A listener of the client's events, and of the arena's notes."""

    shots: list = field(default_factory=list)
    """The second of each, and whether a pig was in view."""
    alarms: list = field(default_factory=list)
    displaced: int = 0
    """The arena tells of the first five."""
    shows_pigs: bool = False
    openings: list = field(default_factory=list)
    """The second of each attempt's first picture, its level, and the pigs in view."""
    loaded: int | None = None

    def __call__(self, seconds, event):
        seconds += ADMISSION  # faults go by the server's clock, which starts before the client's
        match event:
            case events.Loaded(level):
                self.loaded = level
            case events.Saw(_, sight):
                pigs = len(sight.scene.pigs) if sight.scene else 0
                self.openings += [(seconds, self.loaded, pigs)] if self.loaded else []
                self.shows_pigs, self.loaded = pigs > 0, None
            case events.Shot():
                self.shots.append((seconds, self.shows_pigs))
            case events.Failed(is_alarm=True):
                self.alarms.append(seconds)

    def note(self, note):
        self.displaced += note.text == DISPLACED


def one_round(job):
    levels, minutes, seed, options = job
    tally = Tally()
    with threadpool_limits(1):
        asyncio.run(
            qualify(NaiveAgent(seed), levels, minutes, seed, listeners=[tally], on_note=tally.note, **options)
        )
    return tally


def compare_cameras(mapper, levels, seeds):
    shots = {}
    for name, is_still in (("still", True), ("moving", False)):
        tallies = list(mapper(one_round, [(levels, 30, seed, {"still_camera": is_still}) for seed in seeds]))
        shots[name] = [len(it.shots) for it in tallies]
        displaced, alarms = sum(it.displaced for it in tallies), sum(len(it.alarms) for it in tallies)
        print(f"{name} camera: {shots[name]} shots, {displaced} from a displaced sling, {alarms} alarms")
    print(f"moving against still: {sum(shots['moving']) / sum(shots['still']):.1%}")


def time_alarms(mapper, levels, seeds):
    """Each seed's fault begins at another moment of play, and is mended three minutes later."""
    for fault in Fault:
        faults = [
            TimedFault(fault, start, start + FAULT_SECONDS) for start in (7 * seed % 60 for seed in seeds)
        ]
        jobs = [
            (levels, FAULT_MINUTES, seed, {"faults": [it]}) for seed, it in zip(seeds, faults, strict=True)
        ]
        rows = []
        for seed, (_, start, end), tally in zip(seeds, faults, mapper(one_round, jobs), strict=True):
            during = [is_aimed for at, is_aimed in tally.shots if start <= at < end]
            after = [round(at - end) for at, is_aimed in tally.shots if at >= end and is_aimed]
            alarm = round(tally.alarms[0] - start) if tally.alarms else None
            pigs = [len(it.scene.pigs) for it in levels_for_round(levels, seed)]
            hidden = [
                round(at - start)
                for at, level, seen in tally.openings
                if at > start and seen < pigs[level - 1]
            ]
            rows.append(
                (
                    alarm,
                    min(hidden, default=None),
                    during.count(True),
                    during.count(False),
                    min(after, default=None),
                )
            )
        names = (
            "seconds to the alarm",
            "to an opening that hides a pig",
            "aimed shots",
            "blind shots",
            "seconds from the mending to a shot",
        )
        print(
            f"{fault}:",
            "; ".join(f"{name} {list(it)}" for name, it in zip(names, zip(*rows, strict=True), strict=True)),
        )


@cache
def sling_in(path):
    return view_of(load_picture(path)).sling


def measure_recordings(folder):
    for film in (folder / "in-flight", *sorted((folder / "films").iterdir())):
        columns = [sling.x for frame in sorted(film.iterdir()) if (sling := sling_in(frame))]
        print(f"{film.name}: the sling's column goes {[column for column, _ in itertools.groupby(columns)]}")
    pairs = [
        (before, after)
        for name in ("levels", "other-levels")
        for before, after in itertools.pairwise(sorted((folder / name).iterdir()))
        if before.stem.split("-")[0] == after.stem.split("-")[0]
    ]
    with (folder / "shots.csv").open(encoding="utf-8") as table:
        shots = [row for row in csv.DictReader(table) if row["page"] == "playing"]
    recorded = [(folder / row["before"], folder / row["after"]) for row in shots]
    for name, pictures in (("lossless pairs", pairs), ("shots.csv", recorded)):
        shifts = [sling_in(after).x - sling_in(before).x for before, after in pictures]
        elsewhere = [it for it in shifts if abs(it) > 1]
        print(f"{name}: of {len(shifts)} shots, the camera rests elsewhere by {elsewhere} px")
    presses = Counter()
    for row in shots:
        sling = sling_in(folder / row["before"])
        if int(row["points"] or 0):
            presses[
                round(math.dist(pivot_of(sling), (int(row["x"]), int(row["y"]))) / rough_scale(sling), 1)
            ] += 1
    print(f"presses that earned points, by metres from the pivot: {dict(sorted(presses.items()))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", default="competition")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--only", choices=("camera", "faults"))
    parser.add_argument("--cores", type=int)
    parser.add_argument(
        "--recordings", type=Path, help="Measure the real game's camera in this folder instead."
    )
    options = parser.parse_args()
    if options.recordings:
        measure_recordings(options.recordings)
        return
    levels = load_levels(options.levels)
    with Mapper(options.cores) as mapper:
        for name, part in (("camera", compare_cameras), ("faults", time_alarms)):
            if options.only in (None, name):
                part(mapper, levels, range(1, options.seeds + 1))


if __name__ == "__main__":
    main()
