"""The page to take home: many results in one HTML file that a phone can explore, with no server.

Its first screen is plain HTML. The data follows in parts, each unpacked when it is wanted.
"""

import base64
import gzip
import hashlib
import ipaddress
import json
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from urllib.parse import urlsplit

from markupsafe import Markup

from .. import limits
from ..charts import bars
from ..errors import IntergroupError
from ..models.names import model_label
from ..results import published, recorded
from ..results.report import open_results
from ..results.result import Result
from ..results.scored import result_of
from ..results.views import Preferences
from ..store.pastes import pastes
from ..store.recordings import BEST_RECORDING, Recording, shipped_recordings
from ..store.run import Run
from ..study.shipped import shipped_studies
from .downloads import all_public
from .html_page import TEMPLATES, render
from .take_home_data import chapters_of

FILE_NAME = "explorer.html"
MOST_BYTES = 2_000_000  # more is slow to fetch on a phone

_MOST_CHARACTERS = 4_000_000  # of written answers, which pack to about a quarter of that
_SHORTER_LENGTHS = (800, 400, 200)
_ADDED = "the presenter's"  # to the page's reader, a run is neither "yours" nor "imported"
_MOST_ADDRESS_BYTES = 500  # a denser code can't be scanned from across a room
_TYPE_AN_ADDRESS = "Type a web address, such as https://example.org/explorer.html."
_one_at_a_time = threading.Lock()  # a class that downloads together waits for one page


def with_recordings(runs: Sequence[Run] = ()) -> tuple[Result, ...]:
    return (*map(_scored, runs), *_recorded(shipped_recordings()))


def from_names(sources: Sequence[str]) -> tuple[Result, ...]:
    """Run files and imports are added to the shipped recordings. To name some of those leaves out the rest."""
    if not sources:
        return with_recordings([run for paste in pastes() for run in paste.runs if is_added_unasked(_scored(run))])
    named, added = [], []
    for source in dict.fromkeys(sources):
        if recording := next((one for one in shipped_recordings() if source in (one.id, one.name)), None):
            named.append(recording)
            continue
        found = [result for _, result in open_results(source) if result.scores]
        if not found:
            raise IntergroupError(f'"{source}" holds no scored answers. Finish its run, or leave it out.')
        added += [result for result in found if result.question_set == result.measure.default_set] or found
    return (*added, *_recorded(named or shipped_recordings()))


def is_added_unasked(result: Result) -> bool:
    """A chatbot's reply about a shipped poll is added. A user's own poll is published only when they choose it."""
    shipped = shipped_studies().get(result.study.id)
    if result.origin != "pasted" or not shipped:
        return False
    return result.poll in shipped.polls and result.study.groups == shipped.groups


def take_home_page(results: tuple[Result, ...]) -> bytes:
    with _one_at_a_time:
        return _page(results)


def hosted_at(typed: str) -> str:
    """Return the web address at which a presenter will host the page, checked before a room scans it."""
    address = typed.strip()
    limits.check_count(len(address.encode()), _MOST_ADDRESS_BYTES, "characters in the address", "Use a shorter one.")
    if re.match(r"(?i)file:|[/~\\]|[a-z]:[/\\]", address) or re.fullmatch(r"(?i)[^/]*\.html?", address):
        raise IntergroupError(f"That is a file's name, which no phone can reach. {_TYPE_AN_ADDRESS}")
    if "://" not in address:
        address = f"https://{address}"
    try:
        parts = urlsplit(address)
        is_web_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web_address = False
    if not is_web_address or re.search(r"\s", address):
        raise IntergroupError(f"That is not a web address, or it holds a space. {_TYPE_AN_ADDRESS}")
    if "@" in parts.netloc:
        raise IntergroupError("The address holds a user name or password, which the room would see. Leave it out.")
    if _is_this_computer(parts.hostname or ""):
        raise IntergroupError(f"On a phone, that address would mean the phone itself. {_TYPE_AN_ADDRESS}")
    return address


def _recorded(recordings: Sequence[Recording]) -> list[Result]:
    """The best model and the quickest measure come first, since a link that names no model gets the first."""
    results = []
    for recording in sorted(recordings, key=lambda recording: recording.id != BEST_RECORDING):
        for measure in sorted(recording.measures, key=lambda measure: measure.scores_text):
            for study in recorded.recorded_studies(measure, recording.id):
                results.append(recorded.recorded_result(measure, study.id, recording.id))
    return [*results, published.chatgpt()]


def _scored(run: Run) -> Result:
    """Score it as when its file was saved, or else as the app's pages would."""
    return result_of(run, Preferences().view_of(run))


@lru_cache(maxsize=2)
def _page(results: tuple[Result, ...]) -> bytes:
    shown = all_public(map(_named_for_readers, results))
    chapters, length = chapters_of(shown), _length_to_shorten_to(shown)
    parts = {"catalogue": _packed([chapter.entry() for chapter in chapters])}
    for chapter in chapters:
        parts[f"findings-{chapter.key}"] = _packed(chapter.findings())
        parts[f"answers-{chapter.key}"] = _packed(chapter.answers(length))
    small_model, chatgpt = recorded.beside_chatgpt()
    pasted = [one for one in shown if one.origin == "pasted" and one.poll == chatgpt.poll]
    whole = [one for one in pasted if one.scores.keys() >= chatgpt.polled.keys()]  # so all bars are of the same pairs
    script = (TEMPLATES / "take_home.js").read_text(encoding="utf-8")
    return render(
        "take_home.html",
        recorded.QUESTION,
        recorded=recorded,
        bars=bars,
        compared=[small_model, chatgpt, *whole],
        links={result: chapter.link_to(result) for chapter in chapters for result in chapter.results},
        chapters=chapters,
        measures=dict.fromkeys(result.measure for result in shown if result.run),
        shortened_to=length,
        style=Markup((TEMPLATES / "take_home.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        parts=parts,
    )


def _named_for_readers(result: Result) -> Result:
    if not result.run or result.origin not in ("yours", "imported"):
        return result
    plan = result.run.plan
    return replace(result, origin=_ADDED, model=result.model if plan.name else model_label(plan.model))


def _length_to_shorten_to(results: Sequence[Result]) -> int | None:
    """Return None if the written answers fit whole."""
    lengths = [len(row.said) for result in results if result.measure.scores_text for row in result.rows]
    if sum(lengths) <= _MOST_CHARACTERS or max(lengths) <= _SHORTER_LENGTHS[-1]:
        return None
    for most in _SHORTER_LENGTHS:
        if sum(min(length, most) for length in lengths) <= _MOST_CHARACTERS:
            break
    return most


def _packed(data: object) -> str:
    """Base64 can't end the element that holds it, whatever a user or a model wrote."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        number = ipaddress.ip_address(host)
        return number.is_loopback or number.is_unspecified
    return host.rpartition(".")[2] == "localhost"
