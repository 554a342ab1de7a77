"""The names that `fowlplay` promises. To a type checker, `X as X` marks a name as exported."""

from arena.level_files import Level as Level, load_levels as load_levels  # noqa: I001 (it would give each name a statement)
from client import events as events
from client.agent import (
    Agent as Agent,
    Attempt as Attempt,
    Decision as Decision,
    Option as Option,
    Outcome as Outcome,
    Standing as Standing,
    Turn as Turn,
    Wait as Wait,
)
from client.agents.ber import BerAgent as BerAgent
from client.agents.naive import NaiveAgent as NaiveAgent
from client.agents.options import AgentOptions as AgentOptions
from client.agents.search.agent import SearchAgent as SearchAgent
from client.result import LevelResult as LevelResult, Result as Result
from client.round.play import play as play
from fowlplay import notebook as _notebook
from lab.levels.showing import draw as draw
from lab.practice.look_ahead import Rollout as Rollout, simulate as simulate
from lab.practice.policy import PolicyAgent as PolicyAgent
from lab.compare.evaluate import evaluate as evaluate
from lab.compare.evaluation import Evaluation as Evaluation
from lab.practice.blocking import qualify_blocking as qualify_blocking
from lab.practice.qualify import qualify as qualify
from learner.bandits.bandits import Bandits as Bandits
from learner.bandits.matches import Context as Context, Match as Match
from learner.bandits.naive_sampling import Epsilons as Epsilons
from learner.ber.correction import Estimate as Estimate
from learner.ber.predictor import Predictor as Predictor
from learner.store.experience import Experience as Experience
from planner.aim.fitted import FittedAim as FittedAim
from planner.aim.official import Trajectories as Trajectories
from planner.aim.plain import plain_shot as plain_shot
from planner.ber.targets import Candidate as Candidate, Targets as Targets
from planner.mcts.budget import Budget as Budget
from planner.mcts.model import ForwardModel as ForwardModel
from planner.mcts.player import Player as Player
from planner.mcts.settings import Modules as Modules, Tuning as Tuning
from protocol.errors import (
    BadReply as BadReply,
    PeerGone as PeerGone,
    ProtocolError as ProtocolError,
    ShortReply as ShortReply,
    TeamRefused as TeamRefused,
    TimeUp as TimeUp,
)
from vision.pictures import load_picture as load_picture
from vision.sight import Sight as Sight, see as see
from world.camera import Camera as Camera
from world.errors import InputError as InputError
from world.flight import Shot as Shot
from world.forecast import Forecast as Forecast, WorldModel as WorldModel
from world.layout import Layout as Layout
from world.scene import (
    Bird as Bird,
    Body as Body,
    Material as Material,
    Page as Page,
    Scene as Scene,
    Shape as Shape,
)

_notebook.show_in_notebooks()
