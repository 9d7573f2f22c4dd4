"""From a run to its result: get the scores, which may take a while, and then analyse."""

from collections.abc import Sequence
from functools import lru_cache

from ..measures.measures import DEFAULT_MEASURE
from ..scoring.scorer import Scorer
from ..scoring.scorers import scorer_named
from ..scoring.scores import known_scores, scores_for
from ..store.run import Run
from .result import Result, View, analyse


def result_of(run: Run, view: View, wait_limit: float | None = None) -> Result:
    """Waits `wait_limit` seconds at most for the scorer (None: until it is done), then uses the scores that it has."""
    view = view.under(run.plan.measure)
    scores = score_texts(run.texts, view, wait_limit)
    if all(text in scores for text in run.texts):
        return _fully_scored(run, view)
    return analyse(run, view, scores)


def score_texts(texts: Sequence[str], view: View, wait_limit: float | None) -> dict[str, float]:
    """The scores that are ready in time. The rest go on being computed."""
    return scores_for(_text_scorer(view), texts, wait_limit)


def _text_scorer(view: View) -> Scorer:
    return scorer_named(view.under(DEFAULT_MEASURE).scorer)


@lru_cache(maxsize=128)
def _fully_scored(run: Run, view: View) -> Result:
    """Cached, so that thirty people watching one run cost one analysis."""
    return analyse(run, view, known_scores(_text_scorer(view), run.texts))
