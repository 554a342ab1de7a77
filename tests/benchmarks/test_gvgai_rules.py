from collections import Counter
from random import Random

import pytest

from benchmarks.gvgai.camel_race import CamelRace
from benchmarks.gvgai.crossfire import Crossfire
from benchmarks.gvgai.game import (
    CELL,
    DOWN,
    FIRE,
    LEFT,
    LOST,
    NOTHING,
    OUTCOME,
    PLAYING,
    RIGHT,
    SCORE,
    TICK,
    UP,
    WON,
)
from benchmarks.gvgai.jaws import Jaws
from benchmarks.gvgai.values import Heuristic, plain_value
from world.errors import InputError

TURRETS, RANDOM_CAMELS, SHELLS_HELD, SHARK = 4, 5, 8, 9


def fenced(kind, columns, *rows):
    """Each row is padded where it has a space."""
    inner = [row.replace(" ", "." * (columns - 1 - len(row))) for row in rows]
    return kind("\r\n".join(["w" * columns, *(f"w{row}w" for row in inner), "w" * columns]))


def sea(*rows):
    return Jaws("\n".join(row.replace(" ", "." * (22 - len(row))) for row in rows))


class Dice(Random):
    """Gives these draws, and after them ones that make nothing happen."""

    def __new__(cls, *_):
        return super().__new__(cls)

    def __init__(self, *draws):
        super().__init__(0)
        self.draws = list(draws)

    def random(self):
        return self.draws.pop(0) if self.draws else 0.99


def run(game, actions, chance=None, state=None):
    state, chance = state or game.start, chance or Dice()
    for action in actions:
        state = game.step(state, action, chance)
        if state[OUTCOME]:
            break
    return state


def changed(state, part, value):
    return (*state[:part], value, *state[part + 1 :])


@pytest.mark.parametrize(
    ("lane", "ticks"), [("h g", 80), ("n g", 178), ("t g", 354), ("g f", 80), ("g s", 354)]
)
def test_a_straight_camel_wins_at_its_true_speed(lane, ticks):
    end = run(fenced(CamelRace, 48, lane, "A g"), [NOTHING] * 400)
    assert (end[OUTCOME], end[SCORE], end[TICK]) == (LOST, -1, ticks)


def test_a_clear_run_takes_45_moves_and_a_tie_goes_to_the_avatar():
    game = fenced(CamelRace, 48, "h g", "A g")
    assert run(game, [RIGHT] * 99)[:3] == (WON, 1, 45)
    assert run(game, [LEFT] * 35 + [RIGHT] * 99)[:3] == (WON, 0, 80)
    assert run(game, [LEFT] * 36 + [RIGHT] * 99)[:3] == (LOST, -1, 80)


@pytest.mark.parametrize(("lanes", "score"), [(["h.w g"], 0), (["h g", "h g"], -2)])
def test_a_walled_in_camel_or_a_dead_heat_leaves_the_race_open_until_tick_2000(lanes, score):
    assert run(fenced(CamelRace, 48, *lanes, "A g"), [NOTHING] * 3000)[:3] == (LOST, score, 2001)


def test_a_random_camel_waits_8_ticks_and_holds_each_direction_for_9():
    game = fenced(CamelRace, 48, *["A g", *[" "] * 5, ".......r ", *[" "] * 6])
    ((start, _),) = game.start[RANDOM_CAMELS]
    assert run(game, [NOTHING] * 8)[RANDOM_CAMELS][0][0] == start
    legs = {run(game, [NOTHING] * 17, Random(seed))[RANDOM_CAMELS][0][0] - start for seed in range(20)}
    assert legs == {-36, 36, -36 * game.width, 36 * game.width}
    assert run(fenced(CamelRace, 48, "wwwA ", "wrgw ", "www "), [NOTHING] * 500, Random(0))[:2] == (LOST, -1)


def test_turrets_fire_every_third_tick_4_times_in_10_any_way_and_creep_2_pixels():
    game, chance = fenced(Crossfire, 31, "A g", " ", " ", "...t ", " ", " "), Random(0)
    (start,) = game.movables(run(game, [NOTHING], Dice(0)))
    ends = [run(game, [NOTHING] * 3, chance) for _ in range(1000)]
    flights = Counter((x - start[0], y - start[1]) for end in ends for x, y in game.movables(end))
    assert flights == pytest.approx(dict.fromkeys([(22, 0), (-22, 0), (0, 22), (0, -22)], 100), abs=30)
    assert {end[TURRETS][0] - game.start[TURRETS][0] for end in ends} == {2, -2, 2 * 775, -2 * 775}


def test_a_bomb_kills_unless_a_wall_is_in_the_way():
    leftward = 0.25
    assert run(fenced(Crossfire, 31, "A...t g"), [NOTHING] * 9, Dice(leftward))[:3] == (LOST, -1, 6)
    assert run(fenced(Crossfire, 31, "Aw..t g"), [RIGHT] * 9, Dice(leftward))[:4] == (PLAYING, 0, 9, 32)


def test_turrets_are_harmless_to_touch_and_the_goal_counts_even_under_a_bomb():
    assert run(fenced(Crossfire, 31, "Atg "), [RIGHT] * 2)[:2] == (WON, 5)
    assert run(fenced(Crossfire, 31, "A.gt "), [RIGHT, NOTHING, RIGHT], Dice(0.25))[:2] == (WON, 4)


def test_the_swimmer_turns_before_it_moves_and_wins_at_tick_1000():
    game = sea("A ", " ")
    assert [run(game, moves)[CELL] for moves in ([RIGHT], [DOWN], [DOWN] * 3, [UP] * 2)] == [1, 0, 21, 0]
    assert run(game, [NOTHING] * 2000)[:3] == (WON, 0, 1001)


def test_a_piranha_waits_a_tick_swims_3_pixels_a_tick_and_kills():
    assert run(sea(" A.1"), [NOTHING] * 99, Dice(0.09))[:3] == (LOST, 0, 15)
    assert run(sea(" A.1"), [NOTHING] * 99, Dice(0.1))[OUTCOME] == PLAYING
    assert run(sea(" A1"), [RIGHT], Dice(0))[OUTCOME] == LOST


def test_a_shot_fish_leaves_a_shell_of_which_20_can_be_held():
    game = sea(" A..1")
    shot = run(game, [FIRE, NOTHING, NOTHING], Dice(0))
    assert (shot[SCORE], game.resources(shot), game.movables(shot)) == (1, [(757, 0)], [])
    for held, score in ((19, 2), (20, 1)):
        end = run(game, [RIGHT] * 3, state=changed(shot, SHELLS_HELD, held))
        assert (end[SCORE], game.resources_held(end)) == (score, 20)


@pytest.mark.parametrize(("shells", "outcome", "score"), [(14, LOST, 0), (15, LOST, 0), (16, PLAYING, 1000)])
def test_the_shark_shrugs_off_torpedoes_and_dies_only_of_shells(shells, outcome, score):
    game = sea("A..3 ")
    end = run(game, [FIRE] * 40, Dice(0.024), changed(game.start, SHELLS_HELD, shells))
    assert (end[OUTCOME], end[SCORE], end[SHARK] == "gone") == (outcome, score, shells >= 15)
    assert end[TICK] == (27 if outcome == LOST else 40)
    assert (len(game.portals(game.start)), len(game.portals(end))) == (1, 0)


def test_the_heuristic_is_the_thesiss_sum():
    game = sea("A..2 ", "...2 ")
    state = changed(run(game, [FIRE, NOTHING, NOTHING], Dice(0, 0)), SHELLS_HELD, 3)
    greatest, heuristic = (798**2 + 76**2) ** 0.5, Heuristic(game)
    shell, whale, hole = 117, (117**2 + 38**2) ** 0.5, 114
    expected = 1 + 3 + 2 * (1 - shell / greatest) + whale / greatest + 1 - hole / greatest
    for visits in (1, 2):
        assert heuristic(state) == pytest.approx(expected + 1 - visits / greatest)
    for value in (heuristic, plain_value):
        assert [value(changed(state, OUTCOME, it)) for it in (WON, LOST)] == [1000, 0]
    assert plain_value(state) == 1


@pytest.mark.parametrize(
    ("kind", "layout", "cause"),
    [
        (Jaws, "", "one length"),
        (Jaws, "A.\n.", "one length"),
        (Jaws, "A?", "means nothing"),
        (Jaws, "..", "one player"),
        (Jaws, "A33", "shark hole"),
        (Jaws, "A" + "." * 80, "at most"),
        (CamelRace, "www\nwAg\nwww", "all around"),
        (Crossfire, "www\nwAw\nwww", "one goal"),
    ],
)
def test_bad_layouts_are_refused(kind, layout, cause):
    with pytest.raises(InputError, match=cause):
        kind(layout)
