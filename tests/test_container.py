import re
import shlex
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from typer.main import get_group

from client.round.round import _FAREWELL
from fowlplay import cli

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_pins_satisfy_the_project():
    lines = [line for line in read("requirements.lock").splitlines() if not line.startswith("#")]
    pins = dict(line.split("==") for line in lines)
    for wanted in map(Requirement, tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]):
        version = pins.get(canonicalize_name(wanted.name))
        assert version, f"{wanted} is not pinned; the command at the top of requirements.lock renews it"
        assert version in wanted.specifier
    assert "://" not in read("requirements.lock")


def test_the_image_is_given_every_package():
    packages = tomllib.loads(read("pyproject.toml"))["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert set(packages) <= set(re.findall(r"^!(.*)", read(".dockerignore"), re.MULTILINE))


def test_compose_gives_valid_commands_and_publishes_only_the_page_on_loopback():
    services = yaml.safe_load(read("compose.yaml"))["services"]
    for service in ("arena", "agent", "watch"):
        name, *words = shlex.split(services[service]["command"])
        assert get_group(cli.app).commands[name].make_context(name, words).params["host"] != "127.0.0.1"
    assert [port for it in services.values() for port in it.get("ports", ())] == ["127.0.0.1:8004:8004"]


def test_a_container_is_given_the_time_to_have_a_win_recorded():
    agent = yaml.safe_load(read("compose.yaml"))["services"]["agent"]
    assert int(agent["stop_grace_period"].removesuffix("s")) > _FAREWELL
    assert int(re.search(r"docker run .*--stop-timeout (\d+)", read("docs/scaling.md"))[1]) > _FAREWELL


def test_python_3_14_is_allowed_and_aiomqtt_3_is_not():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    assert "3.14.0" in SpecifierSet(project["requires-python"])
    [aiomqtt] = (it for it in map(Requirement, project["dependencies"]) if it.name == "aiomqtt")
    assert not any(aiomqtt.specifier.contains(it, prereleases=True) for it in ("3.0.0a1", "3.0.0"))
