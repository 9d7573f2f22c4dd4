"""The results that a visitor can open, and the links to them."""

from collections.abc import Iterable
from typing import NamedTuple

from core.charts.chart import short_names
from core.classroom.visitor import Visitor
from core.engine import kept_conditions
from core.results.listing import Listing, list_results
from core.results.result import Result
from core.store.recordings import DEFAULT_RECORDING, recordings, shipped_recordings
from core.store.run import Run

from .. import text

GONE = "A result in this link is gone: its model was deleted, or it was made on another computer."
_NAME_CHARACTERS = 36


class OwnRuns(NamedTuple):
    runs: list[Run]
    waiting: list[str]  # why some conditions of an earlier release are not runs yet


def own_runs(visitor: Visitor) -> OwnRuns:
    runs, waiting = [], []
    with text.explained():  # damaged settings must not hide the runs
        if visitor.is_host:
            waiting = kept_conditions.turn_into_runs(visitor.models)
    with text.explained():  # nor a damaged store the recordings
        runs = visitor.saved_runs()
    return OwnRuns(runs, waiting)


def of_visitor(visitor: Visitor) -> Listing:
    runs = list(own_runs(visitor).runs)
    # The default comes first, since a link that names no result gets the first.
    for recording in sorted(recordings().values(), key=lambda recording: recording.id != DEFAULT_RECORDING):
        with text.explained():  # one damaged file must not hide the rest
            runs += recording.current_runs
    return list_results(runs, with_addresses=visitor.is_host)


def titles(results: Iterable[Result]) -> dict[str, str]:
    """Return titles by id, shortened here because a drop-down list would cut long names alike."""
    by_id = {result.id: result for result in results}
    short = short_names((result.name for result in by_id.values()), _NAME_CHARACTERS)
    return {key: result.title.replace(result.name, short[result.name], 1) for key, result in by_id.items()}


def address(result: Result) -> dict[str, str]:
    """Return the result's address on Study. The chosen scoring and polls follow from page to page by themselves."""
    if not result.run or result.origin != "recorded":
        return {"result": result.id, "measure": result.measure.name}
    [recording] = [one for one in shipped_recordings() if one.model.spec == result.run.plan.model.spec]
    asked = {"study": result.study.id, "measure": result.measure.name, "questions": result.question_set}
    return {"model": recording.id, **asked}
