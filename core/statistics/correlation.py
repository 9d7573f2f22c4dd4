"""Pearson's r and its companions, refusing to report a number where there is none."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..pairs import Pair

PairValues = Mapping[Pair, float]
Vector = NDArray[np.float64]

FEWEST_PAIRS = 3
NOISE = 1e-9


@dataclass(frozen=True)
class Correlation:
    pairs: int
    r: float | None

    @property
    def is_too_few(self) -> bool:
        return self.pairs < FEWEST_PAIRS

    @property
    def p(self) -> float | None:
        """It is two-sided, from Student's t with n - 2 degrees of freedom."""
        if self.r is None:
            return None
        from scipy.special import betainc  # slow to import, and the first screen shows no p

        return float(betainc((self.pairs - 2) / 2, 0.5, 1 - self.r**2))

    @property
    def interval(self) -> tuple[float, float] | None:
        """This is Fisher's (1921) 95% interval, which treats pairs as independent."""
        if self.r is None or self.pairs < 4 or abs(self.r) == 1:
            return None
        centre, reach = math.atanh(self.r), 1.959963984540054 / math.sqrt(self.pairs - 3)
        return math.tanh(centre - reach), math.tanh(centre + reach)


def matched(first: PairValues, second: PairValues) -> tuple[list[Pair], Vector, Vector]:
    pairs = sorted(first.keys() & second.keys())
    return pairs, np.array([first[p] for p in pairs], dtype=float), np.array([second[p] for p in pairs], dtype=float)


def correlate(first: PairValues, second: PairValues) -> Correlation:
    pairs, x, y = matched(first, second)
    return Correlation(len(pairs), pearson(x, y))


def pearson(x: Vector, y: Vector) -> float | None:
    if len(x) < FEWEST_PAIRS or not (varies(x) and varies(y)):
        return None
    return float(np.clip(standardised(x) @ standardised(y) / len(x), -1, 1))


def spearman(first: PairValues, second: PairValues) -> float | None:
    _, x, y = matched(first, second)
    return pearson(_ranks(x), _ranks(y)) if pearson(x, y) is not None else None


def standard_scores(first: PairValues, second: PairValues) -> tuple[dict[Pair, float], dict[Pair, float]]:
    """Put both on one scale, over the pairs that they share. Both are empty where either has no spread."""
    pairs, x, y = matched(first, second)
    if pearson(x, y) is None:
        return {}, {}
    first_places, second_places = standardised(x).tolist(), standardised(y).tolist()
    return dict(zip(pairs, first_places, strict=True)), dict(zip(pairs, second_places, strict=True))


def varies(values: Vector) -> bool:
    """Values that differ only by floating-point noise would give a plausible, false r."""
    return bool(np.ptp(values) > NOISE * max(1, np.abs(values).max()))


def standardised(values: Vector) -> Vector:
    return (values - float(values.mean())) / float(values.std())


def _ranks(values: Vector) -> Vector:
    _, place, ties = np.unique(values.round(12), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[place], dtype=float)
