"""A client, agents and a practice server for the Angry Birds AI Competition.

The names below are imported when first used, so that the command line starts quickly.
"""

import importlib.util
from typing import TYPE_CHECKING

from fowlplay.registration import register_environment

register_environment()

if TYPE_CHECKING:
    from fowlplay.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # `from fowlplay import cli` asks here first.
        if (name.startswith("__") and name != "__all__") or importlib.util.find_spec(f"fowlplay.{name}"):
            raise AttributeError(name)
        from client.agents.loading import our_packages

        with our_packages():
            from fowlplay import public
        names = {it: value for it, value in vars(public).items() if not it.startswith("_")}
        globals().update(names, __all__=list(names))  # so as to be asked only once
        return globals()[name] if name == "__all__" else getattr(public, name)
