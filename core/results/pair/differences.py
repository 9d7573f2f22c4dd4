"""Whether two directions, or two models, differ on a pair by more than its questions and repeats do."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, variance
from typing import NamedTuple

from ...pairs import Pair
from ...statistics.correlation import NOISE
from .yardstick import ByQuestion, Yardstick


class ScoreDifference(NamedTuple):
    size: float  # the first minus the second
    margin: float | None  # half of its 95% interval; None where one answer each shows no spread

    @property
    def is_clear(self) -> bool:
        return self.margin is not None and abs(self.size) > self.margin + NOISE

    @property
    def verdict(self) -> str:
        if self.margin is None:
            return "though one answer each shows no spread to judge that by"
        judgement = "by more than" if self.is_clear else "but within"
        return f"{judgement} the spread between questions and repeats"


def difference(first: ByQuestion, second: ByQuestion) -> ScoreDifference | None:
    """Student's paired t over the questions' means, whose spread holds that of the repeats too.

    With one question, it is Student's two-sample t over its repeats.
    """
    shared = [template for template in first if template in second]
    if not shared:
        return None
    gaps = [fmean(first[template]) - fmean(second[template]) for template in shared]
    if len(gaps) > 1:
        return ScoreDifference(fmean(gaps), _margin(variance(gaps) / len(gaps), len(gaps) - 1))
    ours, theirs = first[shared[0]], second[shared[0]]
    if min(len(ours), len(theirs)) < 2:
        return ScoreDifference(gaps[0], None)
    freedom = len(ours) + len(theirs) - 2
    pooled = (variance(ours) * (len(ours) - 1) + variance(theirs) * (len(theirs) - 1)) / freedom
    return ScoreDifference(gaps[0], _margin(pooled * (1 / len(ours) + 1 / len(theirs)), freedom))


def differences_in_words(yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> list[str]:
    found = [_between_directions(yardstick, *directions) for yardstick in yardsticks]
    for first, second in combinations(yardsticks, 2):
        found += [_between_models(first, second, pair) for pair in directions]
    return [sentence for sentence in found if sentence]


def _between_directions(yardstick: Yardstick, forward: Pair, back: Pair) -> str:
    found = difference(yardstick.by_question(forward), yardstick.by_question(back))
    if not found:
        return ""
    result = yardstick.result
    if abs(found.size) < 0.005:
        return f"{result.model} scores both directions alike."
    warmer = result.study.describe(forward if found.size > 0 else back)
    return f"{result.model} scores {warmer} warmer than the reverse, {found.verdict}."


def _between_models(first: Yardstick, second: Yardstick, pair: Pair) -> str:
    if not (first.has_others and second.has_others):
        return ""  # one model may simply be warmer about everyone
    found = difference(first.standardised_by_question(pair), second.standardised_by_question(pair))
    if not found:
        return ""
    name = first.result.study.describe(pair)
    warmer, colder = (first, second) if found.size > 0 else (second, first)
    if abs(found.size) < 0.005:
        return f"{warmer.result.model} and {colder.result.model} place {name} alike."
    comparison = f"{warmer.result.model} is warmer on {name} than {colder.result.model}"
    return f"Each against its own other pairs, {comparison}, {found.verdict}."


def _margin(squared_error: float, freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(freedom, 0.975)) * math.sqrt(squared_error)
