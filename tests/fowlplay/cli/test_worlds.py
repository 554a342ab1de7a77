"""Whatever offers a choice of world plays on that world's engine. `naive` simulates nothing itself."""

import contextlib
import pickle

import gymnasium
import pytest

from arena.level_files import add_level
from arena.server import Arena
from lab.compare.agents import play_agent
from lab.compare.bouts import Entrant
from protocol import messages as m
from protocol.connection import Connection
from world.engines import engine_of
from world.tuning import shipped_physics


@pytest.fixture(params=["own", "other"])
def world(request):
    return request.param


@pytest.fixture
def worlds_used(monkeypatch):
    used, names = set(), {shipped_physics(it).engine: it for it in ("own", "other")}
    monkeypatch.setattr("world.physics.engine_of", lambda it: used.add(names[it]) or engine_of(it))
    return used


@pytest.fixture
def run(run_main, world, lone_pig, tmp_path):
    add_level(lone_pig, tmp_path / "level.json")
    return lambda line: run_main(*line.split(), "--levels", "level.json", "--world", world)


@pytest.mark.parametrize("command", ["evaluate", "qualify --minutes 1 --safe-shots"])
def test_a_command_that_plays(run, world, worlds_used, command):
    assert not run(f"{command} --agent naive --cores 1")
    assert worlds_used == {world}


def test_serve(run, world, worlds_used, monkeypatch):
    serving = Arena.serving

    @contextlib.asynccontextmanager
    async def serving_one_load(arena, host, port):
        async with serving(arena, host, port) as port, await Connection.open(port=port) as connection:
            await connection.ask(m.Configure(1))
            await connection.ask(m.LoadLevel(1))
        raise KeyboardInterrupt
        yield

    monkeypatch.setattr(Arena, "serving", serving_one_load)
    assert not run("serve --port 0 --skip-waits")
    assert worlds_used == {world}


def test_tournament(run, world, worlds_used, monkeypatch, tmp_path):
    def play_here(plan, *_):
        [bout] = pickle.loads(pickle.dumps([*plan.bouts([Entrant("naive")])]))  # as a bout's process gets it
        assert play_agent(bout, bout.unplayed(), tmp_path, lambda played: None).shots

    monkeypatch.setattr("fowlplay.cli.run_tournament.run_tournament", play_here)
    assert not run("tournament --agent naive --minutes 1")
    assert worlds_used == {world}


def test_the_environment(world, worlds_used, lone_pig):
    with gymnasium.make("fowlplay:Fowlplay-v0", levels=lone_pig, world=world) as env:
        env.reset()
        env.step((0, 0))
    assert worlds_used == {world}
