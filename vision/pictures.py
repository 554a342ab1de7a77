"""Screenshots in files."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngInfo

from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH, Picture
from world.errors import InputError
from world.files import DRAWN, check_replaceable, files_in, replace_file

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".webp")
MAX_DENSITY = 4
"""The largest capture is this many times the screen each way."""
MAX_FILE_BYTES = 32 * 2**20
MARKS = {"comment": DRAWN, "xmp": b'<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="%b"/>' % DRAWN}
"""The options with which Pillow marks a JPEG, GIF or WebP file as our drawing."""

_FORMATS = ("PNG", "JPEG", "BMP", "WEBP")
_GREY_MODES = ("1", "L", "LA", "I", "I;16")
_FLAT_CHANGES, _DITHERED_CHANGES = 0.045, 0.4
"""Shares of pixels that differ from their neighbour."""
_FLAT_COLOURS, _FEWEST_HUES = 64, 100
_CROPPING = 0.004
"""By how much a capture that was cut out by hand may miss the screen's shape."""
_LEAST_QUALITY, _LEAST_DENSE_QUALITY = 75, 40
_LOSSLESS_WEBP = b"VP8L"
_KINDS = "PNG, JPEG, BMP or WebP"
_SIZES = f"{SCREEN_WIDTH}x{SCREEN_HEIGHT}, or the same shape up to {MAX_DENSITY} times as wide"


def load_picture(path: str | Path) -> Picture:
    """Reads a screenshot, shrinking a high-density capture. Its size is checked before it is decoded."""
    path = Path(path)
    try:
        if not path.is_file():
            raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES // 2**20} MB")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            _check_size(path, *image.size)
            if image.mode in _GREY_MODES:
                raise InputError(f"{path}: a greyscale picture, and vision goes by colour")
            _check_quality(path, image)
            upright = ImageOps.exif_transpose(image)
            _check_size(path, *upright.size)
            colours = upright.convert("RGB")
            if upright.mode == "P":
                colours = _from_palette(path, colours)
            return np.array(colours.resize((SCREEN_WIDTH, SCREEN_HEIGHT), Image.Resampling.BOX))
    except UnidentifiedImageError:
        raise InputError(f"{path}: not a {_KINDS} picture") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: far too many pixels; a screenshot is {_SIZES}") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"damaged picture ({error})"
        raise InputError(f"{path}: {cause}") from None


def is_lossy_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in (".jpg", ".jpeg") or (suffix == ".webp" and _LOSSLESS_WEBP not in path.read_bytes())


def _from_palette(path: Path, image: Image.Image) -> Image.Image:
    pixels = np.asarray(image)
    changes = np.diff(pixels, axis=1).any(axis=2).mean()
    colours = np.array([colour for _, colour in image.getcolors() or []])
    is_flat_art = changes * image.width / SCREEN_WIDTH < _FLAT_CHANGES and len(colours) < _FLAT_COLOURS
    # Median cut spends its palette on shades of sky and soil, and turns red birds brown.
    if not is_flat_art and len(np.unique(colours // 32, axis=0)) < _FEWEST_HUES:
        raise InputError(f"{path}: its palette has lost the birds' and pigs' colours; save it in full colour")
    return undithered(image) if changes > _DITHERED_CHANGES else image


def undithered(image: Image.Image) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(0.6))


def _check_quality(path: Path, image: Image.Image) -> None:
    # A capture of twice the size has detail to spare.
    least = _LEAST_DENSE_QUALITY if image.width >= 2 * SCREEN_WIDTH else _LEAST_QUALITY
    if _is_coarser(path, image, least):
        raise InputError(
            f"{path}: compression has run its blocks together; use PNG or a quality from {least}"
        )


def _is_coarser(path: Path, image: Image.Image, quality: int) -> bool:
    again = io.BytesIO()
    if isinstance(image, JpegImageFile):
        Image.new("L", (8, 8)).save(again, "JPEG", quality=quality)
        again.seek(0)
        # Encoders differ most in the steps for diagonal detail, which a seam does not need.
        return sum(image.quantization[0][:8]) > sum(JpegImageFile(again).quantization[0][:8])
    if image.format == "WEBP" and _LOSSLESS_WEBP not in (content := path.read_bytes()):
        # The file does not name its quality, but saving it at a better one makes it larger.
        image.save(again, "WEBP", quality=quality)
        return len(content) < again.tell()
    return False


def _check_size(path: Path, width: int, height: int) -> None:
    density = width / SCREEN_WIDTH
    if not 1 <= density <= MAX_DENSITY or abs(height / (density * SCREEN_HEIGHT) - 1) > _CROPPING:
        raise InputError(f"{path}: {width}x{height} pixels; a screenshot is {_SIZES}")


def save_picture(path: Path, picture: Picture, **metadata: object) -> None:
    """Writes a picture of any size in the format that the suffix names."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name must end as a {_KINDS} file does")
    encoded, kind = io.BytesIO(), Image.registered_extensions()[path.suffix.lower()]
    Image.fromarray(picture).save(encoded, kind, compress_level=1, quality=95, lossless=True, **metadata)
    replace_file(path, encoded.getvalue())


def save_drawing(path: Path, picture: Picture) -> None:
    """Replaces only an earlier drawing, and never a screenshot or another file of the user's."""
    check_replaceable(path)
    text = PngInfo()
    text.add_text("Comment", DRAWN.decode())
    save_picture(path, picture, pnginfo=text, **MARKS)


def find_pictures(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the pictures directly in the folders given, with 2 before 10."""
    found = []
    for path in paths:
        try:
            if not path.exists():
                raise InputError(f"{path}: no such file or folder")
            found += _pictures_in(path) if path.is_dir() else [path]
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
    return found


def _pictures_in(folder: Path) -> list[Path]:
    if pictures := files_in(folder, *SUFFIXES):
        return pictures
    raise InputError(f"{folder}: no {_KINDS} pictures in this folder")
