import io
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from client.workers import Job, JobRunner, usable_cores
from lab.doctor import examine
from lab.workers import Mapper

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals, affinity or cgroups")

THINKING_IN_A_THREAD = """
import threading, psutil, fowlplay
from arena.level_files import load_levels
from time import monotonic

def workers():
    return {it for it in psutil.Process().children() if "popen_loky" in " ".join(it.cmdline())}

agent = fowlplay.SearchAgent(0.2, cores=1)
before = workers()
is_warm = all(any("pyb2d3" in file.path for file in it.memory_maps()) for it in before)
thread = threading.Thread(target=agent.shoot, args=[fowlplay.Turn(load_levels()[0].scene, monotonic() + 5)])
thread.start()
thread.join()
print(len(before), is_warm, agent.rollouts > 0, workers() == before)
"""

STOPPING_A_WORKER = """
import functools, os, signal
from client.workers import WorkerPool

pool = WorkerPool(1)
worker = pool.submit(os.getpid).result()
os.kill(worker, signal.SIGSTOP)
pool.submit(functools.partial(len, bytes(2**20)))  # more than a pipe holds
print(worker)
"""


def run_script(script):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True
    )


def run_all(workers, *works):
    answers, jobs = [], iter(works)
    workers.work(lambda: (work := next(jobs, None)) and Job(work, answers.append, 1), lambda: False)
    return answers


def test_a_worker_that_crashes_or_hangs_costs_only_its_jobs(monkeypatch):
    workers = JobRunner(1)
    (first,) = run_all(workers, os.getpid)
    assert run_all(workers, partial(os._exit, 1)) == []
    (second,) = run_all(workers, os.getpid)
    with monkeypatch.context() as patch:
        patch.setattr("client.workers._HUNG", 0.1)
        assert run_all(workers, partial(time.sleep, 600)) == []
    assert len({os.getpid(), first, second, *run_all(workers, os.getpid)}) == 4
    assert not psutil.pid_exists(second)


def test_a_script_needs_no_main_guard_and_its_workers_end_when_it_is_killed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import fowlplay\nfowlplay.SearchAgent(cores=1)\nprint('ready', flush=True)\ninput()")
    with subprocess.Popen([sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"ready"
        children = psutil.Process(process.pid).children()
        process.kill()
    _, alive = psutil.wait_procs(children, timeout=30)
    assert children
    assert all(it.status() == psutil.STATUS_ZOMBIE for it in alive)


@on_linux
def test_the_first_shot_gets_the_workers_that_were_warmed_and_no_others():
    assert run_script(THINKING_IN_A_THREAD).stdout.split() == ["1", "True", "True", "True"]


@on_linux
def test_a_stopped_worker_does_not_keep_the_program_from_exiting():
    done = run_script(STOPPING_A_WORKER)
    assert not psutil.pid_exists(int(done.stdout))
    assert done.stderr == ""


@on_linux
def test_a_mapper_keeps_the_order_leaves_ctrl_c_to_us_and_ends_its_workers(monkeypatch):
    monkeypatch.setattr("lab.workers.usable_cores", lambda limit: 2)
    with Mapper() as mapper:
        workers = set(mapper(lambda _: os.getpid(), range(20)))
        for worker in workers:
            os.kill(worker, signal.SIGINT)
        assert list(mapper(abs, range(0, -20, -1))) == list(range(20))
        mapper(time.sleep, [600] * 9)
    assert not any(map(psutil.pid_exists, workers))


@on_linux
def test_cores_are_counted_within_the_affinity():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert usable_cores() == usable_cores(8) == 1
        assert next(it for it in examine("naive", None, 0) if it.check == "cores").detail.startswith("1,")
    finally:
        os.sched_setaffinity(0, allowed)


@on_linux
def test_cores_are_counted_within_a_containers_quota(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "exists", "/sys/fs/cgroup/cpu.max".__eq__)
        patch.setattr("builtins.open", lambda _: io.StringIO("250000 100000"))
        counts = usable_cores(), usable_cores(2)
    assert counts == (3, 2)
