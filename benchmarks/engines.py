"""The real shots on Box2D 2.3, to compare with our 3.1. It needs `pip install Box2D`.

python -m benchmarks.engines ../shared --keep FOLDER --start FOLDER_OF_3.1 --generations 8 --rollouts 7
"""

import Box2D

from benchmarks import real_shots
from world import layout, physics
from world.constants import GRAVITY
from world.engine import FIXED, STEP


def solid(form):
    if isinstance(form, int | float):
        return [Box2D.b2CircleShape(radius=form)]
    return [Box2D.b2PolygonShape(vertices=part.tolist()) for part in form]


class Touches(Box2D.b2ContactListener):
    def __init__(self):
        super().__init__()
        self.pairs, self.velocities = set(), {}

    def BeginContact(self, contact):  # noqa: N802
        bodies = contact.fixtureA.body, contact.fixtureB.body
        for body in bodies:
            self.velocities.setdefault(body.userData, complex(*body.linearVelocity.tuple))
        self.pairs.add(tuple(sorted(body.userData for body in bodies)))


class OldEngine:
    """The methods of world.engine.Engine."""

    def __init__(self):
        self.touches = Touches()
        self.world = Box2D.b2World(gravity=(0, -GRAVITY), contactListener=self.touches)
        self.bodies, self.last_number = {}, FIXED

    def close(self):
        self.world.contactListener = None
        self.bodies = self.world = None

    def fill(self, body, matter, substance, group=0):
        traits = {name: getattr(substance, name) for name in ("density", "friction", "restitution")}
        for shape in matter:
            body.CreateFixture(shape=shape, groupIndex=group, **traits)

    def add_fixed(self, matter, substance):
        self.fill(self.world.CreateStaticBody(userData=FIXED), matter, substance)

    def add(self, position, angle, matter, substance, missile=False):
        number = self.last_number = self.last_number + 1
        self.bodies[number] = self.world.CreateDynamicBody(
            position=(position.real, position.imag),
            angle=angle,
            angularDamping=substance.angular_damping,
            bullet=missile,
            userData=number,
        )
        self.fill(self.bodies[number], matter, substance, -missile)
        return number

    def glide(self, number, steps):
        seconds, velocity = steps * STEP, self.velocity(number)
        position = self.position(number) + (velocity - 0.5j * GRAVITY * (seconds + STEP)) * seconds
        self.bodies[number].position = position.real, position.imag
        self.set_velocity(number, velocity - 1j * GRAVITY * seconds)

    def undo_step_of_impacts(self):
        for number in self.touches.velocities.keys() & self.bodies.keys():
            self.set_velocity(number, self.touches.velocities[number])

    def remove(self, number):
        self.world.DestroyBody(self.bodies.pop(number))

    def put_all_to_sleep(self):
        self.world.Step(0, 1, 0)
        for body in self.bodies.values():
            body.awake = False

    def wake_near(self, number, reach):
        for edge in self.bodies[number].contacts:
            edge.other.awake = True

    def step(self):
        self.touches.pairs, self.touches.velocities = set(), {}
        self.world.Step(STEP, 8, 3)
        return sorted(self.touches.pairs)

    def velocity_before_step(self, number):
        return self.touches.velocities[number]

    def faster_than(self, speed):
        return [number for number, it in self.bodies.items() if it.awake and it.linearVelocity.length > speed]

    def position(self, number):
        return complex(*self.bodies[number].position.tuple)

    def velocity(self, number):
        return complex(*self.bodies[number].linearVelocity.tuple)

    def angle(self, number):
        return self.bodies[number].angle

    def momentum_before_step(self, number):
        return 0 if number == FIXED else self.bodies[number].mass * self.velocity_before_step(number)

    def set_velocity(self, number, velocity):
        self.bodies[number].linearVelocity = velocity.real, velocity.imag

    def push(self, number, impulse):
        body = self.bodies[number]
        body.ApplyLinearImpulse((impulse.real, impulse.imag), body.worldCenter, True)

    def within(self, centre, radius):
        return [(it, far) for it in list(self.bodies) if (far := abs(self.position(it) - centre)) < radius]


# At import, so that worker processes swap the engine too.
physics.Engine, physics.SUB_STEP = OldEngine, STEP
physics.solid = layout.solid = solid

if __name__ == "__main__":
    real_shots.main()
