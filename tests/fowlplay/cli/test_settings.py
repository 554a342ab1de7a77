import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.main import get_group

from fowlplay import cli
from fowlplay.cli.settings import Settings
from world.errors import InputError


@pytest.fixture
def options(monkeypatch, tmp_path):
    """What a command would be given, with that file and those variables."""
    monkeypatch.chdir(tmp_path)
    program = get_group(cli.app)
    Settings(program)

    def options(line, toml=None, **variables):
        command, words = program, line.split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        if toml is not None:
            Path("team.toml").write_bytes(toml.encode() if isinstance(toml, str) else toml)
            words += ["--settings", "team.toml"]
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"FOWLPLAY_{name}", value)
            return command.make_context("fowlplay", words).params

    return options


def test_an_option_beats_a_variable_which_beats_the_file(options):
    both = "team = 1\n[play]\nteam = 2"
    assert options("play", "team = 1")["team"] == 1
    assert options("play", both)["team"] == 2
    assert options("play", both, TEAM="3")["team"] == 3
    assert options("play", both, TEAM="3", PLAY_TEAM="4")["team"] == 4
    assert options("play --team 5", both, TEAM="wrong")["team"] == 5
    assert options("play", SETTINGS="team.toml", TEAM="")["team"] == 2


def test_flags_lists_paths_and_nested_commands(options):
    toml = "json = true\nrecord_mb = 9\nrecord = '~/r'\n[tournament]\nagent = ['a', 'b']\nrival = 'c=d e'"
    play, tournament = options("play", toml), options("tournament", toml, JSON="0")
    assert (play["as_json"], play["record_mb"], Path(play["record"])) == (True, 9, Path.home() / "r")
    assert [list(tournament[name]) for name in ("agents", "rivals")] == [["a", "b"], ["c=d e"]]
    assert not tournament["as_json"]
    assert list(options("tournament", RIVAL='["a=b c", "d=e"]')["rivals"]) == ["a=b c", "d=e"]
    for table in ("levels.generate", "levels-generate"):
        assert Path(options("levels generate", f"[{table}]\nout = 'new'")["out"]) == Path("new")


def test_what_is_meant_for_play_reaches_no_listener_and_no_tournament(options):
    toml, variables = "host = '192.0.2.1'\nport = 9\nagent = 'naive'", {"HOST": "192.0.2.2", "PORT": "8"}
    assert options("play", toml)["host"] == "192.0.2.1"
    assert options("qualify", toml)["agent"] == "naive"
    assert not options("tournament", toml)["agents"]
    for listener in ("serve", "watch --mqtt mqtt://127.0.0.1"):
        assert options(listener, toml, **variables) == options(listener)
    assert options("serve", "[serve]\nhost = '192.0.2.1'")["host"] == "192.0.2.1"


def test_a_file_that_merely_lies_in_the_folder_is_not_read(options):
    Path("fowlplay.toml").write_text("agent = 'planted.py:Agent'")
    assert "planted" not in options("play")["agent"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_as_windows_saves_it(options, encoding):
    given = options("play", "[Play]\r\nTeam = '7'\r\nrecord = 'C:\\Zoë'".encode(encoding))
    assert (given["team"], str(given["record"])) == (7, "C:\\Zoë")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("teem = 'secret'", "teem: no such setting; did you mean team"),
        ("[play]\nminutes = 1", "play.minutes: no such setting"),
        ("out = 'secret'", "out: means something else to each command"),
        ("mqtt-password = 'secret'", "in the environment only"),
        ("port = 'secret'", "port: a wrong value; --port takes int from 1 to 65535"),
        ("port = true", "port: a wrong value"),
        ("host = ['secret']", "host: a wrong value"),
        ("json = 'secret'", "true or false"),
        ("aim = 'secret'", "official"),
        ("record-mb = 3\nrecord_mb = 4", "set twice"),
        ('record = "C:\\temp"', "single quotes"),
        ("\nhost = secret", "line 2"),
        ("# é".encode("cp1252"), "UTF-8"),
        ("team = 7".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_names_the_file_and_the_key_but_not_the_value(options, toml, cause):
    with pytest.raises(InputError, match=f"^team.toml: .*{cause}") as error:
        options("play", toml)
    assert "secret" not in str(error.value)


def test_a_wrong_variable_is_refused_and_an_unknown_one_is_named(options, capsys):
    with pytest.raises(InputError, match=r"^FOWLPLAY_TEAM: a wrong value"):
        options("play", TEAM="-1", MQTT_PASSWORD="secret", THINKING="1", AGNET="secret")
    [line] = capsys.readouterr().err.splitlines()
    assert line == "fowlplay: FOWLPLAY_AGNET is ignored: no such setting; did you mean FOWLPLAY_AGENT?"


def test_a_value_that_the_command_refuses_is_traced_to_its_setting(monkeypatch):
    monkeypatch.setenv("FOWLPLAY_AGENT", "mqtt://me:secret@x")
    monkeypatch.setattr(sys, "argv", ["fowlplay", "qualify"])
    with pytest.raises(SystemExit, match=r"\(set by FOWLPLAY_AGENT\)$") as stop:
        cli.main()
    assert "secret" not in str(stop.value)


def test_help_shows_no_setting(options, capsys):
    with pytest.raises(typer.Exit):
        options("play --help", "host = 'secret'", AGENT="secret")
    shown = capsys.readouterr().out
    assert "--settings" in shown
    assert "secret" not in shown


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-c", "from fowlplay.cli import main; main()", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "fowlplay.cli.settings" in imported
    assert not any(name in imported for name in ("numpy", "pydantic", "asyncio"))
