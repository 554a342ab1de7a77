"""The names that `fowlplay` promises."""

from client import events
from client.agent import Agent, Attempt, Decision, Option, Outcome, Standing, Turn, Wait
from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from client.agents.search.agent import SearchAgent
from client.playing import play
from client.result import LevelResult, Result
from lab.qualifying import qualify
from learner.bandits import Bandits
from learner.correction import Estimate
from learner.experience import Experience
from learner.matches import Context, Match
from learner.naive_sampling import Epsilons
from learner.predictor import Predictor
from planner.fitted_aim import FittedAim
from planner.plain import plain_shot
from planner.search.budget import Budget
from planner.search.model import ForwardModel
from planner.search.player import Player
from planner.search.settings import Modules, Tuning
from planner.targets import Candidate, Targets
from planner.trajectory import Trajectories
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
