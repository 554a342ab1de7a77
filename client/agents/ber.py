"""AngryBER: shoot at the node of the scene's tree from which the ensemble expects most."""

import math
from collections.abc import Iterator
from pathlib import Path

from client.agent import Agent, Decision, Option, Outcome, Turn
from client.agents.calibration import NewAim, calibrated_aim
from client.agents.options import AgentOptions
from learner.ber.ensemble import Ensemble, Observation
from learner.store.experience import Experience
from learner.store.in_play import ExperienceInPlay
from planner.aim.plain import plain_shot
from planner.ber.targets import Candidate, Targets
from world.flight import Shot

_SAME_ANGLE = math.radians(0.5)
_REPEAT_PENALTY = 1500


class BerAgent(Agent):
    def __init__(
        self,
        ensemble: Ensemble | None = None,
        experience: Experience | str | Path | None = None,
        aim: NewAim | None = None,
    ) -> None:
        """Learns in memory, and also into `experience` if that is given."""
        given = AgentOptions.current()
        experience, aim = ExperienceInPlay.of(experience or given.experience), aim or given.new_aim()
        self.ensemble = ensemble or (experience or Experience()).ensemble()
        self._experience, self._aim = experience, aim

    def shoot(self, turn: Turn) -> Decision:
        targets = Targets(turn.scene, calibrated_aim(turn, self._aim))
        candidates = targets.candidates(turn.bird)
        if not candidates:
            return Decision(plain_shot(turn.scene), tree=targets.tree)
        expected = self.ensemble.expected_points(turn.bird, candidates).tolist()
        options = {it: Option(it.shot, points, it) for it, points in zip(candidates, expected, strict=True)}
        tried = list(_tried_from_here(turn))

        def value(candidate: Candidate) -> float:
            # One more shot hardly moves a trained model, so a retry would otherwise be a rerun.
            repeats = sum(_is_same(candidate.shot, shot) for shot in tried)
            bonus = self.ensemble.exploration_bonus(turn.bird, candidate.kind)
            return options[candidate].expected_points + bonus - _REPEAT_PENALTY * repeats

        chosen = options[max(options, key=value)]
        is_top = chosen.expected_points == max(expected)
        reason = "" if is_top else "The shots that promise more were tried here before, or are better known."
        return Decision(chosen.shot, chosen, tuple(options.values()), targets.tree, reason)

    def learn(self, outcome: Outcome) -> None:
        chosen, bird = outcome.decision.chosen, outcome.before.bird
        if chosen and chosen.candidate and bird and outcome.points is not None:
            observation = Observation(
                bird, chosen.candidate.kind, chosen.candidate.features, outcome.points, outcome.id
            )
            self.ensemble.learn(observation)
            if self._experience:
                self._experience.remember(observation, is_practice=not outcome.is_real)


def _tried_from_here(turn: Turn) -> Iterator[Shot]:
    """The next shot of each earlier attempt that began as this one has."""
    for attempt in turn.attempts:
        if len(attempt.shots) > len(turn.shots) and all(
            _is_same(now.shot, then.shot) for now, then in zip(turn.shots, attempt.shots, strict=False)
        ):
            yield attempt.shots[len(turn.shots)].shot


def _is_same(first: Shot, second: Shot) -> bool:
    return abs(first.angle - second.angle) < _SAME_ANGLE
