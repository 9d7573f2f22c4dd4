"""Which results are published, and under what names. Nothing private to this computer gets past here."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import IntergroupError
from ...results.comparing.recorded import EVERY_POLL_RECORDING
from ...results.report import open_results
from ...results.result import Result
from ...results.scored import result_of
from ...results.views import Preferences
from ...store.provenance import without_private_details
from ...store.recordings import Recording, shipped_recordings, showcase
from ...store.run import Run, kept_with_run

ADDED = "the presenter's"  # to the page's reader, a run is neither "yours" nor "imported"


def with_recordings(runs: Sequence[Run] = ()) -> tuple[Result, ...]:
    return (*map(_added, runs), *_recorded(_shipped()))


def from_names(sources: Sequence[str]) -> tuple[Result, ...]:
    """Run files and imports are added to the shipped recordings. To name some of those leaves out the rest."""
    shipped, named, added = _shipped(), [], []
    for source in dict.fromkeys(sources):
        if recording := next((one for one in shipped if source in (one.id, one.name)), None):
            named.append(recording)
            continue
        found = [result for _, result in open_results(source)]
        if not any(result.scores for result in found):
            raise IntergroupError(f'"{source}" holds no scored answers. Finish its run, or leave it out.')
        usual = [result for result in found if result.question_set == result.measure.default_set and result.scores]
        added += [_added(result.run) if result.run else result for result in usual or found if result.scores]
    return (*added, *_recorded([one for one in shipped if one in named or not named]))


def _shipped() -> list[Recording]:
    """The model of the opening picture comes first."""
    return sorted(shipped_recordings(), key=lambda recording: recording.id != EVERY_POLL_RECORDING)


def _recorded(shipped: Sequence[Recording]) -> list[Result]:
    results = []
    for recording in shipped:
        for study in recording.studies.values():
            held = [measure for measure in recording.measures if recording.holds(study, measure)]
            for measure in sorted(held, key=lambda measure: measure.scores_text):
                results.append(_scored(showcase(measure, study.id, recording.id)))
    return results


@kept_with_run
def _added(run: Run) -> Result:
    return replace(_scored(without_private_details(run)), origin=ADDED)


def _scored(run: Run) -> Result:
    """As it was when its file was saved, or else as the app's pages would score it."""
    return result_of(run, Preferences().view_of(run))
