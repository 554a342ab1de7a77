"""Try it with: fowlplay qualify --agent examples/look_ahead.py:LookAhead"""

from fowlplay import Agent, FittedAim, Shot, simulate


def shots_at_pigs(scene):
    pixels = [scene.camera.to_pixels((pig.x, pig.y)) for pig in scene.pigs]
    return [Shot(angle) for pixel in pixels for angle in FittedAim(scene).pulls_to(pixel)] or [Shot(0.8)]


def worth(scene, shot, depth):
    after = simulate(scene, shot)
    if after.is_over or depth == 1:
        return after.points + after.bonus
    return after.points + 0.9 * max(worth(after.scene, it, depth - 1) for it in shots_at_pigs(after.scene))


class LookAhead(Agent):
    def shoot(self, turn):
        return max(shots_at_pigs(turn.scene), key=lambda shot: worth(turn.scene, shot, depth=2))
