"""Which constants of collisions and blasts are fitted: few, since more only fit the levels at hand."""

from collections.abc import Sequence

from lab.train.physics.descent import Factor, descend
from lab.train.physics.loss import Example
from lab.workers import Mapper
from world.constants import Physics
from world.scene import Bird, Material

_FEWEST_SHOTS, _FEWEST_FOR_A_FACTOR = 40, 10
_GENERATIONS = 8
_TRIALS_AN_EXAMPLE, _MOST_TRIALS = 6, 1500

_FACTORS: list[tuple[set[Bird | Material], Factor]] = [
    (set(), {"body_blow": 1}),
    (set(), {"breeds.*.density": 1, "bird_blow": -1}),  # the films fix how much damage a bird does
    (set(), {"breeds.*.follow_through.*": 1}),
    (set(), {"substances.[wis]*.angular_damping": 1}),
    (set(), {"substances.[ws]*.friction": 1}),
    ({Material.STONE}, {"substances.stone.density": 1}),
    ({Material.PIG}, {"substances.pig.density": 1}),
    ({Material.PIG}, {"substances.pig.toughness": 1}),
    ({Bird.BLUE, Material.ICE}, {"breeds.blue.damage.ice": 1}),
    ({Bird.YELLOW, Material.WOOD}, {"breeds.yellow.damage.wood": 1}),
    ({Bird.YELLOW, Material.WOOD}, {"breeds.yellow.follow_through.wood": 1}),
]
"""Each with the birds and materials that a shot needs to tell of it."""
_BLAST_FACTORS: list[tuple[set[Bird | Material], Factor]] = [
    ({Bird.BLACK, Material.STONE}, {"breeds.black.damage.stone": 1}),
    *(
        ({cause}, {f"{blast}_blast.{trait}": 1})
        for cause, blast in ((Bird.BLACK, "black"), (Bird.WHITE, "egg"), (Material.TNT, "tnt"))
        for trait in ("push", "damage_radius")
    ),
]


def fit_collisions(
    start: Physics, examples: Sequence[Example], mapper: Mapper, generations: int | None = None, seed: int = 0
) -> Physics:
    """The blasts come second, so that the few levels which have them do not sway all else."""
    for table, has_blast in ((_FACTORS, False), (_BLAST_FACTORS, True)):
        own = [it for it in examples if it.has_blast is has_blast]
        count = _GENERATIONS * (len(own) >= _FEWEST_SHOTS) if generations is None else generations
        factors = [
            factor for needs, factor in table if sum(needs <= it.things for it in own) >= _FEWEST_FOR_A_FACTOR
        ]
        if count and factors:
            trials = min(_MOST_TRIALS, _TRIALS_AN_EXAMPLE * len(own))
            start = descend(start, factors, own, mapper, count, trials, seed)
    return start
