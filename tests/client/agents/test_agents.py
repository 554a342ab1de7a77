import math
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.level_files import load_levels
from client.agent import Attempt, Outcome, Standing, Turn, most_promising_level
from client.agents.ber import BerAgent
from client.agents.calibration import calibrated_aim
from client.agents.loading import load_agent
from client.round.drag import drag_for
from lab.levels.site import Site
from learner.ber.ensemble import Ensemble, Observation
from planner.aim.official import Trajectories
from planner.ber.targets import Targets
from planner.ber.tree import Kind
from world.errors import InputError
from world.flight import Shot, shot_from_release
from world.scene import Bird, Material


@given(st.floats(-1.5, 3), st.floats(0, 6))
def test_any_shot_becomes_a_drag_that_the_server_allows(angle, tap):
    scene = Site().scene([])
    drag = drag_for(Shot(angle, tap), scene)
    assert drag.is_allowed
    assert shot_from_release(scene, (drag.x + drag.dx, drag.y + drag.dy)).angle == pytest.approx(
        angle, abs=0.004
    )
    assert drag.tap_ms == round(1000 * tap)


@pytest.mark.parametrize("best", [Kind.PIG, Kind.ICE])
def test_ber_shoots_where_it_has_learnt_to_expect_most(site, best):
    site.put("1x8", 20, 0, Material.ICE, upright=True)
    site.put("medium pig", 34, 0)
    scene, ensemble = site.scene([Bird.RED]), Ensemble()
    for candidate in Targets(scene).candidates(Bird.RED) * 20:
        ensemble.learn(
            Observation(Bird.RED, candidate.kind, candidate.features, 9000 * (candidate.kind is best))
        )
    assert BerAgent(ensemble).shoot(Turn(scene, math.inf)).chosen.candidate.kind is best


def test_ber_does_not_repeat_a_failed_attempt_for_ever():
    scene, agent, attempts = load_levels()[2].scene, BerAgent(), ()
    for _ in range(8):
        decision = agent.shoot(Turn(scene, math.inf, attempts=attempts))
        attempts += (Attempt((Outcome(1, scene, decision, 0),), False, 0),)
    assert len({attempt.shots[0].shot for attempt in attempts}) >= 3


def test_a_trail_corrects_the_aim(lone_pig):
    scene, columns = lone_pig.scene, range(220, 500, 10)
    trail = tuple(zip(columns, Trajectories.of(scene, 1.05).rows(1.1, columns), strict=True))
    decision = replace(BerAgent().shoot(Turn(scene, math.inf)), shot=Shot(1.1))
    turn = Turn(scene, math.inf, shots=(Outcome(1, scene, decision, 0, scene, trail),))
    assert calibrated_aim(turn, Trajectories.of).scale_factor == pytest.approx(1.05, abs=0.005)


def test_levels_are_chosen_by_what_is_to_gain():
    lost, won = Attempt((), False, 0), Attempt((), True, 30000)
    solved = Standing(1, 30000, 0, (won,))
    assert most_promising_level([solved, Standing(2, attempts=(lost,)), Standing(3)]) == 3
    assert most_promising_level([solved, Standing(2, attempts=(lost,) * 3)]) == 2
    assert most_promising_level([solved, Standing(2, attempts=(lost,) * 30)]) == 1
    assert most_promising_level([solved, Standing(2, 30000, 60000, (won,))]) == 2


AGENT = """
import client, vision
import fowlplay

class Mine(fowlplay.Agent):
    def shoot(self, turn):
        return fowlplay.Shot(client.ANGLE + vision.ANGLE)

class NoAgent:
    pass
"""


@pytest.fixture
def team_folder(tmp_path, monkeypatch):
    for name, text in {"mine": AGENT, "client": "ANGLE = 0.25", "vision": "ANGLE = 0.5"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("name", ["mine.py:Mine", "mine:Mine"])
def test_an_agent_loads_from_a_folder_with_its_own_client_and_vision(team_folder, name):
    ours = sys.modules["client"], sys.modules["vision.sight"]
    assert load_agent(name).shoot(None) == Shot(0.75)
    assert (sys.modules["client"], sys.modules["vision.sight"]) == ours


def test_such_an_agent_may_be_the_first_to_ask_for_our_public_names(team_folder):
    script = (
        "from client.agents.loading import load_agent; print(load_agent('mine.py:Mine').shoot(None).angle)"
    )
    assert float(subprocess.check_output([sys.executable, "-Pc", script])) == 0.75


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("best", "unknown agent"),
        ("gone.py:A", "gone.py"),
        ("mine.py:Yours", "Yours"),
        ("mine.py:NoAgent", "subclass"),
    ],
)
def test_an_agent_that_cannot_load_names_the_cause(team_folder, name, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(name)
