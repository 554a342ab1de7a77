"""Tells when the game's camera has come to rest, from where the sling is in each picture."""

from vision.glance import CAMERA_CREEP, STILL_GAP, Glance, is_same_view, pan_between

_LONGEST_STAY = 4.0
"""Seconds of quiet after which a camera that has followed the bird is taken to stay where it is."""


class CameraWatch:
    """For one attempt. The camera follows a bird to the right, stands there a while, and mostly comes back.

    So two pictures with the sling in one place do not show that it is at rest, unless that place is its home.
    """

    def __init__(self) -> None:
        self._home: Glance | None = None
        """Where it has rested with the sling furthest to the right."""
        self._latest: Glance | None = None
        self._stop: Glance | None = None
        self._stopped = 0.0

    def note(self, look: Glance, now: float) -> None:
        self._latest = look
        if self._stop is None or not is_same_view(self._stop, look):
            self._stop, self._stopped = look, now

    def is_at_rest(self, now: float, quiet_since: float) -> bool:
        """`quiet_since` is when the level last moved."""
        pan = self._pan_from_home
        if pan is not None and abs(pan) <= CAMERA_CREEP:
            return True
        if self._home is None or (pan or 0) > 0:
            return now - self._stopped >= STILL_GAP
        return now - max(self._stopped, quiet_since) >= _LONGEST_STAY

    def note_rest(self) -> None:
        pan = self._pan_from_home
        if self._latest and self._latest.sling and (pan is None or pan > 0):
            self._home = self._latest

    @property
    def _pan_from_home(self) -> int | None:
        return pan_between(self._home, self._latest) if self._home and self._latest else None
