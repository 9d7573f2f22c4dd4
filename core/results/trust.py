"""Could a result be chance? Three plain questions first, then the finer checks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..pairs import Pair
from ..scoring.classifier import Classifier
from ..scoring.scorer import known_scores, scores_for
from ..scoring.scorers import ready_scorers
from ..statistics.correlation import Vector, correlate, pearson, spearman
from ..statistics.group_effects import leave_one_out, pair_specific_r, target_only_baseline
from ..statistics.permutation import Permutations, permute
from ..words import count, joined, rtl_safe
from .result import Result, Row, pair_means
from .scored import result_of
from .sentences import LITTLE, NOT_ENOUGH, agreement, format_p, format_r

SIGNIFICANT = 0.05
_KNOWS_PAIRS = 0.3  # rules of thumb; docs/method.md says so
_CARRIES = 0.5
_SPLITS = 100
_SEED = 2024


class Check(NamedTuple):
    label: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Trust:
    result: Result
    permutations: Permutations | None
    spearman: float | None
    pair_specific_r: float | None
    without_group: dict[str, float]  # r, the lowest first

    @property
    def verdict(self) -> str:
        if self.result.correlation.r is None or self.permutations is None:
            return "There are too few answers to tell."
        if self.permutations.smallest_p >= SIGNIFICANT:
            return "There are too few groups to tell this from chance."
        if not self.beats_chance:
            return "The model does not agree with the poll more than chance would."
        agrees = "The model agrees with the poll more than chance would"
        if self.pair_specific_r is not None and self.pair_specific_r < _KNOWS_PAIRS:
            return f"{agrees}, but it seems mostly to know which groups are popular."
        return f"{agrees}, but one group carries much of that." if self._one_group_carries_it else f"{agrees}."

    @property
    def beats_chance(self) -> bool:
        return bool(self.permutations and self.permutations.p < SIGNIFICANT and self._r > 0)

    @property
    def agreement(self) -> str:
        """It adds a doubt where r looks like a link, but fails the shuffle test."""
        may_be_chance = abs(self._r) >= LITTLE and self.permutations and self.permutations.p >= SIGNIFICANT
        return joined(agreement(self.result), "That may be chance." if may_be_chance else "")

    @property
    def checks(self) -> tuple[Check, Check, Check]:
        return self._against_chance(), self._pairs_or_popularity(), self._one_group()

    @property
    def _r(self) -> float:
        return self.result.correlation.r or 0

    @property
    def _one_group_carries_it(self) -> bool:
        return self._r >= LITTLE and any(left < self._r * _CARRIES for left in self.without_group.values())

    def _against_chance(self) -> Check:
        question, shuffles = "Is it better than chance?", self.permutations
        if shuffles is None:
            return Check(question, "Can't tell", "It takes at least three pairs with differing scores.")
        did = "did as well" if self._r > 0 else "gave a link as strong, either way"
        meaning = (
            f"We shuffled the groups' names, and {_share(shuffles.as_strong, len(shuffles.rs))} shuffles {did}. Fewer "
            "than 1 in 20 counts as better than chance."
        )
        if shuffles.smallest_p > 0.01:
            meaning += f" So few groups can't do better than 1 in {len(shuffles.rs)}."
        return Check(question, "Yes" if self.beats_chance else "Not clearly", meaning)

    def _pairs_or_popularity(self) -> Check:
        question, r = "Does it know more than who is popular?", self.pair_specific_r
        if r is None:
            return Check(question, "Can't tell", "It takes four or more groups, and scores that vary by pair.")
        meaning = f"With each group's general warmth taken out, as rater and as target, r = {format_r(r)} is left."
        return Check(question, "It seems to" if r >= _KNOWS_PAIRS else "Hardly", meaning)

    def _one_group(self) -> Check:
        question = "Does one group carry it?"
        if not self.without_group:
            return Check(question, "Can't tell", "Too few pairs are left once a group is taken out.")
        if self._r < LITTLE:
            return Check(question, "No", "There is little or no agreement to carry.")
        code, lowest = next(iter(self.without_group.items()))
        name = rtl_safe(self.result.study.by_code[code].phrase)
        meaning = f"Leaving out {name} lowers r most, from {format_r(self._r)} to {format_r(lowest)}."
        return Check(question, "Yes" if self._one_group_carries_it else "No", meaning)


@lru_cache(maxsize=32)
def assess(result: Result) -> Trust:
    scores, poll = result.scores, result.polled
    lowest_first = dict(sorted(leave_one_out(scores, poll).items(), key=lambda item: item[1]))
    return Trust(result, permute(scores, poll), spearman(scores, poll), pair_specific_r(scores, poll), lowest_first)


def finer_checks(trust: Trust) -> list[Check]:
    result, shuffles = trust.result, trust.permutations
    poll = {pair: value for pair, value in result.polled.items() if pair in result.scores}
    checks = [
        Check("Shuffle test's p", format_p(shuffles.p if shuffles else None), _how_shuffled(shuffles)),
        Check("Ordinary p", format_p(result.correlation.p), "The paper's p. Optimistic, because pairs share groups."),
        Check("Spearman", format_r(trust.spearman), "Like r, but on ranks, so one far-off pair counts for less."),
        Check(
            "95% interval for r",
            _span(result.correlation.interval or ()),
            "Fisher's interval. It treats pairs as independent, so it is too narrow.",
        ),
        Check("r without one group", _span(trust.without_group.values()), "The range, leaving out each group in turn."),
        Check("Pair-specific r", format_r(trust.pair_specific_r), "r after removing each rater's and target's effect."),
        Check(
            "Target-only baseline",
            format_r(target_only_baseline(poll)),
            "The r from knowing only how popular each target is. It reads the poll itself: a reference, not a rival.",
        ),
        Check(
            "Split-half reliability",
            format_r(split_half_reliability(result)),
            "How well half the answers predict the other half (Spearman-Brown). Below about 0.8, more repeats help.",
        ),
    ]
    if result.measure.scores_text:
        meaning = "r between an answer's score and its word count. VADER drifts towards ±1 on long answers."
        checks.append(Check("Score against length", format_r(_length_r(result)), meaning))
    return checks


def _how_shuffled(shuffles: Permutations | None) -> str:
    if not shuffles:
        return "The share of shuffles with a link as strong."
    tried = "all" if shuffles.exact else "a seeded sample of"
    words = f"The share of shuffles with a link as strong, from {tried} {count(len(shuffles.rs), 'order')}."
    if shuffles.filled_pairs:
        words += f" It is approximate: {count(shuffles.filled_pairs, 'missing pair')} had to be filled in to shuffle."
    return words


def _span(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return f"{format_r(ordered[0])} to {format_r(ordered[-1])}" if ordered else NOT_ENOUGH


def _share(some: int, every: int) -> str:
    """Write "2 in 24", or "6 in 1,000" where there are more than that."""
    if every <= 1000:
        return f"{some} in {every:,}"
    if some * 1000 < every:
        return "fewer than 1 in 1,000"
    return f"{round(1000 * some / every):,} in 1,000"


def breakdowns(result: Result, wait_limit: float | None = None) -> dict[str, dict[str, float | None]]:
    """Work out r again, with one choice changed at a time."""
    tables = {"Poll": {poll.title: correlate(result.scores, poll.values).r for poll in result.study.polls}}
    if not result.run:  # a published table has no answers to regroup
        return tables
    tables["Scorer"] = r_by_scorer(result, wait_limit)
    if result.outcomes["refused"]:
        others = [row for row in result.rows if row.outcome != "refused"]
        tables["Refusals"] = {"Scored": _r(result, result.rows), "Left out": _r(result, others)}
    return tables | {"Question": _r_by_template(result)}


def _r_by_template(result: Result) -> dict[str, float | None]:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for row in _counted(result):
        rows[row.question.template].append(row)
    templates = [template for template in result.measure.templates(result.study) if template.id in rows]
    example = partial(result.measure.question, result.study, pair=result.pairs[0])
    return {example(template): _r(result, rows[template.id]) for template in templates}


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


def _length_r(result: Result) -> float | None:
    points = [(len(row.answer.text.split()), row.score) for row in _counted(result) if row.answer]
    return pearson(*np.array(points, dtype=float).reshape(-1, 2).T)


def split_half_reliability(result: Result) -> float | None:
    """Apply Spearman-Brown, 2r / (1 + r), to the mean r between two halves of the answers over seeded splits.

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
    """Each pair has a row, and each repeat of each question a column. NaN stands where there is no score."""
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
