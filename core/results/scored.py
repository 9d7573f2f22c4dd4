"""From a run to its result: get the scores, which may take a while, and then analyse."""

from collections.abc import Sequence
from dataclasses import replace

from ..measures.measures import DEFAULT_MEASURE
from ..scoring.scorers import scorer_named
from ..scoring.scores import scores_for
from ..store.run import Run, kept_with_run
from .result import Result, analyse
from .views import Preferences, View


def result_of(run: Run, view: View, wait_limit: float | None = None) -> Result:
    """Waits `wait_limit` seconds at most for the scorer (None: until it is done), then uses the scores that it has."""
    view = view.under(run.plan.measure)
    finished = _finished_results(run)
    if view in finished:
        return finished[view]
    scores = score_texts(run.texts, view, wait_limit)
    result = analyse(run, view, scores)
    return finished.setdefault(view, result) if all(text in scores for text in run.texts) else result


def under(named: Result, chosen: Preferences, wait_limit: float | None = None) -> Result:
    """A listed result, scored as the user has chosen. It keeps its name."""
    view = chosen.view(named.measure, named.study, named.run)
    if not named.run:
        return replace(named, view=View(poll=view.poll))
    result = result_of(named.run, view, wait_limit)
    rename = _renamed if result.unscored else _renamed_once
    return rename(named.run, result, named.model, named.question_set, named.number)


def score_texts(texts: Sequence[str], view: View, wait_limit: float | None) -> dict[str, float]:
    """The scores that are ready in time. The rest go on being computed."""
    return scores_for(scorer_named(view.under(DEFAULT_MEASURE).scorer), texts, wait_limit)


@kept_with_run
def _finished_results(_: Run) -> dict[View, Result]:
    """So that thirty people watching one run cost one analysis."""
    return {}


def _renamed(_: Run, result: Result, model: str, question_set: str, number: int) -> Result:
    return replace(result, model=model, question_set=question_set, number=number)


_renamed_once = kept_with_run(_renamed)  # charts and statistics are cached by a result's identity
