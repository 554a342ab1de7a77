"""A table as a picture: the totals with their intervals, beside the score of each level."""

import functools
import io

from PIL import Image, ImageDraw, ImageFont

from lab.compare.standings import Table

# In pixels.
_MARGIN, _ROW, _BARS, _FIGURE, _CELLS = 16, 36, 320, 90, 440


def draw_chart(table: Table) -> bytes:
    """A PNG file."""
    font = ImageFont.load_default(14)
    intervals = [table.interval(row) or (row.total, row.total) for row in table.rows]
    scale = _BARS / max(1, *(high for _, high in intervals))
    best = max(1, *(score for row in table.rows for score in row.scores))
    bars = 2 * _MARGIN + round(max(font.getlength(row.entrant.name) for row in table.rows))
    cells = bars + _BARS + _FIGURE + _MARGIN
    image = Image.new("RGB", (cells + _CELLS + _MARGIN, _ROW * (len(table.rows) + 1) + _MARGIN), "white")
    draw = ImageDraw.Draw(image)
    write = functools.partial(draw.text, fill="black", font=font, anchor="lm")
    write((bars, _ROW / 2), f"{table.title}: a round's total, with its 95% interval")
    write((cells, _ROW / 2), f"Levels, round by round: white is unsolved, darkest {best:,}")
    for place, (row, (low, high)) in enumerate(zip(table.rows, intervals, strict=True), 1):
        top, middle, bottom = _ROW * place + 3, _ROW * (place + 0.5), _ROW * (place + 1) - 3
        write((_MARGIN, middle), row.entrant.name)
        draw.rectangle((bars, top, bars + scale * row.total, bottom), "#3f8f6b")
        draw.line((bars + scale * low, middle, bars + scale * high, middle), "black", 2)
        write((cells - _MARGIN, middle), f"{row.total:,}", anchor="rm")
        width = _CELLS / len(row.scores)
        for number, score in enumerate(row.scores):
            colour = f"hsl(215, 60%, {85 - 65 * score / best:.0f}%)" if score else "white"
            draw.rectangle((cells + width * number, top, cells + width * (number + 1), bottom), colour)
        draw.rectangle((cells, top, cells + _CELLS, bottom), outline="grey")
    picture = io.BytesIO()
    image.save(picture, "PNG")
    return picture.getvalue()
