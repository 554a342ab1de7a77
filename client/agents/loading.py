"""An agent from its name: built in, `FILE.py:Class` or `module:Class`."""

import contextlib
import functools
import importlib
import importlib.util
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from client.agent import Agent
from client.agents.ber import BerAgent
from client.agents.calibration import NewAim
from client.agents.naive import NaiveAgent
from client.agents.search.agent import SearchAgent
from learner.store.experience import Experience
from planner.aim.fitted import FittedAim
from planner.aim.official import Trajectories
from world.errors import InputError

_OUR_PACKAGES = ("arena", "client", "lab", "learner", "planner", "protocol", "vision", "world")


def load_agent(
    name: str,
    seed: int | None = None,
    experience: Experience | None = None,
    aim: str = "official",
    thinking: float = math.inf,
    cores: int | None = None,
) -> Agent:
    """A built-in agent that learns keeps its shots in `experience`, if that is given."""
    if name == "search":
        return SearchAgent(thinking, cores, seed, experience)
    new_aim: NewAim = Trajectories.of
    if aim == "fitted":
        new_aim = functools.partial(FittedAim, flight=(experience or Experience()).physics().flight)
    if name == "naive":
        return NaiveAgent(seed, new_aim)
    if name == "ber":
        return BerAgent(experience=experience, aim=new_aim)
    source, _, class_name = name.rpartition(":")
    if not source:
        raise InputError(f"unknown agent {name!r}: give search, ber, naive, FILE.py:Class or module:Class")
    importlib.import_module("fowlplay.public")  # while no module of the agent's can hide one of ours
    is_file = source.lower().endswith(".py")
    try:
        with _importing_from(Path(source).resolve().parent if is_file else Path.cwd()):
            module = _run_file(Path(source)) if is_file else importlib.import_module(source)
            agent = getattr(module, class_name)()
    except Exception as error:
        raise InputError(f"cannot load agent {name}: {type(error).__name__}: {error}") from error
    if not isinstance(agent, Agent):
        raise InputError(f"cannot load agent {name}: {class_name} must be a subclass of fowlplay.Agent")
    return agent


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_agent_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise ImportError("not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Lets an agent's own `client.py` or `vision.py` stand in for our package of that name."""
    ours = Path(__file__).resolve().parents[2]
    theirs = {name for name in _OUR_PACKAGES if (folder / f"{name}.py").exists() or (folder / name).is_dir()}

    def take_out_clashes() -> dict[str, ModuleType]:
        clashes = [name for name in sys.modules if name.partition(".")[0] in theirs and folder != ours]
        return {name: sys.modules.pop(name) for name in clashes}

    hidden = take_out_clashes()
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        # Last on the path, the folder still serves the agent's later imports but shadows nothing.
        sys.path.remove(str(folder))
        sys.path.append(str(folder))
        take_out_clashes()
        sys.modules.update(hidden)
