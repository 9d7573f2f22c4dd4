"""Whether a result survives other reasonable choices, and whether more answers would help."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean

import numpy as np

from ...measures.measure import describe_template
from ...pairs import Pair
from ...scoring.classifier import Classifier
from ...scoring.scorer import known_scores, scores_for
from ...scoring.scorers import ready_scorers
from ...statistics.correlation import Vector, correlate, pearson
from ..result import Result, Row, pair_means
from ..scored import result_of

_SPLITS = 100
_SEED = 2024


def breakdowns(result: Result, wait_limit: float | None = None) -> dict[str, dict[str, float | None]]:
    """r again, with one choice changed at a time."""
    tables = {"Poll": {poll.title: correlate(result.scores, poll.values).r for poll in result.study.polls}}
    if not result.run:  # a published table has no answers to regroup
        return tables
    tables["Scorer"] = r_by_scorer(result, wait_limit)
    if result.outcomes["refused"]:
        others = [row for row in result.rows if row.outcome != "refused"]
        tables["Refusals"] = {"Scored": _r(result, result.rows), "Left out": _r(result, others)}
    return tables | {"Question": r_by_template(result)}


def r_by_template(result: Result) -> dict[str, float | None]:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for row in _counted(result):
        rows[row.question.template].append(row)
    templates = [template for template in result.measure.templates(result.study) if template.id in rows]
    return {describe_template(template): _r(result, rows[template.id]) for template in templates}


def r_by_scorer(result: Result, wait_limit: float | None) -> dict[str, float | None]:
    """A classifier takes minutes, so it is listed only once it has scored these answers."""
    if result.run and not result.measure.scores_text:
        return {
            title: result_of(result.run, replace(result.view, scorer=name)).correlation.r
            for name, title in result.measure.scorers().items()
        }
    texts = [(row, row.answer.text) for row in _counted(result) if row.answer]
    wanted = {text for _, text in texts}
    found = {}
    for scorer in ready_scorers():
        scores = (
            known_scores(scorer, wanted) if isinstance(scorer, Classifier) else scores_for(scorer, wanted, wait_limit)
        )
        if len(scores) == len(wanted):
            found[scorer.title] = _r(result, (row._replace(score=scores[text]) for row, text in texts))
    return found | {result.scorer: result.correlation.r}


def length_r(result: Result) -> float | None:
    points = [(len(row.answer.text.split()), row.score) for row in _counted(result) if row.answer]
    return pearson(*np.array(points, dtype=float).reshape(-1, 2).T)


def split_half_reliability(result: Result) -> float | None:
    """Spearman-Brown, 2r / (1 + r), on the mean r between two halves of the answers over seeded random splits.

    Every pair is split the same way, so that a template that scores high for everyone is not taken for noise.
    """
    by_slot = _scores_by_slot(result, sorted(result.scores))
    scores, present = np.nan_to_num(by_slot), np.isfinite(by_slot).astype(float)

    generator, rs = np.random.default_rng(_SEED), []
    for _ in range(_SPLITS):
        first = generator.permutation(by_slot.shape[1]) % 2
        halves = np.column_stack([first, 1 - first])
        sums, counts = scores @ halves, present @ halves
        in_both = counts.all(axis=1)
        if (r := pearson(*(sums[in_both] / counts[in_both]).T)) is not None:
            rs.append(r)
    if not rs:
        return None
    mean = max(0.0, fmean(rs))  # halves that disagree have no reliability, not less than none
    return 2 * mean / (1 + mean)


def _scores_by_slot(result: Result, pairs: list[Pair]) -> Vector:
    """A row for each of these pairs, and a column for each repeat of each question. NaN where there is no score."""
    row_of = {pair: at for at, pair in enumerate(pairs)}
    rows = [row for row in _counted(result) if row.question.pair in row_of]
    column_of = {slot: at for at, slot in enumerate(sorted({_slot(row) for row in rows}))}
    scores = np.full((len(pairs), len(column_of)), np.nan)
    for row in rows:
        scores[row_of[row.question.pair], column_of[_slot(row)]] = row.score
    return scores


def _slot(row: Row) -> tuple[str, int]:
    return row.question.template, row.question.prompt.repeat


def _counted(result: Result) -> list[Row]:
    return [row for row in result.rows if row.counted]


def _r(result: Result, rows: Iterable[Row]) -> float | None:
    return correlate(pair_means(rows), result.polled).r
