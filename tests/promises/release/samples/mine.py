from fowlplay import Agent, Shot, Trajectories, Turn


class HighestPig(Agent):
    def shoot(self, turn: Turn) -> Shot:
        pig = max(turn.scene.pigs, key=lambda pig: pig.y)
        target = turn.scene.camera.to_pixels((pig.x, pig.y))
        angles = Trajectories.of(turn.scene).pulls_to(target)
        return Shot(angles[0] if angles else 0.8)
