"""What has been seen since a shot, or since a level opened, and whether there is more to wait for."""

import math
from dataclasses import dataclass

from client.round.camera import CameraWatch
from protocol.messages import GameState
from vision.glance import STILL_GAP, Glance, is_level_still
from vision.view import Problem
from world.constants import POINTS_PER_PIG, POINTS_PER_UNUSED_BIRD
from world.scene import Bird, Page

# In seconds.
_FUSE = 3.0
_PASSING = 1.5
"""For points that float over the sling, or a page that fades in."""
_WAIT_AT_OPENING = 2.0
_WAIT_FOR_VIEW = 4.0
_WAIT_FOR_REMEDY = 1.0
_WAIT_FOR_STILLNESS = 12.0
_WAIT_FOR_BIRD = 20.0
_WAIT_FOR_WON_PAGE = 35.0


@dataclass
class RestDetector:
    start: float
    fired: Bird | None
    score_before: int | None
    camera: CameraWatch
    state: GameState = GameState.PLAYING
    look: Glance | None = None
    running_score: int | None = None
    remedied: float | None = None
    """When the last remedy for the view was tried."""
    saw_action: bool = False
    """Whether the sling was seen empty, or anything was seen to move."""
    _is_still: bool = False
    _has_rested: bool = False
    _score_without_pigs: int | None = None
    _last_motion: float = -math.inf
    _last_good_view: float = -math.inf
    _compared: tuple[Glance, float] | None = None

    def note(self, look: Glance, now: float) -> None:
        if self._compared is None or now - self._compared[1] >= STILL_GAP:
            self._is_still = self._compared is not None and is_level_still(self._compared[0], look)
            self.saw_action |= self._compared is not None and not self._is_still
            self._compared, self._last_motion = (look, now), self._last_motion if self._is_still else now
        if look.page is Page.PLAYING and look.score is not None:
            self._note_score(look, look.score)
        self.look = look
        self.saw_action |= look.sling is not None and not look.loaded
        self._last_good_view = self._last_good_view if self.problem else now
        self.camera.note(look, now)

    def _note_score(self, look: Glance, score: int) -> None:
        """The running score leaves out the bonus for unused birds, which comes once all is at rest."""
        if not look.pigs and self._score_without_pigs is not None:
            bonuses, points = divmod(max(0, score - self._score_without_pigs), POINTS_PER_UNUSED_BIRD)
            self._has_rested |= bonuses > 0 and not points  # the game has, even if the picture has not
            if self._has_rested:  # a block may yet break after a pause
                self.running_score = self._score_without_pigs + points
                return
        self.running_score = score
        self._score_without_pigs = None if look.pigs or look.problem else score
        self._has_rested = self._is_still and not (look.pigs or look.problem)

    @property
    def has_final_running_score(self) -> bool:
        """Whether it was read with no pig left and all at rest."""
        return self._has_rested

    @property
    def is_playing(self) -> bool:
        return self.state in (GameState.PLAYING, GameState.LOADING)

    @property
    def is_in_level(self) -> bool:
        """An end page can appear between the server's word and the picture."""
        has_ended = self.look is not None and self.look.page in (Page.WON, Page.LOST)
        return self.state is GameState.PLAYING and not has_ended

    @property
    def problem(self) -> str | None:
        if self.state is not GameState.PLAYING or self.look is None:
            return None
        return "the picture shows no level" if self.look.page is Page.OTHER else self.look.problem

    @property
    def is_ready(self) -> bool:
        return self.is_playing and bool(
            self.look and self.look.loaded and self.look.pigs and not self.problem
        )

    @property
    def may_have_won(self) -> bool:
        if self.fired is None or self.look is None or (self.look.pigs and not self.problem):
            return False
        if self.look.page in (Page.WON, Page.LOST):
            return self.look.page is Page.WON
        score, before = self.look.score, self.score_before
        return score is None or before is None or score - before >= POINTS_PER_PIG

    def is_settled(self, now: float) -> bool:
        # A black bird lies still while its fuse burns.
        return self._is_still and (self.fired is not Bird.BLACK or now - self._last_motion > _FUSE)

    def has_waited_for_view(self, now: float) -> bool:
        """Whether a bad view has had its time to pass by itself, as when the camera follows the bird."""
        if self.problem and now - self._last_good_view < _PASSING:
            return False
        if self.remedied is not None:
            return now - self.remedied > _WAIT_FOR_REMEDY
        if self.fired is None or self.problem is Problem.POP_UP:
            return now - self.start > _WAIT_AT_OPENING
        return now - self._last_motion > _WAIT_FOR_VIEW or now - self.start > _WAIT_FOR_STILLNESS

    def is_over(self, now: float) -> bool:
        waited = now - self.start
        if self.state is GameState.LOADING or self.may_have_won:
            return waited > _WAIT_FOR_WON_PAGE
        if now - (self.remedied or self.start) > _WAIT_FOR_BIRD:
            return True
        if self.fired is None:
            is_done = (self.is_ready and self.is_settled(now)) or waited > _WAIT_AT_OPENING
        else:
            is_done = bool(self.look and self.look.loaded) and (
                self.is_settled(now) or waited > _WAIT_FOR_STILLNESS
            )
        quiet_since = min(self._last_motion, self.start + _WAIT_FOR_STILLNESS)
        return is_done and self.camera.is_at_rest(now, quiet_since)
