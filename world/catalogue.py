"""The few forms that the game builds every level from."""

from dataclasses import dataclass

from world.scene import Body, Material, Outline, Shape


@dataclass(frozen=True, slots=True)
class Form:
    name: str
    shape: Shape
    width: float
    height: float
    strength: dict[Material, float]
    """The damage that breaks it, for each material that it comes in."""
    corners: Outline = ()

    def body(self, material: Material, x: float, y: float, angle: float = 0.0, health: float = 1.0) -> Body:
        return Body(
            material, self.shape, x, y, self.width, self.height, angle, self.name, health, self.corners
        )


def _block(ice: float, wood: float, stone: float) -> dict[Material, float]:
    return {Material.ICE: ice, Material.WOOD: wood, Material.STONE: stone}


def _pig(name: str, radius: float, strength: float) -> Form:
    return Form(name, Shape.BALL, 2 * radius, 2 * radius, {Material.PIG: strength})


_SIDE = 2.08
_HALF = _SIDE / 2
_RIGHT_ANGLED = ((-_HALF, -_HALF), (_HALF, -_HALF), (-_HALF, _HALF))
_POINTED = ((-_HALF, -_HALF), (_HALF, -_HALF), (0.0, _HALF))

# Planks lie flat at angle 0: their width is their long side.
FORMS = {
    form.name: form
    for form in (
        Form("1x1", Shape.RECTANGLE, 0.53, 0.53, _block(13, 20, 30)),
        Form("1x2", Shape.RECTANGLE, 1.06, 0.53, _block(26, 40, 60)),
        Form("1x4", Shape.RECTANGLE, 2.08, 0.53, _block(33, 50, 80)),
        Form("1x8", Shape.RECTANGLE, 4.12, 0.53, _block(47, 70, 120)),
        Form("1x10", Shape.RECTANGLE, 5.02, 0.53, _block(65, 100, 140)),
        Form("2x2", Shape.RECTANGLE, 1.06, 1.06, _block(40, 60, 80)),
        Form("2x4", Shape.RECTANGLE, 2.07, 1.05, _block(53, 80, 140)),
        Form("hollow square", Shape.HOLLOW_RECTANGLE, _SIDE, _SIDE, _block(70, 120, 160)),
        Form("triangle", Shape.TRIANGLE, _SIDE, _SIDE, _block(53, 80, 140), _RIGHT_ANGLED),
        Form("hollow triangle", Shape.HOLLOW_TRIANGLE, _SIDE, _SIDE, _block(48, 70, 140), _POINTED),
        Form("small ball", Shape.BALL, 0.93, 0.93, _block(100, 150, 300)),
        Form("large ball", Shape.BALL, 1.77, 1.77, _block(125, 200, 600)),
        Form("tnt", Shape.RECTANGLE, 1.73, 1.73, {Material.TNT: 8}),
        _pig("small pig", 0.57, 4),
        _pig("medium pig", 0.9, 10),
        _pig("large pig", 1.15, 20),
        _pig("helmet pig", 1.05, 15),
        _pig("moustache pig", 1.25, 30),
        _pig("king pig", 1.55, 100),
    )
}

_PROP_STRENGTH = 20.0


def full_strength(body: Body) -> float:
    """The damage that breaks the body when new. One outside the catalogue borrows from the nearest form."""
    form = FORMS.get(body.form)
    if form is None or body.material not in form.strength:
        alike = [form for form in FORMS.values() if body.material in form.strength]
        if not alike:
            return _PROP_STRENGTH
        is_ball, area = body.shape is Shape.BALL, body.width * body.height
        form = min(
            alike,
            key=lambda form: ((form.shape is Shape.BALL) != is_ball, abs(form.width * form.height - area)),
        )
    return form.strength[body.material]
