"""One attempt at a level, as the game in the browser would run it."""

import math
import random
from dataclasses import replace

from arena import art
from protocol.messages import Drag, GameState
from world.camera import Picture
from world.constants import POINTS_PER_UNUSED_BIRD, Physics
from world.engine import STEP
from world.flight import shot_from_release
from world.physics import Simulation
from world.scene import Point, Scene

_GRAB_PIXELS = 30
_AIM_NOISE = 0.002
_TRAIL_SPACING_PIXELS = 10

# In seconds.
_RELOAD = 1.0
_END_PAGE = 2.5
_LONGEST_SHOT = 25.0


class Game:
    """Time passes only in `advance`, so a game that nobody looks at costs nothing."""

    def __init__(self, scene: Scene, physics: Physics, chance: random.Random, now: float) -> None:
        self.state = GameState.PLAYING
        self._scene, self._chance = scene, chance
        self._simulation = Simulation(scene, physics)
        self._birds = scene.birds
        self._trail: list[Point] = []
        self._now = now
        self._launched = self._last_airborne = self._last_moving = -math.inf

    def close(self) -> None:
        self._simulation.close()

    @property
    def score(self) -> int:
        bonus = POINTS_PER_UNUSED_BIRD * len(self._birds) if self.state is GameState.WON else 0
        return self._simulation.points + bonus

    def advance(self, now: float) -> None:
        simulation = self._simulation
        while self._now + STEP <= now and self.state is GameState.PLAYING:
            if simulation.is_still:
                self._now = now
            else:
                simulation.step()
                self._now = self._last_moving = self._now + STEP
                self._follow_bird()
            is_decided = not self._birds or not simulation.pigs_left
            is_over = self._now > min(self._last_moving + _END_PAGE, self._launched + _LONGEST_SHOT)
            if is_over and is_decided:
                self.state = GameState.LOST if simulation.pigs_left else GameState.WON

    def drag(self, drag: Drag) -> None:
        """A press taps the bird in the air; if it is on the bird in the sling, the release fires that."""
        self.tap()
        pivot = self._scene.camera.to_pixels(self._scene.pivot)
        grabs_bird = (
            self._is_loaded and (drag.dx or drag.dy) and math.dist(pivot, (drag.x, drag.y)) < _GRAB_PIXELS
        )
        if grabs_bird and (shot := shot_from_release(self._scene, (drag.x + drag.dx, drag.y + drag.dy))):
            self._simulation.launch(
                self._birds[0], replace(shot, angle=self._chance.gauss(shot.angle, _AIM_NOISE))
            )
            self._birds, self._trail = self._birds[1:], []
            self._launched = self._last_airborne = self._now

    def tap(self) -> None:
        self._simulation.tap()

    def picture(self) -> Picture:
        if self.state is GameState.WON:
            return art.draw_won(self.score)
        if self.state is GameState.LOST:
            return art.draw_lost()
        bodies = tuple(self._simulation.bodies().values())
        scene = replace(self._scene, birds=self._birds, bodies=bodies, loaded=self._is_loaded)
        return art.draw_play(scene, self.score, self._simulation.flying(), self._trail)

    @property
    def _is_loaded(self) -> bool:
        return bool(self._birds) and self._now >= self._last_airborne + _RELOAD

    def _follow_bird(self) -> None:
        if not self._simulation.has_landed:
            self._last_airborne = self._now
        if (bird := self._simulation.free_flight()) is not None:
            last_x = self._trail[-1][0] if self._trail else self._scene.pivot[0]
            if (bird.real - last_x) * self._scene.camera.pixels_per_metre >= _TRAIL_SPACING_PIXELS:
                self._trail.append((bird.real, bird.imag))
