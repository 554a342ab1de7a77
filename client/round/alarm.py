"""Rings when the view has gone wrong and only the operator can help."""

from collections import deque

from client.events import Emit, Failed
from client.round.remedies import NO_PIG, may_be_zoomed_in
from client.round.rest_detector import RestDetector
from vision.glance import Glance, pan_between
from vision.view import Problem

# In seconds.
_PATIENCE, _LONG_PATIENCE = 12.0, 25.0
_RING_EVERY = 30.0

_LOOKS_AWAY = 3
"""The last one or two may be of the camera's way back."""


class Alarm:
    """Rings once the view has been bad for longer than its remedies take."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._opening: Glance | None = None
        """The attempt's first view at the present zoom."""
        self._since: float | None = None
        self._rang: float | None = None
        self._is_untried = True
        """Whether a level has ended in order, and the remedies for the next are still to come."""
        self._pigs_away: deque[int] = deque(maxlen=_LOOKS_AWAY)
        """How many were seen when the camera had last followed a bird away from the sling."""

    def note_load(self) -> None:
        self._opening = None
        self._pigs_away.clear()

    def note_rest(self, look: Glance) -> None:
        self._is_untried = False
        if self._opening is None or pan_between(self._opening, look) is None:
            self._opening = look

    def note(self, detector: RestDetector, now: float) -> None:
        self._is_untried |= not detector.is_playing
        if not detector.is_in_level or detector.look is None:
            return
        if detector.look.problem is Problem.NO_SLING:
            self._pigs_away.append(detector.look.pigs)
        self._is_untried &= detector.remedied is None
        trouble = self._trouble(detector, detector.look)
        if trouble is None:
            self._since = self._rang = None
            return
        self._since = now if self._since is None else self._since
        patience = _LONG_PATIENCE if self._may_pass(detector, detector.look, trouble) else _PATIENCE
        is_due = now - self._since >= patience and (self._rang is None or now - self._rang >= _RING_EVERY)
        if is_due and not self._is_untried:
            self._rang = now
            self._emit(Failed(f"{trouble}; look at the game's window", is_alarm=True))

    def _may_pass(self, detector: RestDetector, look: Glance, trouble: str) -> bool:
        """With the won page, or with the next load if rubble has hidden the sling."""
        if trouble == NO_PIG:
            return detector.may_have_won
        return self._opening is not None and look.problem is not Problem.POP_UP and not may_be_zoomed_in(look)

    def _trouble(self, detector: RestDetector, look: Glance) -> str | None:
        if detector.problem:
            return detector.problem
        # Rubble may roll off the screen, and the last pig may die, so the opening says more.
        opening = self._opening if self._opening and pan_between(self._opening, look) is not None else look
        has_hidden_pigs = 0 < look.pigs < max(self._pigs_away, default=0)
        if (opening.is_cut_off or has_hidden_pigs) and may_be_zoomed_in(look):
            return "the view is zoomed in and hides part of the level"
        may_hide_pigs = not opening.pigs or opening.is_cut_off or may_be_zoomed_in(look)
        return NO_PIG if may_hide_pigs and not look.pigs else None
