import json

import pytest

from planner.aim.official import Trajectories
from world.camera import PixelBox

CASES = {
    "reference_point": 15,
    "velocity": 15,
    "estimate_launch_point": 139,
    "find_release_point": 20,
    "find_release_point_partial_pull": 8,
    "release_angle": 20,
    "y_coordinate": 30,
    "tap_time": 30,
    "adjust_trajectory": 12,
}


def planner(case):
    return Trajectories(PixelBox(*case.get("sling", (0, 0, 1, 1))), case.get("scale_factor", 1.005))


def release_points(trajectories, target):
    return [list(trajectories.release_point(pull)) for pull in trajectories.pulls_to(target)]


def close(value):
    return pytest.approx(value, rel=0, abs=1e-12)


@pytest.fixture(scope="module")
def golden(shared):
    return json.loads((shared / "reference/trajectory-golden.json").read_text())


def test_the_tests_below_cover_all_289_cases(golden):
    assert {key: len(cases) for key, cases in golden.items() if key != "about"} == CASES
    assert sum(CASES.values()) == 289


def test_reference_point(golden):
    for case in golden["reference_point"]:
        assert list(planner(case).reference) == case["point"]


def test_speed(golden):
    for case in golden["velocity"]:
        assert planner(case).speed(case["theta"]) == close(case["velocity"])


def test_aim(golden):
    for case in golden["estimate_launch_point"]:
        assert release_points(planner(case), case["target"]) == case["release_points"], case


def test_release_point(golden):
    for case in golden["find_release_point"] + golden["find_release_point_partial_pull"]:
        assert list(planner(case).release_point(case["theta"], case.get("pull"))) == case["release"]


def test_release_angle(golden):
    for case in golden["release_angle"]:
        assert planner(case).pull_of(case["release"]) == close(case["angle"])


def test_flight(golden):
    for case in golden["y_coordinate"]:
        it = planner(case)
        assert [it.row(it.pull_of(case["release"]), x) for x in case["x"]] == case["y"], case


def test_tap_time(golden):
    for case in golden["tap_time"]:
        it = planner(case)
        taps = [
            it.tap_ms(it.pull_of(case["release"]), case["target"][0], percent) for percent in case["percent"]
        ]
        assert taps == case["tap_ms"], case


def test_calibration(golden):
    for case in golden["adjust_trajectory"]:
        factor = case["scale_factor_before"]
        for step in case["steps"]:
            it = Trajectories(PixelBox(*step["sling"]), factor)
            it = it.calibrated(it.pull_of(step["release"]), step["dots"])
            factor = it.scale_factor
            assert factor == close(step["scale_factor_after"])
            assert release_points(it, step["probe_target"]) == step["probe_release_points"]


def test_a_target_out_of_range_has_no_arc_and_a_near_one_has_two():
    it = Trajectories(PixelBox(180, 326, 15, 57))
    assert it.pulls_to((830, 100)) == []
    low, high = it.pulls_to((600, 370))
    assert low < high
    assert it.row(low, 600) == pytest.approx(370, abs=5)
