"""The one page of `report` and `watch`, with its style and script inside it."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files
from string import Template

from client.events.encoding import small_picture
from lab.report.recorded import RecordedRound
from lab.report.timeline import Part, page_json

_SCRIPTS = ("drawing.js", "shot.js", "round.js")
PAGE_MARK = b'<script type="application/json" id="story">'
"""Every report holds this."""


def report_page(round_: RecordedRound) -> str:
    steps = [step for attempt in round_.timeline.attempts for step in attempt.steps]
    keys = dict.fromkeys(key for it in steps for key in (it.before, it.decision, it.after, it.trail) if key)
    data = {"story": round_.timeline.overview()}
    for key in keys:
        picture = round_.picture(key)
        data[f"part-{key}"] = round_.parts[key] | (
            {} if picture is None else {"webp": small_picture(picture)}
        )
    return _page(data, "'none'")


def live_page() -> str:
    return _page({}, "'self'")


def _page(data: Mapping[str, Part], may_connect_to: str) -> str:
    script, style = "\n".join(map(_asset, _SCRIPTS)), _asset("page.css")
    policy = (
        f"default-src 'none'; img-src data:; script-src {_hash(script)}; style-src {_hash(style)}; "
        f"connect-src {may_connect_to}; base-uri 'none'; form-action 'none'"
    )
    # Each part is parsed only when it is shown, which is why a large report opens quickly.
    blocks = (
        f'<script type="application/json" id="{id_}">{page_json(it)}</script>' for id_, it in data.items()
    )
    return Template(_asset("page.html")).substitute(
        policy=policy, style=style, script=script, data="\n".join(blocks)
    )


def _asset(name: str) -> str:
    return files("lab.report").joinpath("assets", name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
