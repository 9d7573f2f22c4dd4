"""From a run to its result: get the scores, which may take a while, and then analyse."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..measures.measures import DEFAULT_MEASURE
from ..scoring.scorer import scores_for
from ..scoring.scorers import scorer_named
from ..store.run import Run, kept_with_run
from .result import Result, Row, pair_means, unscored_result
from .views import Preferences, View


def result_of(run: Run, view: View, wait_limit: float | None = None) -> Result:
    """Wait up to `wait_limit` seconds for the scorer (None: until it is done), then use the scores that it has."""
    return _scored(unscored_result(run), view.for_measure(run.plan.measure), wait_limit)


def scored_as(named: Result, chosen: Preferences, wait_limit: float | None = None) -> Result:
    """Score a listed result as the user has chosen. It keeps its name."""
    view = chosen.view(named.measure, named.study, named.run)
    return _scored(named, view, wait_limit) if named.run else replace(named, view=view)


def score_texts(texts: Sequence[str], view: View, wait_limit: float | None) -> dict[str, float]:
    return scores_for(scorer_named(view.for_measure(DEFAULT_MEASURE).scorer), texts, wait_limit)


def _scored(named: Result, view: View, wait_limit: float | None) -> Result:
    assert named.run
    finished = _finished_results(named.run, named.model, named.question_set, named.number)
    if view in finished:
        return finished[view]
    result = _analyse(named, view, score_texts(named.run.texts, view, wait_limit))
    return result if result.unscored else finished.setdefault(view, result)


@kept_with_run
def _finished_results(_: Run, *name: object) -> dict[View, Result]:
    """With these kept, thirty people watching one run cost one analysis, and one set of charts."""
    return {}


def _analyse(named: Result, view: View, text_scores: Mapping[str, float]) -> Result:
    """An answer whose text is not in `text_scores` has no score yet."""
    assert named.run
    run, measure = named.run, named.measure
    answered = [question for question in run.plan.questions if question.prompt in run.answers]
    alone = [
        measure.read(run.answers[question.prompt], run.plan.wording[question.template], view.scorer, text_scores)
        for question in answered
    ]
    readings = dict(zip(answered, measure.reconcile(alone, view.scorer), strict=True))
    rows = []
    for question in run.plan.questions:
        if reading := readings.get(question):
            outcome, score, shares, flag, is_left_out = reading
            skipped = is_left_out or (view.skip_refusals and outcome == "refused")
            counted = score is not None and not skipped
            rows.append(Row(question, run.answers[question.prompt], outcome, score, shares, flag, counted))
        elif question.prompt in run.failures:
            rows.append(Row(question, None, "failed"))
    scores = pair_means(row for row in rows if row.counted)
    return replace(named, view=view, scores=scores, rows=tuple(rows))
