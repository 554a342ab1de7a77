"""What the client can do about a bad view."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from client.round.rest_detector import RestDetector
from protocol import messages as m
from vision.glance import Glance, pan_between
from vision.sling import rough_scale
from vision.view import Problem
from world.camera import GROUND_ROW

NO_PIG = "no pig in view"

_PRESSING, _ZOOMING, _CLICKING = "closing a pop-up", "zooming out", "clicking"
_MOST_PRESSES = 3
"""A tutorial may have several pages."""
_USUAL_GROUND_PIXELS = 3
_USUAL_LARGEST_SCALE = 16.2
"""The narrowest levels are drawn at 15.4 px/m, and the sling tells the scale to within 5%."""


class Remedy(NamedTuple):
    name: str
    request: m.Request[Any]
    reason: str
    view: Glance
    """The one that it is meant to mend."""


class Remedies:
    def __init__(self) -> None:
        self.level = 0
        self._widest_views: defaultdict[int, list[Glance]] = defaultdict(list)
        """By level, those that zooming out has left as they were."""

    def next(self, detector: RestDetector, tried: Sequence[str]) -> Remedy | None:
        """`tried` names those that were tried since the shot or the load."""
        look, problem = detector.look, detector.problem
        if look is None or not detector.is_in_level:
            return None
        # A won page that is fading in has round buttons too, and one of them would throw the win away.
        may_press = look.problem is Problem.POP_UP or not detector.may_have_won
        if problem and may_press and look.close_button and tried.count(_PRESSING) < _MOST_PRESSES:
            press = m.Drag(*look.close_button, 0, 0)
            if press.is_allowed:
                return Remedy(_PRESSING, m.Shoot(press), problem, look)
        if _ZOOMING not in tried and (reason := self._reason_to_zoom_out(detector, look)):
            return Remedy(_ZOOMING, m.ZoomOut(), reason, look)
        if problem and _CLICKING not in tried:
            return Remedy(_CLICKING, m.ClickCentre(), problem, look)
        return None

    def note_result(self, remedy: Remedy, look: Glance) -> None:
        if remedy.name == _ZOOMING and pan_between(remedy.view, look) is not None:
            self._widest_views[self.level].append(replace(look, snapshot=None))

    def _reason_to_zoom_out(self, detector: RestDetector, look: Glance) -> str | None:
        if detector.problem:
            return None if look.problem is Problem.POP_UP else detector.problem
        is_widest = any(pan_between(it, look) is not None for it in self._widest_views[self.level])
        # With nothing to play, another try costs nothing.
        if not (look.pigs or detector.may_have_won) and not (is_widest and detector.fired):
            return NO_PIG
        if is_widest:
            return None
        if look.is_cut_off and not detector.fired:  # after a shot it may be a bird that rolls away
            return "the level runs off the screen"
        return "the view may be zoomed in" if may_be_zoomed_in(look) else None


def may_be_zoomed_in(look: Glance) -> bool:
    is_large = look.sling is not None and rough_scale(look.sling) > _USUAL_LARGEST_SCALE
    return is_large or abs(look.ground_y - GROUND_ROW) > _USUAL_GROUND_PIXELS
