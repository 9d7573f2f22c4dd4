"""The results that a visitor can open, and the links to them."""

from collections.abc import Iterable

from core.charts.labels import short_names
from core.classroom.visitor import Visitor
from core.engine import kept_conditions
from core.results.comparing.listing import Listing, list_results
from core.results.result import Result
from core.store.recordings import DEFAULT_RECORDING, recordings

from .. import text

GONE = "A result in this link is gone: its model was deleted, or it was made on another computer."
_NAME_CHARACTERS = 36


def of_visitor(visitor: Visitor) -> Listing:
    runs = []
    with text.explained():  # a damaged store, or one damaged file, must not hide the rest
        runs += visitor.saved_runs()
    with text.explained():
        runs += kept_conditions.runs(visitor.models) if visitor.is_host else []
    # The default comes first, since a link that names no result gets the first.
    for recording in sorted(recordings().values(), key=lambda recording: recording.id != DEFAULT_RECORDING):
        with text.explained():
            runs += recording.current_runs
    return list_results(runs, with_addresses=visitor.is_host)


def titles(results: Iterable[Result]) -> dict[str, str]:
    """By id, for a drop-down list, which would cut long names alike."""
    by_id = {result.id: result for result in results}
    short = short_names((result.name for result in by_id.values()), _NAME_CHARACTERS)
    return {key: result.title.replace(result.name, short[result.name], 1) for key, result in by_id.items()}


def address(result: Result) -> dict[str, str]:
    """On the Study page. The chosen scoring and polls follow from page to page by themselves."""
    return {"result": result.id, "measure": result.measure.name}
