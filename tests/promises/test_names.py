"""Every name that the release's docs give, reached through `fowlplay` and looked up on real objects."""

import asyncio
import inspect
import math
import typing
from pathlib import Path

import pytest

import fowlplay
from fowlplay import Bird, Shot, events

RELEASE = Path(__file__).with_name("release")

ATTRIBUTES = {
    "Result": "total game_seconds levels",
    "LevelResult": "level best attempts shots",
    "Turn": "scene bird level seconds_left shots score attempts best standings round_seconds_left",
    "Wait": "is_over standings loading",
    "Shot": "angle tap power",
    "Decision": "shot options chosen tree reason",
    "Option": "shot expected_points candidate gain clear_chance",
    "Outcome": "shot points before after trail",
    "Attempt": "shots won score",
    "Standing": "level best best_of_all attempts",
    "Sight": "page score trail scene problem",
    "Scene": "birds bird bodies pigs tnt blocks hills pivot camera",
    "Body": "material shape form x y width height angle health",
    "Candidate": "shot node kind features point",
    "events.Connected": "match",
    "events.Started": "scores",
    "events.Loaded": "level scores",
    "events.Saw": "picture sight",
    "events.Considered": "decision",
    "events.Shot": "drag safe",
    "events.Scored": "outcome",
    "events.Cleared": "level attempt",
    "events.Ended": "level attempt ending",
    "events.Failed": "reason error is_alarm",
    "events.Finished": "result time_is_up",
}

# Those before the star are in the order that the docs give; those after it are only named.
PARAMETERS = {
    "qualify": "agent levels minutes seed * record listeners",
    "play": "agent host port team * record listeners",
    "Agent.shoot": "self turn",
    "Agent.learn": "self outcome",
    "Agent.ponder": "self wait",
    "Agent.gives_up": "self turn",
    "Agent.next_level": "self standings seconds_left",
    "SearchAgent": "thinking cores seed",
    "NaiveAgent": "* seed",
    "Shot": "angle tap power",
    "Decision": "shot * options chosen tree reason",
    "Option": "shot expected_points * candidate gain clear_chance",
    "load_picture": "path",
    "see": "picture",
    "Camera.to_pixels": "self points",
    "Camera.to_metres": "self pixels",
    "plain_shot": "scene",
    "Trajectories.of": "scene",
    "Trajectories.pulls_to": "self pixel",
    "Trajectories.tap_ms": "self angle column percent",
    "FittedAim": "scene",
    "FittedAim.pulls_to": "self pixel",
    "FittedAim.tap_ms": "self angle column percent",
    "Targets": "scene",
    "Targets.candidates": "self bird",
    "Layout": "scene",
    "WorldModel.forecast": "self layout bird shot",
    "Predictor.estimate": "self scene bird shot",
    "Predictor.learn": "self scene bird shot points",
    "Experience.remember_match": "self match",
    "ForwardModel.actions": "self state",
    "ForwardModel.step": "self state action chance",
    "ForwardModel.lost": "self state",
    "Player": "model value modules * heuristics",
    "Player.act": "self state budget",
    "Player.wait": "self budget state",
    "Budget": "* steps seconds interrupted",
    "Modules": "* heuristic preinitialise macro_length loss_avoidance final_choice",
    "Tuning": """* exploration action_widening outcome_widening simulation_steps most_retries rehearsal_share
        rehearsal_lookahead most_nodes most_depth""",
    "Bandits": "choices matches * scope",
    "Bandits.choose": "self context",
    "Bandits.learn": "self match",
    "Bandits.best": "self context",
    "Context": "game level features",
    "Match": "context settings won score reward iterations_per_move",
}

MEMBERS = {
    "Page": "PLAYING WON LOST OTHER",
    "Bird": "RED YELLOW BLUE BLACK WHITE",
    "Material": "WOOD ICE STONE PIG TNT PROP",
    "Shape": "RECTANGLE HOLLOW_RECTANGLE TRIANGLE HOLLOW_TRIANGLE BALL POLYGON",
}


def public(name):
    found = fowlplay
    for part in name.split("."):
        found = getattr(found, part)
    return found


class Collector(fowlplay.BerAgent):
    """Keeps all that a round gives to an agent and to a listener."""

    def __init__(self):
        super().__init__()
        self.things = []

    def shoot(self, turn):
        self.things += [turn, turn.scene, *turn.scene.bodies, *turn.standings, *turn.attempts]
        decision = super().shoot(turn)
        self.things += [decision, decision.shot, decision.chosen, decision.chosen.candidate]
        return decision

    def learn(self, outcome):
        self.things.append(outcome)

    def ponder(self, wait):
        self.things.append(wait)

    def next_level(self, standings, seconds_left):
        raise RuntimeError("no level in mind")

    def hear(self, seconds, event):
        self.things += [event, *([event.sight] if isinstance(event, events.Saw) else [])]


@pytest.fixture(scope="module")
def things(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOWLPLAY_DATA", str(tmp_path_factory.mktemp("data")))
        agent, level = Collector(), str(RELEASE / "levels/1-open.json")
        result = asyncio.run(fowlplay.qualify(agent, level, 1, 1, listeners=[agent.hear]))
    return [*agent.things, result, *result.levels]


@pytest.fixture(scope="module")
def scene():
    return fowlplay.see(fowlplay.load_picture(RELEASE / "recording/round1-0001.png")).scene


def test_what_a_round_hands_out_has_its_attributes(things):
    missing = []
    for name, attributes in ATTRIBUTES.items():
        thing = next((it for it in things if isinstance(it, public(name))), None)
        missing += [f"{name}.{it}" for it in attributes.split() if not hasattr(thing, it)]
    assert missing == []
    assert next(it for it in things if isinstance(it, events.Ended)).ending == "won"
    assert next(it for it in things if isinstance(it, events.Saw)).picture.shape == (480, 840, 3)


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters(name):
    ordered, _, named = (it.split() for it in PARAMETERS[name].partition("*"))
    signature = inspect.signature(public(name))
    assert list(signature.parameters)[: len(ordered)] == ordered
    assert set(named) <= signature.parameters.keys()
    signature.bind(*ordered, **dict.fromkeys(named))
    signature.bind(**dict.fromkeys(ordered + named))


def test_the_defaults_of_qualify():
    parameters = inspect.signature(fowlplay.qualify).parameters
    assert [parameters[it].default for it in ("levels", "minutes", "seed")] == ["starter", 30, None]


@pytest.mark.parametrize("name", MEMBERS)
def test_members_print_as_their_words(name):
    for member in MEMBERS[name].split():
        assert str(public(f"{name}.{member}")) == member.lower().replace("_", " ")


def test_the_types_of_events_and_listeners():
    assert {public(it) for it in ATTRIBUTES if "." in it} <= set(typing.get_args(events.Event))
    assert typing.get_args(events.Listener) == ([float, events.Event], None)


def test_errors():
    for name in ("TeamRefused", "PeerGone", "ShortReply", "BadReply", "TimeUp"):
        assert issubclass(public(name), fowlplay.ProtocolError)
    with pytest.raises(fowlplay.InputError, match=r"1-open\.json"):
        fowlplay.load_picture(RELEASE / "levels/1-open.json")


def test_the_built_in_agents_can_be_derived_from():
    for name in ("SearchAgent", "BerAgent", "NaiveAgent"):
        assert isinstance(type("Mine", (public(name),), {})(), fowlplay.Agent)


@pytest.mark.parametrize("name", ["Trajectories.of", "FittedAim"])
def test_aiming(scene, name):
    aim, [pig] = public(name)(scene), scene.pigs
    pixel = scene.camera.to_pixels((pig.x, pig.y))
    assert tuple(pixel) == pytest.approx((458, 372), abs=1)
    assert tuple(scene.camera.to_metres(pixel)) == pytest.approx((25, 1.15), abs=0.1)
    angle = aim.pulls_to(pixel)[0]
    assert angle == pytest.approx(0.125, abs=0.03)
    assert 300 < aim.tap_ms(angle, pixel[0], 50) < aim.tap_ms(angle, pixel[0], 90) < 1500


def test_targets_and_forecasts(scene):
    targets = fowlplay.Targets(scene)
    candidate = next(it for it in targets.candidates(Bird.RED) if it.kind == "pig")
    assert targets.tree[candidate.node].kind == "pig"
    model, layout = fowlplay.WorldModel(), fowlplay.Layout(scene)
    hit, miss = (model.forecast(layout, Bird.RED, it) for it in (fowlplay.plain_shot(scene), Shot(1.5)))
    assert hit.points > 5000
    assert hit.spread >= 0
    assert (hit.pigs_left, hit.kill_chance, hit.clear_chance) == pytest.approx((0, 1, 1), abs=0.2)
    assert (miss.pigs_left, miss.kill_chance, miss.clear_chance) == pytest.approx((1, 0, 0), abs=0.2)


def test_a_predictor_learns(scene):
    predictor, shot = fowlplay.Predictor(), fowlplay.plain_shot(scene)
    before = predictor.estimate(scene, Bird.RED, shot)
    predictor.learn(scene, Bird.RED, shot, before.points + 5000)
    after = predictor.estimate(scene, Bird.RED, shot)
    assert isinstance(after, fowlplay.Estimate)
    assert after.points > before.points
    assert 0 < after.doubt < before.doubt < before.spread


class Climb(fowlplay.ForwardModel):
    """Three steps up or down. It has every hook that the docs name."""

    null_action = 0

    def __init__(self):
        self.asked = set()

    def actions(self, state):
        return (-1, 1) if len(state) < 3 else ()

    def step(self, state, action, chance):
        return (*state, action)

    def lost(self, state):
        return sum(state) == -3

    def simulation_actions(self, *arguments):
        self.asked.add("simulation_actions")
        return super().simulation_actions(*arguments)

    def follow_up(self, *arguments):
        self.asked.add("follow_up")
        return super().follow_up(*arguments)

    def same(self, *arguments):
        self.asked.add("same")
        return super().same(*arguments)


@pytest.mark.parametrize(
    ("loss_avoidance", "final_choice"), [("off", "mean"), ("retry", "visits"), ("rehearse", "mean")]
)
def test_the_tree_search(loss_avoidance, final_choice):
    modules = fowlplay.Modules(
        preinitialise=True, macro_length=2, loss_avoidance=loss_avoidance, final_choice=final_choice
    )
    game, budget = Climb(), fowlplay.Budget(steps=300)
    player = fowlplay.Player(game, sum, modules, tuning=fowlplay.Tuning(exploration=math.sqrt(2)))
    player.wait(budget, ())
    assert player.act((), budget) == 1
    assert {it.action for it in player.options} == {-1, 0, 1}
    assert max(player.options, key=lambda it: (it.mean, it.visits)).action == 1
    player.wait(budget)
    assert game.asked == {"simulation_actions", "follow_up", "same"}


@pytest.mark.parametrize("scope", ["game", "level", "features"])
def test_bandits(scope):
    context = fowlplay.Context("climb", "first", (1.0,))
    matches = [fowlplay.Match(context, {"macro_length": it}, it == 3, it, it, 10) for it in (1, 3) * 5]
    bandits = fowlplay.Bandits({"macro_length": [1, 3]}, matches, scope=scope, epsilons=fowlplay.Epsilons(0))
    assert bandits.choose(context) == bandits.best(context) == {"macro_length": 3}
