"""Putting the page together. Its first screen is plain HTML; the data follows in parts, each unpacked when wanted."""

import base64
import gzip
import hashlib
import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from markupsafe import Markup

from ...charts import every_poll
from ...results import notes, paper
from ...results.checks.gaps import UNIT_NOTE
from ...results.comparing import recorded
from ...results.result import Result
from ..html_page import TEMPLATES, render
from . import contents
from .catalogue import Json, Shelf, shelve

FILE_NAME = "explorer.html"
MOST_BYTES = 2_000_000
_ANSWER_LENGTHS = (None, 800, 400, 200)  # in characters, tried in turn
_AROUND_THE_DATA = 100_000  # bytes kept for the text, style and script
_one_at_a_time = threading.Lock()  # a class that downloads together waits for one page


def take_home_page(results: tuple[Result, ...]) -> bytes:
    """Under `MOST_BYTES`, unless added runs make it larger even with their answers shortened."""
    with _one_at_a_time:
        return _page(results)


@lru_cache(maxsize=2)
def _page(results: tuple[Result, ...]) -> bytes:
    shelves = shelve(results)
    parts = {"catalogue": _packed([shelf.entry for shelf in shelves])}
    parts |= {f"findings-{shelf.key}": _packed(contents.findings(shelf)) for shelf in shelves}
    for length in _ANSWER_LENGTHS:
        parts |= {f"answers-{shelf.key}": _packed(contents.answers(shelf, length)) for shelf in shelves}
        if sum(map(len, parts.values())) + _AROUND_THE_DATA < MOST_BYTES:
            break
    is_shortened = any(contents.is_cut(row, length) for result in results for row in result.rows)
    on_every_poll, script = recorded.on_every_poll(), _read(TEMPLATES / "take_home.js")
    return render(
        "take_home.html",
        recorded.QUESTION,
        answer=recorded.answer(on_every_poll),
        picture=_opening_picture(on_every_poll, shelves),
        shelves=shelves,
        measures=dict.fromkeys(result.measure for result in results),
        notes=notes,
        unit_note=UNIT_NOTE,
        citation=paper.about().citation,
        shortened_to=length if is_shortened else None,
        style=Markup(_read(TEMPLATES / "take_home.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        parts=parts,
    )


def _opening_picture(results: Sequence[Result], shelves: Sequence[Shelf]) -> Json:
    """Home's chart, with a link from each row whose result is here."""
    links = {}
    for shelf in shelves:
        for result in set(shelf.results) & set(results):
            links[result.study.id] = f"#{urlencode(shelf.link_to(result))}"
    chart = every_poll.against_guessing(results)
    return {
        "title": " ".join(chart.spec["title"]["text"]),
        "caption": " ".join(chart.spec["title"]["subtitle"]),
        "longest": max(row["end"] for row in chart.rows) or 1,
        "rows": [row | {"link": links.get(row["study"])} for row in chart.rows],
    }


def _packed(data: object) -> str:
    """Base64 can't end the element that holds it, whatever a user or a model wrote."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
