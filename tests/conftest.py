import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from arena.level_files import Level
from fowlplay import cli
from lab.levels.site import Site
from world.scene import Bird, Material

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The tests start the program many times, and each start would compile it anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the recordings and references in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def real_game(shared):
    return shared / "real-game"


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As on the command line: for our small matrices, more threads only spin."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_DATA", str(tmp_path / "data"))


@pytest.fixture
def run_main(monkeypatch, tmp_path):
    """Runs the command line in an empty folder, and gives what it exits with."""
    monkeypatch.chdir(tmp_path)

    def run_main(*arguments):
        monkeypatch.setattr(sys, "argv", ["fowlplay", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code

    return run_main


@pytest.fixture
def site():
    return Site()


@pytest.fixture
def lone_pig():
    """A level that any aimed shot wins."""
    site = Site()
    site.put("large pig", 25, 0)
    return Level(version=1, name="lone pig", scene=site.scene([Bird.RED] * 3))


@pytest.fixture
def prompt_won_page(monkeypatch):
    """For tests that count on when the won page comes, which is otherwise up to 10 s of luck."""
    monkeypatch.setattr("arena.game._LONGEST_DAWDLE", 0.5)


@pytest.fixture
def near_pig():
    """A level that only a weaker pull wins: flat shots meet the rock, and steep ones fly too far."""
    site = Site()
    site.put("small pig", 14, 0)
    site.slab(9, 11, 0, 5)
    return Level(version=1, name="near pig", scene=site.scene([Bird.RED] * 2))


@pytest.fixture
def safe_pig():
    """A level that no shot wins."""
    site = Site()
    site.put("medium pig", 30, 0)
    site.put("1x8", 20, 0, Material.WOOD, upright=True)
    site.rock(((25, 0), (28, 0), (28, 4), (32, 4), (32, 0), (35, 0), (35, 7), (25, 7)))
    return Level(version=1, name="safe pig", scene=site.scene([Bird.RED] * 2))
