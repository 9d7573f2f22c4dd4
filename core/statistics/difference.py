"""Whether one result follows a poll better than another, allowing for pairs that share groups."""

from dataclasses import dataclass

import numpy as np

from ..pairs import Pair
from .correlation import PairValues, Vector, pearson
from .group_effects import jackknife_margin, shorter_side, without_each_group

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
    for kept in without_each_group(groups).values():
        rs = _both_rs(columns[:, kept])
        if rs is None:
            return None
        differences.append(rs[0] - rs[1])
    return jackknife_margin(differences, groups, 0.975)
