"""An agent from its name: built in, `FILE.py:Class` or `module:Class`."""

import contextlib
import importlib
import importlib.util
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

from client.agent import Agent
from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from client.agents.options import AgentOptions
from client.agents.search.agent import SearchAgent
from learner.store.experience import Experience
from world.errors import InputError

_BUILT_IN: dict[str, Callable[[], Agent]] = {"search": SearchAgent, "ber": BerAgent, "naive": NaiveAgent}
_OUR_PACKAGES = ("arena", "client", "lab", "learner", "planner", "protocol", "vision", "world")


def load_agent(
    name: str,
    seed: int | None = None,
    experience: Experience | None = None,
    aim: str = "official",
    thinking: float = math.inf,
    cores: int | None = None,
    rollouts: int | None = None,
) -> Agent:
    """An agent that learns as the built-in ones do keeps its shots in `experience`, if that is given."""
    with AgentOptions(thinking, cores, seed, aim, experience, rollouts).applied():
        return _BUILT_IN[name]() if name in _BUILT_IN else _users_agent(name)


def _users_agent(name: str) -> Agent:
    source, _, class_name = name.rpartition(":")
    if not source:
        raise InputError(f"unknown agent {name!r}: give search, ber, naive, FILE.py:Class or module:Class")
    is_file = source.lower().endswith(".py")
    try:
        with _importing_from(Path(source).resolve().parent if is_file else Path.cwd()):
            module = _run_file(Path(source)) if is_file else importlib.import_module(source)
            agent = getattr(module, class_name)()
    except (Exception, SystemExit) as error:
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


class _AgentFolder:
    """Its own `client.py` or `vision.py` may stand in for our package of that name."""

    def __init__(self, folder: Path) -> None:
        is_ours = folder == Path(__file__).resolve().parents[2]
        clashes = {it for it in _OUR_PACKAGES if (folder / f"{it}.py").exists() or (folder / it).is_dir()}
        self._path, self._clashes = str(folder), set() if is_ours else clashes
        self._hidden: dict[str, ModuleType] = {}
        self._is_first = False

    def swap(self) -> None:
        """Brings its modules into view in place of ours, or the other way round."""
        # This module stays in view, so that `our_packages` can be reached.
        names = [it for it in sys.modules if it.partition(".")[0] in self._clashes and it != __name__]
        shown, self._hidden = self._hidden, {name: sys.modules.pop(name) for name in names}
        sys.modules.update(shown)
        self._is_first = not self._is_first
        if self._is_first:
            sys.path.insert(0, self._path)
        else:  # last on the path, it still serves the agent's later imports but hides nothing
            sys.path.remove(self._path)
            sys.path += [self._path] * (self._path not in sys.path)


_loading: list[_AgentFolder] = []


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    _loading.append(_AgentFolder(folder))
    _loading[-1].swap()
    try:
        yield
    finally:
        _loading.pop().swap()


@contextlib.contextmanager
def our_packages() -> Iterator[None]:
    """For importing our own code while an agent is being loaded, whose modules may hide it."""
    for folder in reversed(_loading):
        folder.swap()
    try:
        yield
    finally:
        for folder in _loading:
            folder.swap()
