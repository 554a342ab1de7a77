import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

from arena.art import draw_play
from arena.level_files import add_level
from client.round.drag import drag_for
from fowlplay.cli.run_tournament import run_tournament
from lab import cluster as clusters
from lab.cluster import Cluster
from lab.compare.formats import Plan
from lab.shots.recorded import RecordedShot
from lab.shots.seen import see_file, see_shots
from lab.train import ber
from lab.train.ber import train_locally
from lab.train.physics import collisions
from lab.train.recorded import Trained, train_on_recorded
from lab.workers import Mapper
from learner.ber.ensemble import Ensemble
from planner.aim.plain import plain_shot
from tests.support import WIN
from vision.pictures import save_picture
from world.constants import Physics
from world.errors import InputError

AGENT = """
import os, socket, subprocess, sys, fowlplay, beside
class Far(fowlplay.Agent):
    def __init__(self):
        self.is_new = True
    def shoot(self, turn):
        if self.is_new:
            self.is_new = False
            child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(600)"])
            note = (fowlplay.Experience().folder / "note.json").read_text()
            with socket.create_connection(("127.0.0.1", beside.PORT)) as test:
                test.sendall(f"{os.getpid()} {child.pid} {os.environ['FOWLPLAY_CORES']} {note}".encode())
                test.recv(1)
        return fowlplay.plain_shot(turn.scene)
"""


def local_cluster(count):
    """Its workers are daemons under nannies, which start them again, as those of `dask worker` are."""
    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    )


def trained(shots, mapper):
    """With what each job gave, since so short a fit keeps the physics that it started with."""
    results = []

    def noting(*arguments):
        for result in mapper(*arguments):
            results.append(result)
            yield result

    noting.track = mapper.track
    done = train_on_recorded(Trained(Ensemble(), Physics()), see_shots(shots, noting), noting, generations=1)
    ensemble, physics = done.ensemble, done.physics
    train_locally(ensemble, physics, 8, 1, noting)
    regressors = list(ensemble.regressors.values())
    return results, physics, ensemble.precisions, [(it.count, it.moment.tolist()) for it in regressors]


def check_training(dask, scene, monkeypatch):
    save_picture(Path("a.png"), draw_play(scene, 0))
    shots = [RecordedShot(Path("a.png"), drag_for(plain_shot(scene), scene), 5200, name) for name in "ab"]
    monkeypatch.setattr(collisions, "_FEWEST_FOR_A_FACTOR", 1)
    monkeypatch.setattr(ber, "_SHOTS_IN_A_JOB", 0.75)  # so that the first batch has several jobs
    victim = psutil.Process(dask.workers[0].pid)

    def kill_midway(items, count, name):
        for number, item in enumerate(items):
            if (name, number) == ("local shots", 0):
                victim.kill()
            yield item

    with Cluster(dask.scheduler_address) as cluster:
        assert trained(shots, Mapper(None, kill_midway, cluster)) == trained(shots, Mapper(cores=1))
        assert psutil.wait_procs([victim], 0)[0] or victim.status() == psutil.STATUS_ZOMBIE
        Path("bad.png").write_text("no picture")
        with pytest.raises(InputError, match=r"^bad\.png: not a PNG"):
            list(cluster.map(see_file, [Path("bad.png")]))


def check_tournament(dask, level, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_DATA", "mine")
    Path("mine").mkdir()
    Path("mine/note.json").write_text("carried")
    Path("far.py").write_text(AGENT)
    processes = []
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        server.settimeout(60)
        Path("beside.py").write_text(f"PORT = {server.getsockname()[1]}")

        def kill_first_bouts_worker():
            for is_first in (True, False):
                with server.accept()[0] as agent:
                    bout, child, *facts = agent.recv(100).decode().split()
                    processes.extend(psutil.Process(int(pid)) for pid in (bout, child))
                    if is_first:
                        pids = {nanny.pid for nanny in dask.workers.values()}
                        next(it for it in processes[0].parents() if it.pid in pids).kill()
                    assert facts == ["1", "carried"]

        killer = threads.submit(kill_first_bouts_worker)
        plan = Plan([level], minutes=1, variation=0)
        run_tournament(plan, ["far.py:Far"], [], False, Path("out"), True, address=dask.scheduler_address)
        killer.result()
    results = json.loads(Path("out/results.json").read_bytes())
    assert (results["totals"], results["troubles"]) == ({"far.py:Far": WIN}, {})
    assert all(not it.is_running() or it.status() == psutil.STATUS_ZOMBIE for it in processes)


def check_evaluation(dask, level, run_main):
    """The workers have neither the agent's files nor, the second time, any use for the first ones."""
    add_level(level, Path("level.json"))
    Path("near.py").write_text(
        "import fowlplay, aims.angle\nclass Near(fowlplay.Agent):\n"
        "    def shoot(self, turn): return fowlplay.Shot(aims.angle.ANGLE)"
    )
    Path("aims").mkdir()
    Path("aims/__init__.py").touch()
    line = "evaluate --agent near.py:Near --agent search --levels level.json --seeds 2 --rollouts 5 --out"
    for angle in (0.25, 0.5):
        Path("aims/angle.py").write_text(f"ANGLE = {angle}")
        assert not run_main(*line.split(), angle, "--cluster", dask.scheduler_address)
    assert not run_main(*line.split(), "here", "--cores", 1)  # this process has imported the first angle
    assert Path("here/shots.csv").read_text() == Path("0.25/shots.csv").read_text()
    assert ",28.65," in Path("0.5/shots.csv").read_text()


def test_a_killed_worker_changes_no_result(lone_pig, tmp_path, monkeypatch, run_main):
    """One test, since the cluster is slow to start."""
    monkeypatch.chdir(tmp_path.parent)
    with local_cluster(2) as dask:
        monkeypatch.chdir(tmp_path)  # the workers stay behind, so our relative paths mean nothing to them
        check_training(dask, lone_pig.scene, monkeypatch)
        check_evaluation(dask, lone_pig, run_main)
        check_tournament(dask, lone_pig, monkeypatch)


def test_a_cluster_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECTING", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            Cluster(f"127.0.0.1:{deaf.getsockname()[1]}")
    with local_cluster(0) as dask, pytest.raises(InputError, match="has no worker"):
        Cluster(dask.scheduler_address)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\.\[cluster\]"):
        Cluster("anywhere")
