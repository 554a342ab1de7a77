import math
from random import Random

import pytest

from planner.mcts.budget import Budget
from planner.mcts.model import ForwardModel
from planner.mcts.player import Player
from planner.mcts.settings import Modules, Tuning
from world.errors import InputError

WON, LOST, DRAWN = "won", "lost", "drawn"
ENDS = {WON: 1.0, LOST: 0.0, DRAWN: 0.4}
SEEDS = range(8)


class Tiny(ForwardModel):
    """A game from one function, which counts its steps."""

    def __init__(self, start, moves, rule, null_action=None):
        self.start, self.moves, self.rule, self.null_action = start, moves, rule, null_action
        self.steps = 0

    def actions(self, state):
        return () if state in ENDS else self.moves(state) if callable(self.moves) else self.moves

    def step(self, state, action, chance):
        assert action in self.actions(state) or (action == self.null_action and state not in ENDS)
        self.steps += 1
        return self.rule(state, action, chance)

    def lost(self, state):
        return state == LOST


def plain(state):
    return ENDS.get(state, 0.6)


def wins(game, steps, value=plain, heuristics=None, tuning=None, **modules):
    won = 0
    for seed in SEEDS:
        player = Player(
            game, value, Modules(**modules), heuristics=heuristics, tuning=tuning or Tuning(), seed=seed
        )
        state, luck = game.start, Random(f"real {seed}")
        player.wait(Budget(1200), state)
        while state not in ENDS:
            state = game.step(state, player.act(state, Budget(steps)), luck)
        won += state == WON
    return won


def bandit(length, moves):
    def rule(state, action, _):
        place, spent = state[0] + action, state[1] + 1
        return WON if place == length else DRAWN if spent == moves else (place, spent)

    return Tiny((0, 0), (-1, 0, 1), rule)


def endless(moves=(0, 1, 2)):
    return Tiny(0, moves, lambda state, action, _: hash((state, action)))


def test_a_goal_beyond_the_horizon_is_reached_only_with_the_heuristic():
    game, tuning = bandit(30, 50), Tuning(simulation_steps=2)
    heuristics = {"near": lambda state: ENDS.get(state) or state[0] / 30}
    assert wins(game, 45, heuristics=heuristics, tuning=tuning, heuristic="near") == len(SEEDS)
    assert wins(game, 45, heuristics=heuristics, tuning=tuning) == 0


def test_a_lock_is_opened_only_with_preinitialisation():
    def rule(dialled, digit, _):
        dialled += digit
        return dialled if len(dialled) < 5 else WON if dialled == "cabba" else LOST

    game = Tiny("", tuple("abc"), rule)
    assert wins(game, 6, preinitialise=True) == len(SEEDS)
    assert wins(game, 6) <= 2  # About one guess in 40 is right.


def test_a_long_straight_is_run_only_with_macro_actions():
    assert wins(bandit(15, 15), 400, macro_length=5) == len(SEEDS)
    assert wins(bandit(15, 15), 400) == 0


def test_a_minefield_is_crossed_only_with_loss_avoidance():
    def rule(place, action, _):
        if action != place % 4:
            return LOST if place else DRAWN
        return WON if place == 12 else place + 1

    game = Tiny(0, range(4), rule)
    assert wins(game, 60, loss_avoidance="retry") == len(SEEDS)
    assert wins(game, 60) == 0


def test_a_tempting_risk_is_refused_only_with_rehearsal():
    def rule(state, action, chance):
        coins, moves, standing_on_ice = state
        if standing_on_ice and chance.random() < 0.4:
            return LOST
        return WON if moves == 30 else (coins + (action == "ice"), moves + 1, action == "ice")

    def value(state):
        return 100 * ENDS[state] if state in ENDS else state[0]

    game, tuning = Tiny((0, 0, False), ("ice", "land"), rule), Tuning(simulation_steps=0)
    assert wins(game, 100, value, tuning=tuning, loss_avoidance="rehearse") == len(SEEDS)
    assert wins(game, 100, value, tuning=tuning, loss_avoidance="retry") == 0


@pytest.mark.parametrize(("right", "wrong", "winning"), [("visits", "mean", 0.6), ("mean", "visits", 0.9)])
def test_each_final_choice_wins_a_game_that_the_other_loses(right, wrong, winning):
    """The third road gets its first visit in the last iteration. It looks best, and may be."""

    def rule(state, action, _):
        looks, moves = action if state is None else state[0], 0 if state is None else state[1] + 1
        return (looks, moves) if moves < 12 else WON if looks == winning else LOST

    def value(state):
        return ENDS[state] if state in ENDS else state[0]

    game = Tiny(None, lambda state: (0.6, 0.1, 0.9) if state is None else ("on",), rule)
    tuning = Tuning(simulation_steps=0, action_widening=0.5)
    assert wins(game, 9, value, tuning=tuning, final_choice=right) == len(SEEDS)
    assert wins(game, 9, value, tuning=tuning, final_choice=wrong) == 0


def test_the_null_action_is_played_but_never_simulated():
    def rule(waited, action, _):
        return LOST if action != "wait" else WON if waited == 2 else waited + 1

    assert wins(Tiny(0, ("left", "right"), rule, "wait"), 100) == len(SEEDS)
    assert wins(Tiny(0, ("left", "right"), rule), 100) == 0
    values = []
    player = Player(
        Tiny((), "ab", lambda past, it, _: (*past, it), "-"), lambda past: values.append(past) or 0
    )
    player.act((), Budget(33))
    assert sorted(past[0] for past in values) == ["-", "a", "b"]
    assert all(len(past) == 11 and "-" not in past[1:] for past in values)


def test_visits_follow_the_uct_formula():
    game = Tiny("start", (WON, DRAWN, LOST), lambda state, action, _: action)
    player = Player(game, plain, seed=1)
    player.act("start", Budget(200))
    visits = dict.fromkeys(ENDS, 1)
    for n in range(3, 200):
        visits[max(ENDS, key=lambda it: ENDS[it] + 2 / 2**0.5 * (2 * math.log(n) / visits[it]) ** 0.5)] += 1
    assert {option.action: option.visits for option in player.options} == visits
    assert [option.mean for option in player.options] == pytest.approx([1, 0.4, 0])


@pytest.mark.parametrize("loss_avoidance", ["off", "retry", "rehearse"])
@pytest.mark.parametrize("macro_length", [1, 5])
def test_every_step_counts_against_its_move(loss_avoidance, macro_length):
    game = Tiny(0, range(4), lambda state, _, chance: LOST if chance.random() < 0.05 else chance.random())
    player = Player(game, plain, Modules("off", True, macro_length, loss_avoidance), seed=3)
    spent = []
    for state in range(20):
        game.steps = 0
        player.act(state, Budget(200))
        spent.append(game.steps)
    assert max(spent) == 200


def test_the_tree_is_kept_only_if_the_prediction_came_true():
    visits = {}
    for surprise in (0, 1):
        game = endless()
        player = Player(game, plain, seed=0)
        action = player.act(0, Budget(330))
        kept = player.options[0].visits - 1
        player.act(game.step(0, action, None) + surprise, Budget(330))
        visits[surprise] = sum(option.visits for option in player.options)
    assert visits == {0: 30 + kept, 1: 30}
    assert kept == 9


def test_thinking_during_a_macro_action_serves_the_next_decision_despite_luck():
    game = Tiny(0, lambda state: "ab" if state == "real" else "abc", lambda _, __, chance: chance.random())
    player = Player(game, plain, Modules(macro_length=3), seed=0)
    assert len({player.act(state, Budget(130)) for state in range(3)}) == 1
    player.act("real", Budget(0))
    assert {option.action for option in player.options} == {"a", "b"}
    assert sum(option.visits for option in player.options) >= 12


def test_a_macro_action_follows_up_as_the_game_says_and_ends_when_it_cannot():
    class Breach(Tiny):
        def follow_up(self, state, action):
            return f"{action} again" if f"{action} again" in self.actions(state) else None

    game = Breach(
        0, lambda state: [["wall"], ["roof", "wall again"], ["pig"], []][state], lambda n, *_: n + 1
    )
    player = Player(game, plain, Modules(macro_length=4), seed=0)
    assert [player.act(state, Budget(20)) for state in range(3)] == ["wall", "wall again", "pig"]


def test_waits_are_used_only_with_preinitialisation_and_can_be_interrupted():
    for preinitialise, steps in ((False, 0), (True, 50)):
        game = endless()
        player = Player(game, plain, Modules(preinitialise=preinitialise), seed=0)
        player.act(0, Budget(100))
        player.wait(Budget(interrupted=lambda game=game: game.steps == 150))
        assert game.steps == 100 + steps


def shooting():
    """Three shots and two pigs. Of the 60 shots of each state, one is good and the rest need luck."""

    def rule(state, shot, chance):
        pigs = state[1] - (chance.random() < (0.9 if shot[1] == 2 else 0.25))
        return WON if not pigs else LOST if state[0] == 1 else (state[0] - 1, pigs)

    return Tiny((3, 2), lambda state: [(state, aim) for aim in range(60)], rule)


def test_widening_finds_the_reliable_shot_among_many_flukes():
    def good_choices(tuning):
        players = (Player(shooting(), plain, tuning=tuning, seed=seed) for seed in SEEDS)
        return sum(player.act((3, 2), Budget(1000))[1] == 2 for player in players)

    assert good_choices(Tuning(exploration=0.2, action_widening=0.3, outcome_widening=0.6)) >= 7
    assert good_choices(Tuning(exploration=0.2)) <= 2


@pytest.mark.parametrize("loss_avoidance", ["off", "rehearse"])
def test_time_is_overrun_by_one_step_at_most(loss_avoidance):
    game = shooting()
    player = Player(
        game, plain, Modules(loss_avoidance=loss_avoidance), seed=0, now=lambda: game.steps * 0.005
    )
    player.act(game.start, Budget(seconds=0.502))
    assert game.steps == 101


@pytest.mark.parametrize("budget", [Budget(0), Budget(1), Budget(seconds=-1)])
def test_without_time_to_think_the_first_action_is_played(budget):
    player = Player(shooting(), plain, Modules(loss_avoidance="rehearse"), tuning=Tuning(action_widening=0.5))
    assert player.act((3, 2), budget) == ((3, 2), 0)


@pytest.mark.parametrize("limit", [{"most_nodes": 30}, {"most_depth": 29}])
def test_the_tree_stays_bounded_when_every_prediction_comes_true(limit):
    game, state, sizes = endless(moves=(0,)), 0, []
    player = Player(game, plain, tuning=Tuning(simulation_steps=0, **limit), seed=0)
    for _ in range(100):
        state = game.step(state, player.act(state, Budget(10)), None)
        sizes.append(player.nodes)
    assert sizes[-1] == max(sizes) == 29


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (Budget, "budget needs"),
        (lambda: Budget(seconds=math.nan), "numbers"),
        (lambda: Modules(macro_length=0), "macro_length"),
        (lambda: Modules(loss_avoidance=True), "off or retry or rehearse"),
        (lambda: Tuning(outcome_widening=2), "outcome_widening"),
        (lambda: Player(endless(), plain, Modules(heuristic="pigs")), "pigs"),
        (lambda: Player(endless(), plain).act(WON, Budget(10)), "over"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
