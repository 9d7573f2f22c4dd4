"""Pairs share groups, so they are not independent. These statistics go by whole groups instead."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, correlate, matched, pearson

_FEWEST_FREE_VALUES = 3  # with one left after the fit, r is ±1 whatever the data
_FEWEST_GROUPS_A_SIDE = 3
_FEWEST_PARTNERS = 4
_BY_CHANCE = 0.05


def pair_specific_r(scores: PairValues, poll: PairValues) -> float | None:
    """Correlate what is left of each table without its group effects."""
    pairs, x, y = matched(scores, poll)
    if pearson(x, y) is None:
        return None
    both_left, freedom = _without_group_effects(pairs, np.column_stack([x / x.std(), y / y.std()]))
    return pearson(*both_left.T) if freedom >= _FEWEST_FREE_VALUES else None


def _without_group_effects(pairs: list[Pair], values: Vector) -> tuple[Vector, int]:
    """Fit one effect for each rater and each target. Return what that leaves, and its degrees of freedom."""
    memberships = [np.equal.outer(codes, np.unique(codes)) for codes in zip(*pairs, strict=True)]
    design = np.hstack(memberships).astype(float)
    effects, _, rank, _ = np.linalg.lstsq(design, values, rcond=NOISE)
    return values - design @ effects, len(pairs) - int(rank)


def target_only_baseline(poll: PairValues) -> float | None:
    """Predict each cell by the mean of the other cells with its target. It reads the poll, so it is no rival."""
    by_target: defaultdict[str, list[float]] = defaultdict(list)
    for pair, value in poll.items():
        by_target[pair.target].append(value)
    predicted: dict[Pair, float] = {
        pair: (sum(column) - value) / (len(column) - 1)
        for pair, value in poll.items()
        if len(column := by_target[pair.target]) > 1
    }
    return correlate(predicted, poll).r


def leave_one_out(scores: PairValues, poll: PairValues) -> dict[str, float]:
    """For each group, work out r without any pair that it is in."""
    pairs, x, y = matched(scores, poll)
    kept = _without_each_group(np.array(pairs).reshape(-1, 2))
    return {code: r for code, keep in kept.items() if (r := pearson(x[keep], y[keep])) is not None}


def _without_each_group(groups: NDArray[Any]) -> dict[str, NDArray[np.bool_]]:
    """`groups` has a row for each pair: its rater and its target. For each group, mark the rows that lack it."""
    return {str(group): (groups != group).all(axis=1) for group in np.unique(groups)}


def shorter_side(groups: NDArray[Any]) -> int:
    """A table of many raters and five targets knows no more than five targets can tell."""
    return min(len(np.unique(side)) for side in groups.T)


def _jackknife_margin(estimates: Sequence[float], groups: NDArray[Any], quantile: float) -> float:
    """It takes an estimate without each group (after Snijders and Borgatti 1999). The shorter side sets t's freedom."""
    from scipy.special import stdtrit  # slow to import

    error = np.sqrt((len(estimates) - 1) * np.var(estimates))
    return float(stdtrit(shorter_side(groups) - 1, quantile) * error)


def is_above_chance(gains: Vector, pairs: list[Pair]) -> bool:
    """Test, one-sided, whether the mean of one gain for each pair is above 0."""
    groups = np.array(pairs)
    without_each = [gains[kept] for kept in _without_each_group(groups).values()]
    if shorter_side(groups) < 2 or not all(map(len, without_each)):
        return False
    margin = _jackknife_margin([kept.mean() for kept in without_each], groups, 1 - _BY_CHANCE)
    return bool(gains.mean() > max(NOISE, margin))


def group_leans(figures: PairValues, poll: PairValues) -> dict[Pair, float]:
    """Find how much warmer a model makes a group than others whom the poll rates alike, where that is no chance.

    A key has a code on one side only. Each group's pairs have different partners, so they get a t-test, with
    Bonferroni's allowance for trying every group.
    """
    from scipy.special import stdtrit  # slow to import

    pairs, x, y = matched(figures, poll)
    if pearson(x, y) is None:
        return {}
    left = x - np.polyval(np.polyfit(y, x, 1), y)
    by_group: defaultdict[Pair, list[float]] = defaultdict(list)
    for pair, lean in zip(pairs, left.tolist(), strict=True):
        by_group[Pair(pair.rater, "")].append(lean)
        by_group[Pair("", pair.target)].append(lean)
    tested = {group: np.array(leans) for group, leans in by_group.items() if len(leans) >= _FEWEST_PARTNERS}
    found = {}
    for group, leans in tested.items():
        error = leans.std(ddof=1) / np.sqrt(len(leans))
        margin = stdtrit(len(leans) - 1, 1 - _BY_CHANCE / 2 / len(tested)) * error
        if abs(leans.mean()) > max(NOISE, margin):
            found[group] = float(leans.mean())
    return found


@dataclass(frozen=True)
class Difference:
    """This is the difference between two results' r with one poll."""

    pairs: int
    first_r: float
    second_r: float
    margin: float | None  # half the width of the 95% interval

    @property
    def value(self) -> float:
        return self.first_r - self.second_r

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.margin is None:
            return None
        return max(-2.0, self.value - self.margin), min(2.0, self.value + self.margin)

    @property
    def says_little(self) -> bool:
        """With so few groups, not even the difference between no link and a perfect one would be clear."""
        return self.margin is None or (self.margin >= 1 and not self.is_clear)

    @property
    def is_clear(self) -> bool:
        return self.margin is not None and abs(self.value) > self.margin


def difference_in_r(first: PairValues, second: PairValues, poll: PairValues) -> Difference | None:
    pairs = sorted(first.keys() & second.keys() & poll.keys())
    columns = np.array([[values[pair] for pair in pairs] for values in (first, second, poll)], dtype=float)
    rs = _both_rs(columns)
    if rs is None:
        return None
    return Difference(len(pairs), *rs, _margin(pairs, columns))


def _both_rs(columns: Vector) -> tuple[float, float] | None:
    first, second, poll = columns
    first_r, second_r = pearson(first, poll), pearson(second, poll)
    if first_r is None or second_r is None:
        return None
    return first_r, second_r


def _margin(pairs: list[Pair], columns: Vector) -> float | None:
    groups = np.array(pairs)
    if shorter_side(groups) < _FEWEST_GROUPS_A_SIDE:
        return None
    differences = []
    for kept in _without_each_group(groups).values():
        rs = _both_rs(columns[:, kept])
        if rs is None:
            return None
        differences.append(rs[0] - rs[1])
    return _jackknife_margin(differences, groups, 0.975)
