"""A client, agents and a practice server for the Angry Birds AI Competition.

The names below are imported when first used, so that the command line starts quickly.
"""

import importlib.util
from typing import TYPE_CHECKING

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
        globals().update({it: getattr(public, it) for it in public.__all__})  # so as to be asked only once
        return getattr(public, name)
