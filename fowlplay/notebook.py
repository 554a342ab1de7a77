"""How scenes and results show themselves in a notebook. Their own packages may not import the drawing."""

import html
import io
from collections.abc import Callable
from typing import Any

from PIL import Image

from arena.level_files import Level
from client.result import Result, failure_lines
from lab.levels.showing import draw
from lab.practice.look_ahead import Rollout
from world.scene import Scene


def show_in_notebooks() -> None:
    views: list[tuple[type, str, Callable[[Any], bytes | str]]] = [
        (Scene, "_repr_png_", lambda scene: _png(scene)),
        (Level, "_repr_png_", lambda level: _png(level.scene)),
        (Rollout, "_repr_png_", lambda rollout: _png(rollout.scene, rollout.points)),
        (Result, "_repr_html_", _table),
    ]
    for kind, method, view in views:
        setattr(kind, method, view)


def _png(scene: Scene, score: int = 0) -> bytes:
    file = io.BytesIO()
    Image.fromarray(draw(scene, score)).save(file, "PNG")
    return file.getvalue()


def _table(result: Result) -> str:
    rows = [(it.level, f"{it.best:,}", it.attempts, it.shots) for it in result.levels]
    cells = [_row("th", "Level", "Best", "Attempts", "Shots"), *(_row("td", *row) for row in rows)]
    cells.append(_row("th", "Total", f"{result.total:,}", "", ""))
    failures = (f"<p>{html.escape(it)}</p>" for it in failure_lines(result.fallback_shots, result.errors))
    return f"<table>{''.join(cells)}</table>{''.join(failures)}"


def _row(tag: str, *cells: object) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"
