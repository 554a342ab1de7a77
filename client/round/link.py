"""Keeps a team talking to its server through stalls, nonsense and drops."""

import itertools
import math
import socket
from typing import Any, cast

from client.events import Emit, Failed
from client.round.timing import RoundTime
from protocol import messages as m
from protocol.clock import Clock
from protocol.connection import Connection
from protocol.errors import BadReply, PeerGone, Stalled, TeamRefused, TimeUp

# In seconds.
_REPORT_EVERY = 20.0
_USUAL_PATIENCE = 5.0
_LEAST_PATIENCE = 1.0
_FIRST_PATIENCE = 2.3
"""The first reply takes up to 2 s after Start. Should it be lost, the next one starts our clock in time."""
_RETRY = 1.0
_READING_A_SCORE = 1.0
"""The least that the server adds to a load or a safe shot when it records a win."""
_NEARLY_OVER = 5.0
_AFTER_THE_END = 600.0
"""How long past our deadline a server that is gone may still come back for a new round."""

_QUERIES = (m.Screenshot, m.State, m.CurrentLevel, m.MyScores, m.BestScores)
_MOST_NONSENSE = 20
"""Answers in a row to the simplest question. Only a new connection, which may wipe our scores, is left."""
_MOST_TRIES = 5


class Link:
    """`ask` raises only TimeUp, and PeerGone after a real drop."""

    def __init__(self, host: str, port: int, team: int, clock: Clock, time: RoundTime, emit: Emit) -> None:
        self._host, self._port, self._team = host, port, team
        self._clock, self._time, self._emit = clock, time, emit
        self._connection: Connection | None = None
        self._has_joined = self._is_admitted = self._has_rejoined = self._is_in_step = False
        self._unanswered_since = math.inf
        """When we joined, until the server's first reply."""
        self.has_stalled = False
        """Whether the server was silent for too long during the latest `ask`, however that ended."""
        self.has_recorded_win = False
        """Whether the latest shot, or a load since, took as long as it does with a won page to read.

        After time-up, there is no other sign of that.
        """

    @property
    def is_admitted(self) -> bool:
        """Whether the server has answered since we joined, which it does only after Start or Recon."""
        return self._connection is not None and self._is_admitted

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    async def join(self) -> m.RoundInfo:
        """Keeps trying until the server is up. Every connection is used, so none wastes a place."""
        refusals, next_report = 0, self._clock.now()
        while True:
            self.close()
            try:
                self._connection = await Connection.open(self._host, self._port, self._clock)
                opened = self._clock.now()
                match = await self._configure(self._connection)
            except (PeerGone, BadReply, TeamRefused) as error:
                refusals += not isinstance(error, PeerGone)
                if self._is_hopeless(error, refusals):
                    raise
                if self._clock.now() >= next_report:
                    next_report = self._clock.now() + _REPORT_EVERY
                    self._emit(Failed(f"{error}; trying again", is_alarm=True))
                await self._clock.sleep(_RETRY)
            else:
                self._has_rejoined, self._has_joined, self._is_admitted = self._has_joined, True, False
                self._unanswered_since = min(self._unanswered_since, opened)
                return match

    def _is_hopeless(self, error: Exception, refusals: int) -> bool:
        if self._has_joined:
            return self._time.left < -_AFTER_THE_END
        is_misspelt = isinstance(error.__cause__, socket.gaierror | UnicodeError)
        return is_misspelt or refusals >= _MOST_TRIES

    async def _configure(self, connection: Connection) -> m.RoundInfo:
        patience, self._is_in_step = _USUAL_PATIENCE, True
        while True:
            try:
                return await connection.ask(m.Configure(self._team), patience)
            except Stalled:
                self._emit(Failed("the server does not answer; its four places may be taken", is_alarm=True))
                patience, self._is_in_step = _REPORT_EVERY, False

    async def ask(self, request: m.Request[m.Reply]) -> m.Reply:
        """A question is repeated until it is answered. A command is sent once, and then taken as done."""
        self.has_stalled = False
        if self._connection is None:
            raise PeerGone("not connected")
        asked, has_heard_time_up = self._clock.now(), False
        for tries in itertools.count():
            await self._get_in_step(self._connection, request, asked, has_heard_time_up)
            if tries and not isinstance(request, _QUERIES):
                break
            if tries >= _MOST_TRIES and not self._is_admitted:
                # The number of levels may have been garbled, and a new connection has nothing to lose.
                raise PeerGone(f"the server's replies to {request} make no sense")
            self._is_in_step = has_heard_time_up = False
            sent = self._clock.now()
            try:
                reply = await self._exchange(self._connection, request, tries)
            except TimeUp:
                has_heard_time_up = True  # one garbled byte must not end the round
            except BadReply as error:
                self._emit(Failed(str(error), is_alarm=tries >= _MOST_TRIES))
                await self._clock.sleep(min(tries, _USUAL_PATIENCE))
            except Stalled:
                self._note_stall(request, asked)
            else:
                self._is_admitted = self._is_in_step = True
                self._time.note_that_play_goes_on(sent)
                return reply
        return cast(m.Reply, True)

    async def _exchange(self, connection: Connection, request: m.Request[m.Reply], tries: int) -> m.Reply:
        """Even a garbled reply tells something, by when it comes."""
        sent = self._clock.now()
        try:
            return await connection.ask(request, self._patience_for(request) * 2 ** min(tries, 6))
        finally:
            self._note_admission(connection)
            if isinstance(request, m.LoadLevel | m.Shoot):
                self.has_recorded_win &= isinstance(request, m.LoadLevel)  # a safe shot may have done it
                self.has_recorded_win |= self._clock.now() - sent >= _seconds_with_a_win(request)

    def _note_admission(self, connection: Connection) -> None:
        if self._unanswered_since < math.inf and connection.admitted_at is not None:
            rejoined = self._unanswered_since if self._has_rejoined else None
            self._time.note_admission(connection.admitted_at, rejoined)
            self._unanswered_since = math.inf

    async def _get_in_step(
        self, connection: Connection, request: m.Request[Any], asked: float, has_heard_time_up: bool
    ) -> None:
        nonsense = doubts = 0
        while not self._is_in_step:
            try:
                await connection.resynchronise(_USUAL_PATIENCE if has_heard_time_up else _REPORT_EVERY)
                self._is_in_step = True
            except TimeUp:
                doubts += 1  # by our own clock it may be too early
                if self._time.left < _NEARLY_OVER or doubts >= _MOST_TRIES:
                    raise
            except BadReply as error:
                nonsense += 1
                if nonsense >= _MOST_NONSENSE:
                    raise PeerGone(f"the server sends only nonsense: {error}") from error
            except (Stalled, PeerGone) as error:
                if has_heard_time_up and self._time.left < _NEARLY_OVER:
                    raise TimeUp("time is up") from error
                if isinstance(error, PeerGone):
                    raise
                self._note_stall(request, asked)
            finally:
                self._note_admission(connection)

    def _patience_for(self, request: m.Request[Any]) -> float:
        if not self._is_admitted:
            return _FIRST_PATIENCE
        # Near the end, a lost reply must leave time to have a win recorded.
        usual = min(_USUAL_PATIENCE, max(_LEAST_PATIENCE, self._time.until_last_moment))
        if isinstance(request, m.Shoot):
            return usual + request.shot.tap_ms / 1000 + _REPORT_EVERY * request.safe
        return _REPORT_EVERY if isinstance(request, m.LoadLevel | m.Restart) else usual

    def _note_stall(self, request: m.Request[Any], asked: float) -> None:
        self.has_stalled = True
        seconds = self._clock.now() - asked
        if not self._is_admitted:
            self._emit(Failed(f"waiting, for {seconds:.0f} s now, for the operator to press Start or Recon"))
        elif isinstance(request, m.LoadLevel):
            reason = (
                f"level {request.level} has not loaded after {seconds:.0f} s; it may be locked in the game"
            )
            self._emit(Failed(reason, is_alarm=True))
        else:
            reason = f"still waiting, after {seconds:.0f} s, for the reply to {request}"
            self._emit(Failed(reason, is_alarm=seconds >= _REPORT_EVERY))


def _seconds_with_a_win(request: m.LoadLevel | m.Shoot) -> float:
    if isinstance(request, m.LoadLevel):
        return _READING_A_SCORE
    return request.shot.tap_ms / 1000 + m.SAFE_WAIT + _READING_A_SCORE if request.safe else math.inf
