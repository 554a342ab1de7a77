import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from arena.art import draw_play, palette
from arena.level_files import load_levels
from client.round.drag import drag_for
from planner.aim.plain import plain_shot
from vision.glance import glance, is_still
from vision.sight import see

LEVEL = draw_play(load_levels("starter")[3].scene, 0)
GAME_COLOURS = [tuple(colour) for colour in np.unique(LEVEL.reshape(-1, 3)[::7], axis=0).tolist()]

bytes_ = st.integers(0, 255)
colours = st.sampled_from([palette.WHITE, *GAME_COLOURS]) | st.tuples(bytes_, bytes_, bytes_)
boxes = st.tuples(st.integers(0, 839), st.integers(0, 479), st.integers(1, 400), st.integers(1, 150))


@st.composite
def pictures(draw):
    """A level, or one colour, under patches of paint, of noise and of itself."""
    picture = LEVEL.copy()
    if draw(st.integers(0, 4)) == 4:
        picture[:] = draw(colours)
    noise = np.random.default_rng(draw(bytes_))
    for x, y, width, height in draw(st.lists(boxes, max_size=8)):
        patch = picture[y : y + height, x : x + width]
        match draw(st.integers(0, 3)):
            case 0:
                patch[:] = draw(colours)
            case 1:
                patch[:] = noise.integers(0, 256, patch.shape)
            case 2:
                patch[:] = noise.choice(GAME_COLOURS, patch.shape[:2])
            case _:
                patch[:] = np.roll(LEVEL, draw(bytes_), axis=1)[-len(patch) - 95 :, -patch.shape[1] :][
                    : len(patch)
                ]
    return picture


@given(pictures())
def test_any_picture_gives_no_scene_or_one_that_can_be_shot_in(picture):
    sight, look = see(picture), glance(picture)
    assert (look.page, look.score) == (sight.page, sight.score)
    assert is_still(look, look)
    if sight.scene:
        assert np.isfinite([(body.x, body.y, body.width, body.height) for body in sight.scene.bodies]).all()
        assert drag_for(plain_shot(sight.scene), sight.scene).is_allowed
