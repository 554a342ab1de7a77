"""What `watch` knows of each agent on a broker. Whatever is published, it takes bounded memory."""

import itertools
import json
import secrets
from dataclasses import dataclass

from client.events.broker import EVENTS, LONGEST_NAME, LOST, OFFLINE, ONLINE, SCORES, STATUS
from lab.report import facts
from lab.report.story import Part, Story, as_json
from world.errors import InputError

MOST_AGENTS = 32
MOST_SHOTS = 1000
LARGEST_MESSAGE = 1_000_000
PART_BYTES = 100_000_000
"""For the pictures and decisions of all agents together: about seven rounds. The oldest go first."""
_BYTES_BESIDE_A_PART = 200


@dataclass(slots=True)
class _Agent:
    story: Story
    status: str = ONLINE
    run: str | None = None
    number: int = 0
    """Of its last event."""
    standing: facts.Standing | None = None


class Board:
    def __init__(self, part_bytes: int = PART_BYTES) -> None:
        self.parts: dict[str, str] = {}
        self.ignored = 0
        """How many messages made no sense."""
        self._room = part_bytes
        self._agents: dict[str, _Agent] = {}
        """The one that was heard last comes last."""
        start = secrets.token_hex(4)  # a page may outlive this process
        self._keys = (f"{start}-{number}" for number in itertools.count())

    def take(self, name: str, leaf: str, payload: bytes) -> None:
        try:
            if len(payload) > LARGEST_MESSAGE or not 0 < len(name) <= LONGEST_NAME:
                raise InputError("too large")
            self._take(name, leaf, payload.decode())
        except (InputError, ValueError, RecursionError):
            self.ignored += 1

    def lose_touch(self) -> None:
        """A broker that restarts sends no wills. Agents that still play will say so again."""
        for agent in self._agents.values():
            agent.status = LOST if agent.status == ONLINE else agent.status

    def _take(self, name: str, leaf: str, text: str) -> None:
        if leaf == STATUS and text in (ONLINE, OFFLINE, LOST):
            self._agent(name).status = text
        elif leaf in (STATUS, SCORES) and not text:  # how a retained message is cleared
            self._agents.pop(name, None)
        elif leaf == SCORES:
            message = json.loads(text)
            stamp, standing = (
                facts.checked(facts.Stamp, message, name),
                facts.checked(facts.Standing, message, name),
            )
            self._agent(name, stamp.run).standing = standing
        elif leaf == EVENTS:
            message = json.loads(text)
            stamp, event = facts.checked(facts.Stamp, message, name), facts.event_of(message, name)
            self._take_event(self._agent(name, stamp.run), stamp.number, event)
        else:
            raise InputError("no topic of ours")

    def _take_event(self, agent: _Agent, number: int, event: facts.Event | None) -> None:
        if number == agent.number:  # sent again after a reconnect
            return
        if number != agent.number + 1:
            agent.story.leave_attempt()
            standing = agent.standing
            if event and standing and standing.level and standing.seconds <= event.seconds:
                agent.story.take(facts.Loaded(**standing.model_dump()))
        agent.number = number
        if event:
            agent.story.take(event)

    def _agent(self, name: str, run: str | None = None) -> _Agent:
        agent = self._agents.pop(name, None) or _Agent(Story(name, self._keep, MOST_SHOTS))
        if run is not None and agent.run != run:
            agent = _Agent(Story(name, self._keep, MOST_SHOTS), agent.status, run)
        if len(self._agents) >= MOST_AGENTS:
            del self._agents[min(self._agents, key=self._claim_to_stay)]
        self._agents[name] = agent
        return agent

    def _claim_to_stay(self, name: str) -> tuple[bool, bool]:
        return self._agents[name].status == ONLINE, bool(self._agents[name].story.attempts)

    def _keep(self, part: Part) -> str:
        key = next(self._keys)
        self.parts[key] = as_json(part)
        self._room -= len(self.parts[key]) + _BYTES_BESIDE_A_PART
        while self._room < 0:
            self._room += len(self.parts.pop(next(iter(self.parts)))) + _BYTES_BESIDE_A_PART
        return key

    def view(self, name: str | None) -> Part:
        """Every agent in brief, and the story of that one, or else of the liveliest."""
        agents = sorted(self._agents.items(), key=lambda it: (it[1].status != ONLINE, it[0]))
        briefs = [
            {"name": key, "status": agent.status, "total": sum(_scores(agent))} for key, agent in agents
        ]
        if not agents:
            return {"agents": [], "story": None, "ignored": self.ignored}
        shown = self._agents.get(name or "") or self._agents[max(self._agents, key=self._claim_to_stay)]
        seconds = max(shown.story.seconds, shown.standing.seconds if shown.standing else 0)
        story = shown.story.outline() | {"scores": _scores(shown), "status": shown.status, "seconds": seconds}
        return {"agents": briefs, "story": story, "ignored": self.ignored}


def _scores(agent: _Agent) -> list[int]:
    return agent.standing.scores if agent.standing else agent.story.scores
