"""Options that are not on the command line are looked for in the environment, and then in a TOML file.

A setting's name is that of its option, alone (`team`) or after its command's (`play_team`). The file's
tables and the variables are both brought to such names.
"""

import functools
import os
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from world.errors import InputError
from world.files import read_limited

_PREFIX = "FOWLPLAY_"
_DATA = "FOWLPLAY_DATA"
_OTHER_VARIABLES = ("FOWLPLAY_MQTT_PASSWORD", "FOWLPLAY_SETTINGS")
_SHARED_ONLY_BY = {
    "host": {"play"},  # to the others it is where to listen, which must never be opened by the way
    "port": {"play"},
    "agent": {"play", "qualify", "replay", "doctor"},  # a tournament lists its entrants
    "record": {"play", "qualify", "doctor"},  # a comparison would fill the folder of a team's own rounds
    "rollouts": {"predict"},
    "attempt": {"report"},
    "out": set(),
}
"""These mean different things to different commands. The rest must be named with their command."""


class _Setting(NamedTuple):
    origin: str
    """The variable, or the file and the key."""
    value: object


class Settings:
    """Gives each command under `program` the option `--settings`, and the defaults that are set for it."""

    def __init__(self, program: TyperGroup) -> None:
        self._used: dict[str, _Setting] = {}
        self._names: dict[TyperOption, list[str]] = {}
        """The names by which each option can be set, the strongest first."""
        for path, command in _commands(program):
            for option in command.params:
                if isinstance(option, TyperOption):
                    name = _plain(_flag(option).lstrip("-"))
                    is_shared = path in _SHARED_ONLY_BY.get(name, {path})
                    self._names[option] = [f"{path}_{name}", *[name] * is_shared]
        self._known = {name for names in self._names.values() for name in names}
        file_option = self._file_option()
        for _, command in _commands(program):
            command.params.insert(0, file_option)  # first, so that it is read before any default is needed

    def blame(self, cause: str) -> str:
        """Adds where a value came from that the command itself has refused."""
        for flag, (origin, value) in self._used.items():
            words = [flag, *(it for it in _listed(value) if isinstance(it, str) and not it.isdigit())]
            if any(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", cause) for word in words if word):
                return f"{cause} (set by {origin})"
        return cause

    def _file_option(self) -> Any:
        def load(ctx: typer.Context, path: Path | None) -> None:
            layers = self._from_environment(), self._from_file(path) if path else {}
            ctx.default_map = {}
            for option in filter(self._names.__contains__, ctx.command.params):
                assert isinstance(option, TyperOption)
                found = (layer[name] for layer in layers for name in self._names[option] if name in layer)
                if setting := next(found, None):
                    ctx.default_map[option.name] = functools.partial(self._checked, ctx, option, setting)

        # No file is read unless it is named: one that merely lay in the folder could name code to run.
        option = typer.Option(
            envvar="FOWLPLAY_SETTINGS", callback=load, expose_value=False, help="A TOML file of options."
        )

        def holder(settings: Annotated[Path | None, option] = None) -> None: ...

        app = typer.Typer(add_completion=False)
        app.command()(holder)
        return typer.main.get_command(app).params[0]

    def _from_environment(self) -> dict[str, _Setting]:
        settings = {}
        for variable, value in os.environ.items():
            if not (variable.startswith(_PREFIX) and value.strip()) or variable == _DATA:
                continue
            name = _plain(variable.removeprefix(_PREFIX))
            if name in self._known:
                settings[name] = _Setting(variable, value.strip())
            elif variable not in _OTHER_VARIABLES:
                # Only a warning, since an agent or the system may have a use for it.
                print(f"fowlplay: {variable} is ignored: {self._advice(name, _as_variable)}", file=sys.stderr)
        return settings

    def _from_file(self, path: Path) -> dict[str, _Setting]:
        settings = {}
        for keys, value in _flattened(_read_toml(path)):
            name, origin = _plain("_".join(keys)), f"{path}: {'.'.join(keys)}"
            if name not in self._known:
                raise InputError(f"{origin}: {self._advice(name, self._as_key)}")
            if name in settings:
                raise InputError(f"{origin}: is set twice")
            if any(isinstance(it, str) and re.search(r"[\a\b\t\n\f\r]", it) for it in _listed(value)):
                raise InputError(f"{origin}: holds a control character; put a Windows path in single quotes")
            settings[name] = _Setting(origin, value)
        return settings

    def _advice(self, name: str, spelt: Callable[[str], str]) -> str:
        import difflib

        if name in _SHARED_ONLY_BY:
            example = spelt(min(it for it in self._known if it.endswith(f"_{name}")))
            return f"means something else to each command, so name one, as in {example}"
        if name.endswith("password") or name == "data":
            return f"no such setting; {_DATA} and {_OTHER_VARIABLES[0]} are set in the environment only"
        close = difflib.get_close_matches(name, self._known, n=1, cutoff=0.75)
        return "no such setting" + (f"; did you mean {spelt(close[0])}?" if close else "")

    def _as_key(self, name: str) -> str:
        option, names = next(it for it in self._names.items() if name in it[1])
        key = _flag(option).lstrip("-")
        return f"{name[: -len(key) - 1].replace('_', '-')}.{key}" if name == names[0] else key

    def _checked(self, ctx: typer.Context, option: TyperOption, setting: _Setting) -> object:
        """The value as it would be typed. A refusal does not repeat it, as it may hold a password."""
        value = setting.value
        try:
            if option.multiple and isinstance(value, str) and value.startswith("["):
                value = tomllib.loads(f"it = {value}")["it"]
            words = [_word(it, option) for it in (_listed(value) if option.multiple else [value])]
            typed = words if option.multiple else words[0]
            option.process_value(ctx, typed)
        except (typer.BadParameter, ValueError, RecursionError):
            kind = "true or false" if option.is_flag else option.display_type(ctx).strip("<>")
            ends = f" from {option.min} to {option.max}" if option.max else f" from {option.min} up"
            kind = kind.replace(" range", ends)
            raise InputError(f"{setting.origin}: a wrong value; {_flag(option)} takes {kind}") from None
        self._used[_flag(option)] = setting._replace(value=value)
        return typed


def _commands(group: TyperGroup, above: str = "") -> Iterator[tuple[str, TyperCommand]]:
    for name, command in group.commands.items():
        if isinstance(command, TyperGroup):
            yield from _commands(command, f"{above}{_plain(name)}_")
        elif isinstance(command, TyperCommand):
            yield above + _plain(name), command


def _flag(option: TyperOption) -> str:
    return max(option.opts, key=len)


def _plain(name: str) -> str:
    return re.sub(r"[- ]", "_", name.lower())


def _as_variable(name: str) -> str:
    return _PREFIX + name.upper()


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _word(value: object, option: TyperOption) -> str:
    if isinstance(value, list | dict) or (isinstance(value, bool) and not option.is_flag):
        raise ValueError
    word = str(value)
    # A shell would have done this for an option.
    return os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word  # noqa: PTH111


def _read_toml(path: Path) -> dict[str, object]:
    content = read_limited(path, 1, "a file of settings")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))  # Windows may write a byte order mark
    except UnicodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        advice = "put text in straight quotes, and a Windows path in single ones"
        raise InputError(f"{path}: not TOML: {error}; {advice}") from None


def _flattened(table: dict[str, object], *above: str) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in table.items():
        if isinstance(value, dict) and len(above) < 2:
            yield from _flattened(value, *above, key)
        else:
            yield (*above, key), value
