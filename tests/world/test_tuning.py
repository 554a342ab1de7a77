import json
from pathlib import Path

import pytest

import world
from world.constants import Physics
from world.errors import InputError
from world.scene import Bird, Material
from world.tuning import constants_of, load_physics, save_physics, shipped_physics, with_constants

RELEASED = json.loads(Path(world.__file__).with_name("physics_version_1.json").read_text())["shipped"]


def loaded(folder, version, constants):
    (folder / "physics.json").write_text(json.dumps({"version": version, "constants": constants}))
    return load_physics(folder / "physics.json")


def test_a_file_holds_only_what_differs_from_the_shipped_physics(tmp_path):
    changes = {"flight.speed": 23.0, "bird_blow": 0.5}
    save_physics(with_constants(shipped_physics(), changes), tmp_path / "physics.json")
    assert json.loads((tmp_path / "physics.json").read_text())["constants"] == changes


def test_a_full_copy_of_the_released_constants_overrides_nothing(tmp_path):
    assert loaded(tmp_path, 1, RELEASED) == shipped_physics()


def test_what_a_team_changed_in_version_1_is_changed_alike(tmp_path):
    wood, usual = "substances.wood.density", constants_of(shipped_physics())
    physics = loaded(tmp_path, 1, RELEASED | {"flight.speed": 23.0, wood: 2 * RELEASED[wood]})
    assert constants_of(physics) == pytest.approx(usual | {"flight.speed": 23.0, wood: 2 * usual[wood]})


def test_the_other_world_has_another_engine_and_keeps_it_in_a_file(tmp_path):
    other = shipped_physics("other")
    assert (shipped_physics().engine, other.engine) == (3, 2)
    save_physics(other, tmp_path / "physics.json")
    assert load_physics(tmp_path / "physics.json").engine == 2
    with pytest.raises(InputError, match="own or other"):
        shipped_physics("third")


def test_constants_are_changed_by_name_and_survive_a_file(tmp_path):
    physics = with_constants(shipped_physics(), {"breeds.red.damage.wood": 1.25, "flight.pivot_up": -0.5})
    assert physics.breeds[Bird.RED].damage[Material.WOOD] == 1.25
    assert len(constants_of(physics).items() - constants_of(shipped_physics()).items()) == 2
    save_physics(physics, tmp_path / "physics.json")
    assert load_physics(tmp_path / "physics.json") == physics != Physics()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([], "damaged"),
        ({"version": 3}, "newer"),
        ({"version": 1, "constants": {"luck": 1}}, "luck"),
        ({"version": 2, "constants": {"luck": 1}}, "luck"),
        ({"version": 2, "constants": {"engine": 4}}, "engine"),
        ({"version": 1, "constants": {"substances.ice.density": 0}}, "density"),
        ({"version": 1, "constants": {"flight.speed": 0}}, "speed"),
        ({"version": 2, "constants": {"substances.wood.angular_damping": -1}}, "damping"),
        ({"version": 2, "constants": {"substances.wood.restitution": -1}}, "restitution"),
        ({"version": 2, "constants": {"bird_blow": 10**400}}, "damaged"),
    ],
)
def test_a_bad_file_of_constants_is_refused(tmp_path, content, cause):
    (tmp_path / "physics.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        load_physics(tmp_path / "physics.json")
