"""The names that `fowlplay` promises."""

from client import events
from client.agent import Agent, Attempt, Decision, Option, Outcome, Standing, Turn, Wait
from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from client.agents.search.agent import SearchAgent
from client.result import LevelResult, Result
from client.round.play import play
from lab.practice.qualify import qualify
from learner.bandits.bandits import Bandits
from learner.bandits.matches import Context, Match
from learner.bandits.naive_sampling import Epsilons
from learner.ber.correction import Estimate
from learner.ber.predictor import Predictor
from learner.store.experience import Experience
from planner.aim.fitted import FittedAim
from planner.aim.official import Trajectories
from planner.aim.plain import plain_shot
from planner.ber.targets import Candidate, Targets
from planner.mcts.budget import Budget
from planner.mcts.model import ForwardModel
from planner.mcts.player import Player
from planner.mcts.settings import Modules, Tuning
from protocol.errors import BadReply, PeerGone, ProtocolError, ShortReply, TeamRefused, TimeUp
from vision.pictures import load_picture
from vision.sight import Sight, see
from world.camera import Camera
from world.errors import InputError
from world.flight import Shot
from world.forecast import Forecast, WorldModel
from world.layout import Layout
from world.scene import Bird, Body, Material, Page, Scene, Shape

__all__ = [
    "Agent",
    "Attempt",
    "BadReply",
    "Bandits",
    "BerAgent",
    "Bird",
    "Body",
    "Budget",
    "Camera",
    "Candidate",
    "Context",
    "Decision",
    "Epsilons",
    "Estimate",
    "Experience",
    "FittedAim",
    "Forecast",
    "ForwardModel",
    "InputError",
    "Layout",
    "LevelResult",
    "Match",
    "Material",
    "Modules",
    "NaiveAgent",
    "Option",
    "Outcome",
    "Page",
    "PeerGone",
    "Player",
    "Predictor",
    "ProtocolError",
    "Result",
    "Scene",
    "SearchAgent",
    "Shape",
    "ShortReply",
    "Shot",
    "Sight",
    "Standing",
    "Targets",
    "TeamRefused",
    "TimeUp",
    "Trajectories",
    "Tuning",
    "Turn",
    "Wait",
    "WorldModel",
    "events",
    "load_picture",
    "plain_shot",
    "play",
    "qualify",
    "see",
]
