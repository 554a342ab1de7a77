"""One attempt at a level, as the game in the browser would run it."""

import math
import random
from dataclasses import replace

import numpy as np

from arena import art
from arena.camera import GameCamera
from protocol.messages import Drag, GameState
from world.camera import Picture
from world.constants import AIM_NOISE, POINTS_PER_UNUSED_BIRD, TAP_NOISE, Physics
from world.engines import STEP
from world.flight import grabs_bird, shot_from_release
from world.layout import Layout
from world.physics import Simulation
from world.scene import Point, Scene

_TRAIL_SPACING_PIXELS = 10

# In seconds.
_RELOAD = 1.0
_LONGEST_FOLLOW = 10.0
_END_PAGE = 2.5
_LONGEST_SHOT = 25.0
_MEAN_DAWDLE, _LONGEST_DAWDLE = 3.0, 10.0
"""After a win, the real game waits for motion too slight to see."""
_BONUS = 1.0
"""For each unused bird's points to appear."""
_COUNT_UP = 1.5


class Game:
    """Time passes only in `advance`, so a game that nobody looks at costs nothing."""

    def __init__(
        self,
        layout: Layout,
        physics: Physics,
        chance: random.Random,
        now: float,
        camera_chance: random.Random | None = None,
    ) -> None:
        """Without `camera_chance`, the camera is held still."""
        self.camera = GameCamera(layout.scene, camera_chance)
        self._scene, self._chance = layout.scene, chance
        self._simulation = Simulation(layout, physics)
        self._birds = layout.scene.birds
        self._trail: list[Point] = []
        self._bird_before: complex | None = None
        self._now = now
        self._launched = self._last_airborne = self._last_moving = -math.inf
        self._tap_due = self._ended = math.inf
        self._dawdle = min(chance.expovariate(1 / _MEAN_DAWDLE), _LONGEST_DAWDLE)

    def close(self) -> None:
        self._simulation.close()

    @property
    def is_cleared(self) -> bool:
        return not self._simulation.pigs_left

    @property
    def state(self) -> GameState:
        if self._now < self._page_time:
            return GameState.PLAYING
        return GameState.WON if self.is_cleared else GameState.LOST

    @property
    def points(self) -> int:
        return self._simulation.points

    @property
    def score(self) -> int:
        paid = int(min(max(0, self._now - self._ended) / _BONUS, len(self._birds)))
        return self.points + POINTS_PER_UNUSED_BIRD * paid

    @property
    def winning_score(self) -> int:
        """With the bonus for every bird that is left."""
        return self.points + POINTS_PER_UNUSED_BIRD * len(self._birds)

    @property
    def is_counting_up(self) -> bool:
        """Whether the number on the won page is still climbing."""
        return self._now < self._page_time + _COUNT_UP

    def advance(self, now: float) -> None:
        simulation = self._simulation
        while self._now + STEP <= now and self._ended == math.inf:
            if simulation.is_still:
                self._now = now
            else:
                if self._now + STEP / 2 >= self._tap_due:
                    self._tap_due = math.inf
                    simulation.tap()
                simulation.step()
                self._now = self._last_moving = self._now + STEP
                self._follow_bird()
                if simulation.is_still or self._now > self._launched + _LONGEST_FOLLOW:
                    self.camera.come_back(self._now)
            if self._now > self._end_time:
                self._ended = self._end_time
        if self._ended < math.inf:
            self._now = now

    def drag(self, drag: Drag) -> str | None:
        """A press taps the bird in the air; if it is on the bird in the sling, the release fires that.

        Gives the reason if no bird is fired.
        """
        if not (drag.dx or drag.dy) or not self._is_loaded:
            self.tap()
            return "the drag has no length" if self._is_loaded else "no bird is on the sling"
        self._simulation.tap()
        if not grabs_bird(self._in_view, (drag.x, drag.y)):
            return "the drag does not start on the bird" + ", in the zoomed-in view" * (self.camera.zoom > 1)
        shot = shot_from_release(self._in_view, (drag.x + drag.dx, drag.y + drag.dy))
        if shot is None:
            return "the drag ends on the sling"
        self._simulation.launch(
            self._birds[0], replace(shot, angle=self._chance.gauss(shot.angle, AIM_NOISE))
        )
        self._birds, self._trail, self._tap_due = self._birds[1:], [], math.inf
        self._launched = self._last_airborne = self._now
        self.camera.follow(self._now)
        return None

    def pixels_beside_sling(self, drag: Drag) -> float:
        """How far to the left or right of the sling's pivot the drag starts, in the view of this moment."""
        return abs(drag.x - float(self._in_view.camera.to_pixels(self._scene.pivot)[0]))

    def tap(self) -> None:
        delay = self._chance.gauss(self._simulation.physics.flight.tap_delay, TAP_NOISE)
        self._tap_due = min(self._tap_due, self._now + delay)

    def picture(self, has_pop_up: bool = False) -> Picture:
        if self.state is GameState.WON:
            return art.draw_won(int(self.score * min(1, (self._now - self._page_time) / _COUNT_UP)))
        if self.state is GameState.LOST:
            return art.draw_lost()
        bodies = tuple(self._simulation.bodies().values())
        scene = replace(
            self._scene, camera=self.camera.on_sling, birds=self._birds, bodies=bodies, loaded=self._is_loaded
        )
        pan = self.camera.pan(self._now)
        return art.draw_play(scene, self.score, self._simulation.flying(), self._trail, pan, has_pop_up)

    @property
    def _in_view(self) -> Scene:
        return replace(self._scene, camera=self.camera.view(self._now))

    @property
    def _end_time(self) -> float:
        """When the game will stop, if nothing moves before."""
        if self._birds and not self.is_cleared:
            return math.inf
        quiet = _END_PAGE + self._dawdle * self.is_cleared
        return min(self._last_moving + quiet, self._launched + _LONGEST_SHOT)

    @property
    def _page_time(self) -> float:
        return self._ended + _BONUS * len(self._birds)

    @property
    def _is_loaded(self) -> bool:
        return bool(self._birds) and self._ended > self._now >= self._last_airborne + _RELOAD

    def _follow_bird(self) -> None:
        if not self._simulation.has_landed:
            self._last_airborne = self._now
        before, bird = self._bird_before, self._simulation.free_flight()
        self._bird_before = bird
        x = self._trail[-1][0] if self._trail else self._scene.pivot[0]
        x += _TRAIL_SPACING_PIXELS / self._scene.camera.pixels_per_metre
        if before is not None and bird is not None and before.real < x <= bird.real:
            self._trail.append((x, float(np.interp(x, (before.real, bird.real), (before.imag, bird.imag)))))
