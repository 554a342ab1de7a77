"""The fast models work out where bombs and fish are. These move every sprite every tick, and must agree."""

from dataclasses import dataclass
from random import Random

import pytest

from benchmarks.gvgai.crossfire import Crossfire
from benchmarks.gvgai.game import CELL, FIRE, HEADINGS, LOST, NOTHING, OUTCOME, PLAYING, RIGHT, SCORE, WON
from benchmarks.gvgai.jaws import Jaws


@dataclass(eq=False)
class Sprite:
    kind: str
    x: int
    y: int
    heading: tuple = (0, 0)
    waits: bool = False

    def move(self, pixels):
        if not self.waits:
            self.x, self.y = self.x + pixels * self.heading[0], self.y + pixels * self.heading[1]
        self.waits = False


class Board:
    def __init__(self, rows):
        self.size = 800 // len(rows[0])
        self.last_x, self.last_y = (len(rows[0]) - 1) * self.size, (len(rows) - 1) * self.size
        self.sprites = [
            Sprite(letter, x * self.size, y * self.size, HEADINGS[RIGHT])
            for y, row in enumerate(rows)
            for x, letter in enumerate(row)
            if letter != "."
        ]
        (self.avatar,) = self.all("A")
        self.score = self.shells = 0

    def all(self, *kinds):
        return [it for it in self.sprites if it.kind in kinds]

    def touching(self, one, *kinds):
        return [it for it in self.all(*kinds) if max(abs(it.x - one.x), abs(it.y - one.y)) < self.size]

    def outside(self, sprite):
        return not (0 <= sprite.x <= self.last_x and 0 <= sprite.y <= self.last_y)

    def move_unless_blocked(self, sprite, heading, pixels):
        sprite.heading = heading
        sprite.move(pixels)
        if self.outside(sprite) or self.touching(sprite, "w"):
            sprite.move(-pixels)

    def remove(self, dead):
        self.sprites = [it for it in self.sprites if it not in dead]


def crossfire_tick(board, tick, action, chance):
    if action != NOTHING:
        board.move_unless_blocked(board.avatar, HEADINGS[action], 25)
    for bomb in board.all("bomb"):
        bomb.move(22)
    for turret in board.all("t"):
        if tick % 3 == 0 and (draw := chance.random()) < 0.4:
            board.sprites.append(Sprite("bomb", turret.x, turret.y, HEADINGS[int(draw * 10)], waits=True))
        if tick % 3 == 2:
            board.move_unless_blocked(turret, HEADINGS[chance.getrandbits(2)], 2)
    hits, won = len(board.touching(board.avatar, "bomb")), bool(board.touching(board.avatar, "g"))
    board.score += 5 * won - hits
    board.remove([bomb for bomb in board.all("bomb") if board.touching(bomb, "w")])
    return WON if won else LOST if hits else PLAYING


def jaws_tick(board, tick, action, chance):
    avatar = board.avatar
    for sprite in board.all("torpedo", "fish"):
        sprite.move(38 if sprite.kind == "torpedo" else 3)
    chased = avatar.x, avatar.y
    if action == FIRE:
        board.sprites.append(Sprite("torpedo", avatar.x, avatar.y, avatar.heading))
        board.sprites[-1].move(38)
    elif action != NOTHING:
        pixels = 38 * (avatar.heading == HEADINGS[action])
        chased = [at + pixels * way for at, way in zip(chased, HEADINGS[action], strict=True)]
        board.move_unless_blocked(avatar, HEADINGS[action], pixels)
    for shark in board.all("shark"):
        x, y = chased[0] - shark.x, chased[1] - shark.y
        nearer = [(a, b) for a, b in HEADINGS[::-1] if abs(x - a) + abs(y - b) < abs(x) + abs(y)]
        second = len(nearer) == 2 and chance.random() >= 0.5
        board.move_unless_blocked(shark, nearer[second] if nearer else HEADINGS[chance.getrandbits(2)], 3)
    for hole in board.all("3"):
        hole.kind = "shark" if chance.random() < 0.025 else "3"
    for hole in board.all("1") + board.all("2"):
        if tick % 10 == 0 and chance.random() < 0.1:
            board.sprites.append(Sprite("fish", hole.x, hole.y, (1 if hole.kind == "2" else -1, 0), True))

    dead = [it for it in board.all("torpedo", "fish") if board.outside(it)]
    for fish in board.all("fish"):
        if board.touching(fish, "torpedo"):
            dead.append(fish)
            board.sprites.append(Sprite("shell", fish.x, fish.y))
            board.score += 1
    dead += [it for it in board.all("torpedo") if board.touching(it, "fish", "shark")]
    fangs, shells = board.touching(avatar, "fang"), board.touching(avatar, "shell")[: 20 - board.shells]
    board.score += 1000 * len(fangs) + len(shells)
    board.shells += len(shells)
    sharks = board.touching(avatar, "shark")
    if sharks and board.shells >= 15:
        dead += sharks
        board.sprites.append(Sprite("fang", avatar.x, avatar.y))
    killed = board.touching(avatar, "fish") or (sharks and board.shells <= 15)
    board.remove(dead + fangs + shells)
    return LOST if killed else WON if tick == 1000 else PLAYING


MAZE = ["w" * 31, "wA..t..w....t".ljust(30, ".") + "w", "w.t......t..g".ljust(30, ".") + "w"]
MAZE += ["w...w.t".ljust(30, ".") + "w", "w" * 31]
SEA = ["2" + "." * 19 + "1", "2" + "A".center(19, ".") + "1", "." * 20 + "1", "2.3".ljust(21, ".")]


@pytest.mark.parametrize(
    ("kind", "rows", "tick_sprites", "ticks", "least_score"),
    [(Crossfire, MAZE, crossfire_tick, 300, 5), (Jaws, SEA, jaws_tick, 1800, 1000)],
    ids=["crossfire", "jaws"],
)
def test_the_fast_model_agrees_with_moving_every_sprite(kind, rows, tick_sprites, ticks, least_score):
    """The avatar is revived, so that the late game is reached."""
    game, player = kind("\n".join(rows)), Random(1)
    board, state, ours, theirs = Board(rows), game.start, Random(2), Random(2)
    outcomes, highest = set(), 0
    for tick in range(ticks):
        action = player.choice([*game.moves, NOTHING, RIGHT if tick % 200 < 100 else RIGHT - 1])
        before, state = state[SCORE], game.step(state, action, ours)
        assert state[OUTCOME] == tick_sprites(board, tick, action, theirs)
        assert (state[SCORE], game.corners[state[CELL]]) == (board.score, (board.avatar.x, board.avatar.y))
        assert sorted(game.movables(state)) == sorted((it.x, it.y) for it in board.all("bomb", "fish"))
        assert sorted(game.resources(state)) == sorted((it.x, it.y) for it in board.all("shell", "fang"))
        outcomes.add(state[OUTCOME])
        highest = max(highest, state[SCORE] - before)
    assert outcomes == {PLAYING, WON, LOST}
    assert highest >= least_score
