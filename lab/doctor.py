"""Checks that this machine is fit for a round. It opens no connection."""

import importlib
import os
import platform
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import psutil

_LEAST_CORES = 2
_THINKING = 0.2
_LEAST_GIGABYTES = 1.0
_SLOWEST_SHOT_MS = 1000
_FEWEST_ROLLOUTS = 25


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def examine(agent: str, record: Path | None, record_megabytes: float) -> Iterator[Finding]:
    """Our own packages are imported by the checks, so that a broken install is a finding too."""
    checks: dict[str, Callable[[], tuple[bool, str]]] = {
        "install": _install,
        "cores": _cores,
        "memory": _memory,
        "data folder": _data_folder,
        "stored data": _stored_data,
        "weights": _weights,
        "constants": _constants,
    }
    if record:
        checks["recording"] = lambda: _room_in(record, record_megabytes / 1000)
    checks |= {"agent": lambda: _agent(agent), "physics": _physics}
    for name, check in checks.items():
        try:
            yield Finding(name, *check())
        except Exception as error:
            yield Finding(name, False, str(error) or repr(error))


def _install() -> tuple[bool, str]:
    for module in ("client.round.play", "client.agents.loading", "world.engines.box2d3"):
        importlib.import_module(module)

    return True, f"fowlplay {metadata.version('fowlplay')} on Python {platform.python_version()}"


def _cores() -> tuple[bool, str]:
    from client.workers import usable_cores

    cores, busy = usable_cores(), psutil.cpu_percent(interval=0.3)
    return cores >= _LEAST_CORES, f"{cores}, {busy:.0f}% busy; {_LEAST_CORES} are wanted"


def _memory() -> tuple[bool, str]:
    free = psutil.virtual_memory().available / 1e9
    return free >= _LEAST_GIGABYTES, f"{free:.1f} GB free; {_LEAST_GIGABYTES:g} is wanted"


def _data_folder() -> tuple[bool, str]:
    from world.files import DATA_VARIABLE, data_folder

    folder = data_folder().absolute()
    if folder.exists():
        return folder.is_dir(), str(folder) if folder.is_dir() else f"{folder} is not a folder"
    if os.environ.get(DATA_VARIABLE):
        return False, f"{folder} does not exist; correct {DATA_VARIABLE}, or create the folder"
    return True, f"{folder} does not exist yet, so nothing that you trained is in use"


def _weights() -> tuple[bool, str]:
    from learner.ber.weights import SHIPPED, load_weights
    from learner.store.experience import Experience

    experience = Experience()
    is_trained = experience.weights_path.exists()
    held = load_weights(experience.weights_path if is_trained else SHIPPED).shots
    source = f"trained, from {experience.weights_path}" if is_trained else "shipped"
    return True, f"{source}: {held:,} shots, and {experience.ensemble().shots - held:,} more from play"


def _constants() -> tuple[bool, str]:
    from learner.store.experience import Experience
    from world.tuning import differing_constants, shipped_physics

    experience = Experience()
    if not experience.physics_path.exists():
        return True, "shipped physics"
    count = differing_constants(experience.physics(), shipped_physics())
    return (
        True,
        f"trained physics, from {experience.physics_path}: {count} constants differ from the shipped ones",
    )


def _stored_data() -> tuple[bool, str]:
    from client.round.journal import check_journals
    from learner.store.experience import Experience

    experience = Experience()
    experience.ensemble()
    experience.physics()
    check_journals(experience.folder)
    return _room_in(experience.folder, _LEAST_GIGABYTES / 10)


def _room_in(folder: Path, gigabytes: float) -> tuple[bool, str]:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    tempfile.TemporaryFile(dir=existing).close()
    free = shutil.disk_usage(existing).free / 1e9
    return free >= gigabytes, f"{folder} can be written, with {free:.1f} GB free; {gigabytes:g} is wanted"


def _agent(name: str) -> tuple[bool, str]:
    from arena.art import draw_play
    from arena.level_files import load_levels
    from client.agent import THINKING_SECONDS, Turn, decide
    from client.agents.loading import load_agent
    from vision.sight import see

    agent, looks, thoughts = load_agent(name, thinking=_THINKING), [], []
    for level in load_levels()[:3]:
        picture, start = draw_play(level.scene, 0), time.monotonic()
        scene, seen = see(picture).scene, time.monotonic()
        if scene is None or len(scene.pigs) != len(level.scene.pigs):
            return False, f"vision misreads the level {level.name}"
        decide(agent, Turn(scene, seen + THINKING_SECONDS))
        looks.append(1000 * (seen - start))
        thoughts.append(1000 * (time.monotonic() - seen))
    look, thought = statistics.median(looks), max(thoughts)
    is_quick = look < _SLOWEST_SHOT_MS and thought < 1000 * THINKING_SECONDS
    return is_quick, f"vision takes {look:.0f} ms a picture, and {name} up to {thought:.0f} ms a shot"


def _physics() -> tuple[bool, str]:
    from arena.level_files import load_levels
    from planner.aim.plain import plain_shot
    from world.forecast import WorldModel
    from world.layout import Layout

    scene, model, rollouts = load_levels()[-1].scene, WorldModel(), 16
    start = time.perf_counter()
    model.forecast(Layout(scene), scene.birds[0], plain_shot(scene), rollouts)
    rate = rollouts / (time.perf_counter() - start)
    return rate >= _FEWEST_ROLLOUTS, f"{rate:.0f} rollouts a second; {_FEWEST_ROLLOUTS} are wanted"
