"""What a moving camera costs, and how soon each fault rings: python -m benchmarks.camera"""

import argparse
import asyncio
from dataclasses import dataclass, field

from threadpoolctl import threadpool_limits

from arena.faults import Fault, TimedFault
from arena.window import DISPLACED
from client import events
from client.agents.naive import NaiveAgent
from lab.qualifying import qualify
from lab.workers import Mapper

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

    def __call__(self, seconds, event):
        match event:
            case events.Saw(_, sight):
                self.shows_pigs = bool(sight.scene and sight.scene.pigs)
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
        for (_, start, end), tally in zip(faults, mapper(one_round, jobs), strict=True):
            during = [is_aimed for at, is_aimed in tally.shots if start <= at < end]
            after = [round(at - end) for at, is_aimed in tally.shots if at >= end and is_aimed]
            alarm = round(tally.alarms[0] - start) if tally.alarms else None
            rows.append((alarm, during.count(True), during.count(False), min(after, default=None)))
        names = ("seconds to the alarm", "aimed shots", "blind shots", "seconds from the mending to a shot")
        print(
            f"{fault}:",
            "; ".join(f"{name} {list(it)}" for name, it in zip(names, zip(*rows, strict=True), strict=True)),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", default="competition")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--only", choices=("camera", "faults"))
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    with Mapper(options.cores) as mapper:
        for name, part in (("camera", compare_cameras), ("faults", time_alarms)):
            if options.only in (None, name):
                part(mapper, options.levels, range(1, options.seeds + 1))


if __name__ == "__main__":
    main()
