"""Registers the environment with Gymnasium, whichever of the two packages is imported first.

Importing Gymnasium here would double the command line's start, and load numpy before its threads are set.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_environment() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _ImportHook())


def _register(gymnasium: ModuleType) -> None:
    gymnasium.register("Fowlplay-v0", "lab.practice.environment:Environment")


class _ImportHook:
    def find_spec(self, name: str, *where: Any, **more: Any) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        specs = (it.find_spec(name, *where, **more) for it in sys.meta_path if it is not self)
        spec: Any = next(filter(None, specs), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run(module)
                if module.__name__ == name:  # a loader may serve many modules
                    _register(module)

            spec.loader.exec_module = run_and_register
        return spec  # type: ignore[no-any-return]
