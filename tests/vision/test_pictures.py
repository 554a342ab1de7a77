import numpy as np
import pytest
from PIL import Image

from arena.art import draw_play
from vision.pictures import MAX_FILE_BYTES, find_pictures, load_picture, save_picture
from vision.sight import see
from world.errors import InputError


@pytest.fixture(scope="module")
def picture(hut):
    return draw_play(hut, 4560)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("plain.png", lambda image: image),
        ("ΣΤΙΓΜΙΌΤΥΠΟ 截图.PNG", lambda image: image.convert("RGBA")),
        ("palette.png", lambda image: image.quantize(method=Image.Quantize.MEDIANCUT)),
        ("old.Bmp", lambda image: image),
        ("dense.png", lambda image: image.resize((1680, 960), Image.Resampling.NEAREST)),
    ],
)
def test_lossless_files_give_the_same_pixels(picture, tmp_path, name, change):
    change(Image.fromarray(picture)).save(tmp_path / name)
    assert np.array_equal(load_picture(tmp_path / name), picture)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("photo.JPEG", lambda image: image),
        ("web.webp", lambda image: image),
        ("octree.png", lambda image: image.quantize(method=Image.Quantize.FASTOCTREE)),
        ("dithered.png", lambda image: image.convert("P")),
        ("smooth.png", lambda image: image.resize((1680, 960), Image.Resampling.BILINEAR)),
    ],
)
def test_lossy_files_give_the_same_birds_and_pigs(real, labels, tmp_path, name, change):
    change(Image.fromarray(real("levels/21-1.png"))).save(tmp_path / name)
    scene = see(load_picture(tmp_path / name)).scene
    assert list(scene.birds) == labels["levels/21-1.png"]["birds"]
    assert [pig.form for pig in scene.pigs] == ["medium pig", "helmet pig", "medium pig"]


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_file_that_is_compressed_too_hard_is_refused(real, tmp_path, name):
    image = Image.fromarray(real("levels/21-1.png"))
    image.save(tmp_path / name, quality=45)
    with pytest.raises(InputError, match="compression has run its blocks together"):
        load_picture(tmp_path / name)
    image.resize((1680, 960)).save(tmp_path / name, quality=60)
    assert len(see(load_picture(tmp_path / name)).scene.pigs) == 3


def test_a_capture_that_was_cut_out_a_little_wide_is_read(picture, tmp_path):
    Image.fromarray(picture).resize((1684, 960)).save(tmp_path / "wide.png")
    assert see(load_picture(tmp_path / "wide.png")).score == 4560


@pytest.mark.parametrize("colours", [32, 256])
def test_a_palette_that_has_lost_the_birds_is_refused(real, tmp_path, colours):
    Image.fromarray(real("levels/21-1.png")).quantize(colours, Image.Quantize.MEDIANCUT).save(
        tmp_path / "brown.png"
    )
    with pytest.raises(InputError, match="palette"):
        load_picture(tmp_path / "brown.png")


@pytest.mark.parametrize("name", ["a.png", "b.BMP", "c.webp"])
def test_saving_loses_nothing(picture, tmp_path, name):
    save_picture(tmp_path / name, picture)
    assert np.array_equal(load_picture(tmp_path / name), picture)


def cut_short(path):
    Image.new("RGB", (840, 480)).save(path)
    path.write_bytes(path.read_bytes()[:300])


def oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "not a file"),
        (lambda path: path.write_text("hello"), "not a PNG"),
        (lambda path: path.touch(), "not a PNG"),
        (lambda path: Image.new("RGB", (800, 600)).save(path), "800x600"),
        (lambda path: Image.new("1", (8400, 4800)).save(path), "8400x4800"),
        (lambda path: Image.new("L", (840, 480)).save(path), "greyscale"),
        (cut_short, "damaged"),
        (oversized, "larger than 32 MB"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "bad.png")
    with pytest.raises(InputError, match=cause):
        load_picture(tmp_path / "bad.png")


def test_a_name_of_no_picture_format_is_refused(picture, tmp_path):
    with pytest.raises(InputError, match="must end"):
        save_picture(tmp_path / "a.txt", picture)


def test_folders_are_listed_in_natural_order_after_earlier_paths(tmp_path):
    for name in ("shot10.png", "Shot2.JPG", "1.webp", "notes.txt", "._shot2.png"):
        (tmp_path / name).touch()
    found = find_pictures([tmp_path / "shot10.png", tmp_path])
    assert [path.name for path in found] == ["shot10.png", "1.webp", "Shot2.JPG", "shot10.png"]


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "no such file or folder"), (".", "pictures in this")]
)
def test_a_path_without_pictures_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        find_pictures([tmp_path / name])
