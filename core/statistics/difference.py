"""Whether one result follows a poll better than another, allowing for pairs that share groups."""

from dataclasses import dataclass

import numpy as np

from ..pairs import Pair
from .correlation import PairValues, Vector, pearson, t_quantile

_FEWEST_GROUPS_A_SIDE = 3


@dataclass(frozen=True)
class Difference:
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
    """On the pairs that all three have."""
    pairs = sorted(first.keys() & second.keys() & poll.keys())
    columns = np.array([[values[pair] for pair in pairs] for values in (first, second, poll)], dtype=float)
    rs = _both_rs(columns)
    if rs is None:
        return None
    return Difference(len(pairs), *rs, _jackknife_margin(pairs, columns))


def _both_rs(columns: Vector) -> tuple[float, float] | None:
    first, second, poll = columns
    first_r, second_r = pearson(first, poll), pearson(second, poll)
    if first_r is None or second_r is None:
        return None
    return first_r, second_r


def _jackknife_margin(pairs: list[Pair], columns: Vector) -> float | None:
    """Leave out each group in turn, with every pair that it is in (after Snijders and Borgatti 1999).

    A table of many raters and five targets knows no more than five targets can tell, so the shorter side sets the
    degrees of freedom.
    """
    codes = np.array(pairs)
    shorter_side = min(len(set(side)) for side in codes.T)
    if shorter_side < _FEWEST_GROUPS_A_SIDE:
        return None
    differences = []
    for code in np.unique(codes):
        rs = _both_rs(columns[:, (codes != code).all(axis=1)])
        if rs is None:
            return None
        differences.append(rs[0] - rs[1])
    variance = (len(differences) - 1) * np.var(differences)
    return t_quantile(0.975, shorter_side - 1) * float(np.sqrt(variance))
