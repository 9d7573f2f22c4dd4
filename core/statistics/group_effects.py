"""How much of an agreement is about whole groups, and how much about pairs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, correlate, matched, pearson

_FEWEST_FREE_VALUES = 3  # with one left after the fit, r is ±1 whatever the data


def pair_specific_r(scores: PairValues, poll: PairValues) -> float | None:
    """Correlate what is left of each table without its group effects."""
    pairs, x, y = matched(scores, poll)
    if pearson(x, y) is None:
        return None
    both_left, freedom = _without_group_effects(pairs, np.column_stack([x / x.std(), y / y.std()]))
    return pearson(*both_left.T) if freedom >= _FEWEST_FREE_VALUES else None


def _without_group_effects(pairs: list[Pair], values: Vector) -> tuple[Vector, int]:
    """What a least-squares fit of one effect per rater and one per target leaves, and its degrees of freedom."""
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
    """For each group, r without any pair that it is in."""
    pairs, x, y = matched(scores, poll)
    kept = without_each_group(np.array(pairs).reshape(-1, 2))
    return {code: r for code, keep in kept.items() if (r := pearson(x[keep], y[keep])) is not None}


def without_each_group(groups: NDArray[Any]) -> dict[str, NDArray[np.bool_]]:
    """`groups` has a row for each pair: its rater and its target. For each group, which rows lack it."""
    return {str(group): (groups != group).all(axis=1) for group in np.unique(groups)}


def shorter_side(groups: NDArray[Any]) -> int:
    """A table of many raters and five targets knows no more than five targets can tell."""
    return min(len(np.unique(side)) for side in groups.T)


def jackknife_margin(estimates: Sequence[float], groups: NDArray[Any], quantile: float) -> float:
    """From an estimate without each group (after Snijders and Borgatti 1999). The shorter side sets t's freedom."""
    from scipy.special import stdtrit  # slow to import

    error = np.sqrt((len(estimates) - 1) * np.var(estimates))
    return float(stdtrit(shorter_side(groups) - 1, quantile) * error)
