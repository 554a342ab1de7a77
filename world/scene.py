"""What is in a level at one moment, in metres with y up."""

from dataclasses import dataclass
from enum import StrEnum

from world.camera import Box, Camera

Point = tuple[float, float]
Outline = tuple[Point, ...]
"""The corners of a polygon without holes, in order. It need not be convex."""

SLING_SIZE = 6.65
"""The sling's width plus height in metres: the yardstick of every flight."""


class Page(StrEnum):
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"
    OTHER = "other"


class Bird(StrEnum):
    RED = "red"
    YELLOW = "yellow"
    BLUE = "blue"
    BLACK = "black"
    WHITE = "white"


class Material(StrEnum):
    WOOD = "wood"
    ICE = "ice"
    STONE = "stone"
    PIG = "pig"
    TNT = "tnt"
    PROP = "prop"


BUILDING_MATERIALS = (Material.ICE, Material.WOOD, Material.STONE)


class Shape(StrEnum):
    RECTANGLE = "rectangle"
    HOLLOW_RECTANGLE = "hollow rectangle"
    TRIANGLE = "triangle"
    HOLLOW_TRIANGLE = "hollow triangle"
    BALL = "ball"
    POLYGON = "polygon"


@dataclass(frozen=True, slots=True)
class Body:
    """Anything that a bird can move: a block, a pig, a crate of TNT or a prop."""

    material: Material
    shape: Shape
    x: float
    y: float
    """With `x`, the centre of the body's own box."""
    width: float
    height: float
    """With `width`, the size before turning. A ball has its diameter in both."""
    angle: float = 0.0
    """Radians, anticlockwise."""
    form: str = ""
    """Its name in the catalogue, such as "1x8" or "helmet"; empty if it is not in there."""
    health: float = 1.0
    """The share of its strength that is left."""
    corners: Outline = ()
    """For triangles and polygons: the outline around (x, y) before turning."""
    welds: tuple[int, ...] = ()
    """Two bodies with the same number here are welded together. A number 0 welds it to the terrain."""


@dataclass(frozen=True, slots=True)
class Scene:
    camera: Camera
    sling: Box
    """The box that the official client's MBR detector gives, which its aiming tables go with."""
    birds: tuple[Bird, ...]
    """The birds not yet fired, in firing order."""
    bodies: tuple[Body, ...]
    hills: tuple[Outline, ...] = ()
    """All that is fixed above the ground: hills, caves and platforms."""
    loaded: bool = True
    """Whether the first of `birds` sits on the sling."""

    @property
    def bird(self) -> Bird | None:
        """The bird on the sling."""
        return self.birds[0] if self.loaded and self.birds else None

    @property
    def pivot(self) -> Point:
        """Where a bird rests on the sling."""
        return self.sling.left + 0.5 * self.sling.width, self.sling.top - 0.65 * self.sling.width

    @property
    def pigs(self) -> tuple[Body, ...]:
        return self.made_of(Material.PIG)

    @property
    def tnt(self) -> tuple[Body, ...]:
        return self.made_of(Material.TNT)

    @property
    def blocks(self) -> tuple[Body, ...]:
        return self.made_of(Material.WOOD, Material.ICE, Material.STONE, Material.PROP)

    def made_of(self, *materials: Material) -> tuple[Body, ...]:
        return tuple(body for body in self.bodies if body.material in materials)


@dataclass(frozen=True, slots=True)
class FlyingBird:
    """A bird that has left the sling, or a white bird's egg."""

    bird: Bird
    x: float
    y: float
    is_egg: bool = False
