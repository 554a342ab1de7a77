"""An attempt as an animation. A recording has no pictures between rests, so the flight is drawn."""

import io
from collections.abc import Iterator

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from lab.report.recorded import RecordedRound
from lab.report.timeline import Part, Step, TimelineAttempt
from vision.pictures import MARKS
from world.camera import SCREEN_HEIGHT, SCREEN_WIDTH
from world.errors import InputError

FORMATS = {".gif": "GIF", ".webp": "WEBP"}

_Frame = tuple[Image.Image, int]
"""With its milliseconds."""
_AIMING_MS, _FLYING_MS, _RESULT_MS = 1400, 60, 1600
_FLYING_FRAMES = 18
_OPTIONS_DRAWN = 10
_CAPTION_HEIGHT = 36
_FIRED, _OTHER, _TRAIL, _INK, _PAPER = "#d6204b", "#31508c", "#ffd400", "#16202c", "#ffffff"


def animation(round_: RecordedRound, number: int | None, suffix: str) -> tuple[TimelineAttempt, bytes]:
    """Of the attempt with that number, or else of the one that scored most."""
    attempt = _find(round_, number)
    frames = [frame for step in attempt.steps for frame in _frames(round_, attempt, step)]
    first, *rest = (image for image, _ in frames)
    encoded, durations = io.BytesIO(), [ms for _, ms in frames]
    first.save(
        encoded, FORMATS[suffix], save_all=True, append_images=rest, duration=durations, loop=0, **MARKS
    )
    return attempt, encoded.getvalue()


def _find(round_: RecordedRound, number: int | None) -> TimelineAttempt:
    attempts = [it for it in round_.timeline.attempts if it.steps]
    if not attempts:
        raise InputError(f"{round_.path}: no shot was fired in this round")
    if wanted := [it for it in attempts if number in (None, it.number)]:
        return max(wanted, key=lambda attempt: attempt.score)
    raise InputError(f"{round_.path}: no attempt {number} with a shot; the last is {attempts[-1].number}")


def _frames(round_: RecordedRound, attempt: TimelineAttempt, step: Step) -> Iterator[_Frame]:
    options = round_.parts[step.decision]["options"]
    fired: Part = next((option for option in options if option["chosen"]), {})
    title = f"Level {attempt.level or '?'}, shot {attempt.steps.index(step) + 1} of {len(attempt.steps)}"
    expected = f"expects {fired['expected_points']:,.0f}" if "expected_points" in fired else "no prediction"
    before = _canvas(round_, step.before, f"{title}: {expected}")
    aiming = before.copy()
    for option in options[:_OPTIONS_DRAWN]:
        ImageDraw.Draw(aiming).line(option.get("flight", []), _OTHER)
    ImageDraw.Draw(aiming).line(fired.get("flight", []), _FIRED, 3, "curve")
    yield aiming, _AIMING_MS
    yield from _flying(before, fired.get("flight", []))
    if step.trail:
        earned = "points unread" if step.points is None else f"earned {step.points:,}"
        score = f" with {attempt.score:,}" if attempt.score else ""
        ending = f"; {attempt.ending}{score}" if attempt.ending else ""
        caption = f"{title}: {expected}, {earned}{ending * (step is attempt.steps[-1])}"
        after = _canvas(round_, step.after, caption)
        for dot in round_.parts[step.trail]["dots"]:
            ImageDraw.Draw(after).circle(dot, 2.5, _TRAIL, _INK)
        yield after, _RESULT_MS


def _flying(before: Image.Image, flight: list[int]) -> Iterator[_Frame]:
    if len(flight) < 4:
        return
    line, image = shapely.LineString(np.reshape(flight, (-1, 2))), before.copy()
    places = shapely.line_interpolate_point(line, np.linspace(0, 1, _FLYING_FRAMES), normalized=True)
    for place in shapely.get_coordinates(places).tolist():
        ImageDraw.Draw(image).circle(place, 2, _FIRED)
        frame = image.copy()
        ImageDraw.Draw(frame).circle(place, 7, _FIRED, _PAPER, 2)
        yield frame, _FLYING_MS


def _canvas(round_: RecordedRound, seen: str | None, caption: str) -> Image.Image:
    image = Image.new("RGB", (SCREEN_WIDTH, SCREEN_HEIGHT + _CAPTION_HEIGHT), _INK)
    picture = round_.picture(seen)
    if picture is None:
        caption += " (no picture)"
    else:
        image.paste(Image.fromarray(picture))
    middle = SCREEN_HEIGHT + _CAPTION_HEIGHT / 2
    ImageDraw.Draw(image).text((12, middle), caption, _PAPER, ImageFont.load_default(20), anchor="lm")
    # One palette for all the frames drawn on this picture, with room for the colours that they add.
    return image.quantize(250, Image.Quantize.FASTOCTREE)
