from dataclasses import replace

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.levels.site import Site
from learner.value.improvement import ExpectedImprovement
from learner.value.model import ValueModel, shipped_value_model
from planner.shots.positions import Position
from world.constants import POINTS_PER_PIG
from world.scene import BUILDING_MATERIALS, Bird

XS, YS, BIRDS = st.floats(20, 70), st.floats(0, 10), st.sampled_from(Bird)
PIGS = st.sampled_from(["small pig", "helmet pig", "king pig"])
GOALS = st.builds(
    ExpectedImprovement, st.just(0) | st.integers(1, 120_000), st.floats(-3, 3), st.floats(0.3, 3)
)


@st.composite
def positions(draw):
    site = Site()
    for form, x, y in draw(st.lists(st.tuples(PIGS, XS, YS), min_size=1, max_size=6)):
        site.put(form, x, y)
        if material := draw(st.none() | st.sampled_from(BUILDING_MATERIALS)):
            site.storey(x, y, "1x4", "1x8", material)
    for x in draw(st.lists(XS, max_size=2)):
        site.put("tnt", x, 0)
    for x in draw(st.lists(XS, max_size=2)):
        site.slab(x, x + 8, 0, 12)
    return Position(site.scene(draw(st.lists(BIRDS, min_size=1, max_size=7))), draw(st.integers(0, 60_000)))


@st.composite
def models(draw):
    """Any weights that a fit could give."""

    def weights(like, low, high):
        return draw(st.lists(st.floats(low, high), min_size=len(like), max_size=len(like)))

    shipped = shipped_value_model()
    return ValueModel(
        burdens=weights(shipped.burdens, -1, 0),
        means=weights(shipped.means, -4, 8),
        wrecking=weights(shipped.wrecking, -5000, 30_000),
    )


def bettered(position, bird):
    scene, points = position.scene, position.points
    yield Position(scene, points + 500)
    yield Position(replace(scene, birds=(*scene.birds, bird)), points)
    for number, body in enumerate(scene.bodies):
        if body in scene.pigs:
            others = scene.bodies[:number] + scene.bodies[number + 1 :]
            yield Position(replace(scene, bodies=others), points + POINTS_PER_PIG)
            yield Position(replace(scene, bodies=(*others, replace(body, health=0.3))), points)


def check_that_better_is_worth_no_less(model, position, bird, goal):
    worse = model.estimate(position)
    for better in map(model.estimate, bettered(position, bird)):
        assert all(one >= other - 1e-9 for one, other in zip(better.odds, worse.odds, strict=False))
        # The last pig may be worth keeping for a bird that can beat our best only by its wreckage.
        if better.pigs or not goal.best:
            assert goal.gain(better).points >= goal.gain(worse).points - 1e-6


@given(positions(), BIRDS, GOALS)
def test_the_shipped_model_never_prefers_a_worse_position(position, bird, goal):
    check_that_better_is_worth_no_less(shipped_value_model(), position, bird, goal)


@given(models(), positions(), BIRDS, GOALS)
def test_nor_does_any_other_model(model, position, bird, goal):
    check_that_better_is_worth_no_less(model, position, bird, goal)


def test_a_model_in_which_a_pig_helps_is_refused():
    with pytest.raises(pydantic.ValidationError, match="burdens"):
        ValueModel(burdens=[0.1], means=[], wrecking=[])
