import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Works in a copy of the release's files, so that no test can change them."""
    shutil.copytree(Path(__file__).with_name("release"), tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("FOWLPLAY_DATA", str(tmp_path / "no data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def old_data(release, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_DATA", str(release / "data"))
    return release / "data"


@pytest.fixture
def command(run_main, release, capsys):
    """Runs a command line that must succeed, and gives what it printed."""

    def command(line, *more):
        capsys.readouterr()
        status = run_main(*line.split(), *more)
        assert not status
        return capsys.readouterr()

    return command


@pytest.fixture
def json_of(command):
    return lambda *line: [json.loads(it) for it in command(*line, "--json").out.splitlines()]
