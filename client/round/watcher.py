"""Judges from screenshots when a shot has played out, which saves most of the server's fixed 15 s."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from client.events import Emit, Failed, Saw
from client.round.alarm import Alarm
from client.round.camera import CameraWatch
from client.round.deadline_thread import DeadlineThread
from client.round.link import Link
from client.round.remedies import Remedies
from client.round.rest import Rest, is_same_scene
from client.round.rest_detector import RestDetector
from client.round.timing import RoundTime
from protocol import messages as m
from protocol.clock import Clock
from vision.glance import Glance, glance, is_same_view, is_still
from vision.sight import Sight, see
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.scene import Bird, Page

# In seconds.
_POLL, _POLL_FOR_CAMERA, _POLL_FOR_OPERATOR = 0.35, 0.05, 1.0
_LONGEST_LOOK, _LONGEST_REMEDY = 4.0, 2.5
_WAIT_FOR_COUNT, _BEFORE_A_LOAD = 4.0, 1.0
_LOAD, _REPLAY = 10.0, 60.0
"""Enough for a load and the list of scores after it, and to win a level again after a drop."""

Reading = TypeVar("Reading", Glance, Sight)


class Watcher:
    def __init__(
        self, link: Link, clock: Clock, time: RoundTime, emit: Emit, on_cleared: Callable[[], None]
    ) -> None:
        self.has_shots_to_replay = False
        """The next of them is then fired before time is up, even if things still move."""
        self._on_cleared = on_cleared
        self._link, self._clock, self._time, self._emit = link, clock, time, emit
        self._eyes = DeadlineThread("vision", _LONGEST_LOOK, clock, emit)
        self._camera, self._remedies, self._alarm = CameraWatch(), Remedies(), Alarm(emit)
        self._detector = RestDetector(0, None, None, self._camera)

    def close(self) -> None:
        self._eyes.close()

    @property
    def saw_no_pig_left(self) -> bool:
        """After a shot that killed one: in the last picture, or at rest before the view was hidden."""
        detector = self._detector
        return detector.may_have_won and (not detector.problem or detector.has_final_running_score)

    @property
    def running_score(self) -> int | None:
        return self._detector.running_score

    @property
    def has_final_running_score(self) -> bool:
        return self._detector.has_final_running_score

    @property
    def saw_action(self) -> bool:
        """Since the last shot."""
        return self._detector.saw_action

    async def wait_for_opening(self, level: int) -> Rest:
        self._camera, self._remedies.level = CameraWatch(), level
        self._alarm.note_load()
        return await self.wait_for_rest()

    async def wait_for_rest(self, fired: Bird | None = None, score_before: int | None = None) -> Rest:
        """Returns when the level has ended, the next bird can be fired, or patience has run out."""
        rest = await self._rest(fired, score_before)
        self._emit(Saw(rest.picture, rest.sight))
        return rest

    async def look_again(self, rest: Rest, has_fired: bool) -> Rest:
        """How things stand just before a shot. It has the same picture unless something has changed."""
        picture = await self._screenshot()
        look = await self._glance(picture)
        if is_same_view(rest.look, look) and (
            is_still(rest.look, look) or is_same_scene(rest.sight.scene, (await self._see(picture)).scene)
        ):
            return rest.crept_to(look)
        return await self._rest(Bird.RED if has_fired else None, rest.sight.score)

    async def wait_for_operator(self, seconds: float) -> None:
        """Until the view can be played, or for so long."""
        detector = self._new_detector(None, None)
        while self._clock.now() - detector.start < seconds and detector.is_playing and not detector.is_ready:
            await self._clock.sleep(_POLL_FOR_OPERATOR)
            await self._poll(detector)

    async def wait_for_time_up(self, has_fired: bool) -> None:
        """Returns if the level ends first, or if the server plays on. Only a question learns of either."""
        while self._time.is_too_late_to_shoot and await self._link.ask(m.State()) is m.GameState.PLAYING:
            await self.pause(_POLL_FOR_OPERATOR, may_win=has_fired)

    async def pause(self, seconds: float, may_win: bool) -> None:
        """If the round ends meanwhile, it has the server look out for a win."""
        if may_win and self._time.until_last_moment <= seconds:
            await self._clock.sleep(self._time.until_last_moment)
            # The server sees a safe shot through, past time-up, and then records a win.
            await self._link.ask(m.Shoot(m.EMPTY_DRAG, safe=True))
            seconds = _POLL_FOR_CAMERA
        await self._clock.sleep(seconds)

    def _new_detector(self, fired: Bird | None, score_before: int | None) -> RestDetector:
        self._detector = RestDetector(self._clock.now(), fired, score_before, self._camera)
        return self._detector

    async def _rest(self, fired: Bird | None, score_before: int | None) -> Rest:
        detector = self._new_detector(fired, score_before)
        picture = await self._watch_and_mend(detector)
        look = detector.look or Glance(Page.OTHER)
        if detector.is_playing and not detector.problem:
            self._camera.note_rest()
            self._alarm.note_rest(look)
        is_counted = detector.state is m.GameState.WON and self._is_worth_counting(detector)
        if is_counted:
            picture, is_counted = await self._final_count(picture)
        sight = await self._see(picture)
        final_score = sight.score if is_counted else None
        return Rest(
            detector.state,
            picture,
            look,
            sight,
            detector.running_score,
            detector.is_ready,
            detector.problem,
            final_score,
        )

    def _is_worth_counting(self, detector: RestDetector) -> bool:
        """A drop before the load loses the win. When it is too late for a replay, the load goes first."""
        left = self._time.left
        return not (detector.has_final_running_score and _LOAD < left < _REPLAY)

    async def _watch_and_mend(self, detector: RestDetector) -> Picture:
        tried: list[str] = []

        def is_view_bad() -> bool:
            is_bad = detector.problem or self._remedies.next(detector, tried)
            return bool(is_bad) and detector.has_waited_for_view(self._clock.now())

        picture = await self._watch(detector, is_view_bad)
        while remedy := self._remedies.next(detector, tried):
            if detector.fired and self._time.until_last_moment < _LONGEST_REMEDY:
                break  # it would take the last moment, in which a win can still be recorded
            tried.append(remedy.name)
            self._emit(Failed(f"{remedy.name}: {remedy.reason}"))
            await self._link.ask(remedy.request)
            detector.remedied = self._clock.now()
            picture = await self._watch(detector, is_view_bad)
            self._remedies.note_result(remedy, detector.look or remedy.view)
        if detector.problem and detector.may_have_won:
            picture = await self._watch(
                detector, lambda: bool(detector.problem) and not detector.may_have_won
            )
        return picture

    async def _watch(self, detector: RestDetector, ends_early: Callable[[], bool]) -> Picture:
        while True:
            picture = await self._poll(detector)
            now = self._clock.now()
            is_hurried = self.has_shots_to_replay and self._time.until_last_moment < 2 * _POLL
            if not detector.is_playing or detector.is_over(now) or ends_early():
                return picture
            if is_hurried and detector.is_ready:
                return picture
            seconds = _POLL_FOR_CAMERA if detector.is_ready and detector.is_settled(now) else _POLL
            await self.pause(seconds, may_win=detector.fired is not None)

    async def _poll(self, detector: RestDetector) -> Picture:
        detector.state = await self._link.ask(m.State())
        picture = await self._screenshot()
        # To leave on one garbled byte could cost a win.
        if not detector.is_playing and await self._link.ask(m.State()) is not detector.state:
            detector.state = m.GameState.PLAYING
        if detector.is_playing:
            was_cleared = self.saw_no_pig_left
            detector.note(await self._glance(picture), self._clock.now())
            if self.saw_no_pig_left and not was_cleared:
                self._on_cleared()
        self._alarm.note(detector, self._clock.now())
        return picture

    async def _final_count(self, picture: Picture) -> tuple[Picture, bool]:
        """Also tells whether the won page's number has stopped. The server would wait for that too."""
        deadline, score = self._clock.now() + min(_WAIT_FOR_COUNT, self._time.left - _BEFORE_A_LOAD), None
        while self._clock.now() < deadline:
            before, score = score, (await self._glance(picture)).score
            if score == before:
                return picture, True
            await self._clock.sleep(_POLL / 2)
            picture = await self._screenshot()
        return picture, False

    async def _screenshot(self) -> Picture:
        frame = await self._link.ask(m.Screenshot())
        return np.frombuffer(frame.rgb, np.uint8).reshape(frame.height, frame.width, 3)

    async def _glance(self, picture: Picture) -> Glance:
        return await self._read(glance, picture, Glance(Page.OTHER))

    async def _see(self, picture: Picture) -> Sight:
        return await self._read(see, picture, Sight(Page.OTHER))

    async def _read(
        self, reader: Callable[[Picture], Reading], picture: Picture, nothing: Reading
    ) -> Reading:
        if picture.shape[:2] != (SCREEN_HEIGHT, SCREEN_WIDTH):
            size = f"{picture.shape[1]} x {picture.shape[0]}"
            reason = f"the screenshot is {size}; the game must be {SCREEN_WIDTH} x {SCREEN_HEIGHT}"
            self._emit(Failed(reason, is_alarm=True))
            return nothing
        return await self._eyes.ask("read a picture", lambda: reader(picture), _LONGEST_LOOK) or nothing
