"""What `watch` knows of each agent on a broker. Whatever is published, it takes bounded memory."""

import itertools
import json
import secrets
from dataclasses import dataclass

from client.events import schema
from client.events.broker import EVENTS, LONGEST_NAME, LOST, OFFLINE, ONLINE, SCORES, STATUS
from lab.report.timeline import Part, Timeline, page_json
from world.errors import InputError

MOST_AGENTS = 32
MOST_SHOTS = 1000
LARGEST_MESSAGE = 1_000_000
PART_BYTES = 100_000_000
"""For the pictures and decisions of all agents together: about seven rounds. The oldest go first."""
_BYTES_BESIDE_A_PART = 200


@dataclass(slots=True)
class _WatchedAgent:
    timeline: Timeline
    status: str = ONLINE
    run: str | None = None
    number: int = 0
    """Of its last event."""
    retained: schema.ScoresRecord | None = None


class Dashboard:
    def __init__(self, part_bytes: int = PART_BYTES) -> None:
        self.parts: dict[str, str] = {}
        self.ignored = 0
        """How many messages made no sense."""
        self._room = part_bytes
        self._agents: dict[str, _WatchedAgent] = {}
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

    def mark_all_lost(self) -> None:
        """A broker that restarts sends no wills. Agents that still play will say so again."""
        for agent in self._agents.values():
            agent.status = LOST if agent.status == ONLINE else agent.status

    def _take(self, name: str, leaf: str, text: str) -> None:
        if leaf == STATUS and text in (ONLINE, OFFLINE, LOST):
            self._agent(name).status = text
        elif leaf in (STATUS, SCORES) and not text:  # how a retained message is cleared
            self._agents.pop(name, None)
        elif leaf == SCORES:
            scores = schema.checked(schema.ScoresRecord, json.loads(text), name)
            self._agent(name, scores.run).retained = scores
        elif leaf == EVENTS:
            message = json.loads(text)
            stamp = schema.checked(schema.StampRecord, message, name)
            event = schema.event_record(message, name)
            self._take_event(self._agent(name, stamp.run), stamp.number, event)
        else:
            raise InputError("no topic of ours")

    def _take_event(self, agent: _WatchedAgent, number: int, event: schema.EventRecord | None) -> None:
        if number == agent.number:  # sent again after a reconnect
            return
        if number != agent.number + 1:
            agent.timeline.leave_attempt()
            retained = agent.retained
            if event and retained and retained.level and retained.seconds <= event.seconds:
                agent.timeline.take(schema.LoadedRecord(**retained.model_dump()))
        agent.number = number
        if event:
            agent.timeline.take(event)

    def _agent(self, name: str, run: str | None = None) -> _WatchedAgent:
        agent = self._agents.pop(name, None) or _WatchedAgent(Timeline(name, self._store_part, MOST_SHOTS))
        if run is not None and agent.run != run:
            agent = _WatchedAgent(Timeline(name, self._store_part, MOST_SHOTS), agent.status, run)
        if len(self._agents) >= MOST_AGENTS:
            del self._agents[min(self._agents, key=self._priority)]
        self._agents[name] = agent
        return agent

    def _priority(self, name: str) -> tuple[bool, bool]:
        return self._agents[name].status == ONLINE, bool(self._agents[name].timeline.attempts)

    def _store_part(self, part: Part) -> str:
        key = next(self._keys)
        self.parts[key] = page_json(part)
        self._room -= len(self.parts[key]) + _BYTES_BESIDE_A_PART
        while self._room < 0:
            self._room += len(self.parts.pop(next(iter(self.parts)))) + _BYTES_BESIDE_A_PART
        return key

    def view(self, name: str | None) -> Part:
        """Every agent in brief, and the timeline of that one, or else of the liveliest."""
        agents = sorted(self._agents.items(), key=lambda it: (it[1].status != ONLINE, it[0]))
        briefs = [
            {"name": key, "status": agent.status, "total": sum(_scores(agent))} for key, agent in agents
        ]
        if not agents:
            return {"agents": [], "story": None, "ignored": self.ignored}
        shown = self._agents.get(name or "") or self._agents[max(self._agents, key=self._priority)]
        seconds = max(shown.timeline.seconds, shown.retained.seconds if shown.retained else 0)
        latest = {"scores": _scores(shown), "status": shown.status, "seconds": seconds}
        return {"agents": briefs, "story": shown.timeline.overview() | latest, "ignored": self.ignored}


def _scores(agent: _WatchedAgent) -> list[int]:
    return agent.retained.scores if agent.retained else agent.timeline.scores
