from dataclasses import replace

from PIL import Image

from arena.art import draw_play
from vision.pictures import load_picture
from vision.sight import see
from world.scene import Bird, Material


def test_the_games_pictures_are_real(real_game):
    paths = [*sorted(real_game.glob("*levels/*.png"))[::15], *sorted(real_game.glob("after/*.jpg"))[::200]]
    sights = [sight for path in paths if (sight := see(load_picture(path))).scene]
    assert len(sights) > 7
    assert all(sight.is_real for sight in sights)


def test_the_arenas_are_not_even_as_a_jpeg_with_blocks_sunk_into_the_soil(site, tmp_path):
    site.put("medium pig", 50, 0)
    for x in (20, 26, 32, 38):
        site.put("1x8", x, 0, Material.ICE)
    scene = site.scene([Bird.RED])
    sunk = replace(scene, bodies=tuple(replace(body, y=body.y - 0.4) for body in scene.bodies))
    Image.fromarray(draw_play(sunk, 0)).save(tmp_path / "arena.jpg", quality=75)
    sight = see(load_picture(tmp_path / "arena.jpg"))
    assert sight.scene
    assert not sight.is_real
