"""How much of an agreement is about whole groups, and how much about pairs."""

from collections import defaultdict

import numpy as np

from ..study.study import Pair
from .correlation import NOISE, PairValues, correlate, matched, pearson

_FEWEST_FREE_VALUES = 3  # with one left after the fit, r is ±1 whatever the data


def pair_specific_r(scores: PairValues, poll: PairValues) -> float | None:
    """Correlate what is left of each table after a least-squares fit of one effect per rater and one per target."""
    pairs, x, y = matched(scores, poll)
    if pearson(x, y) is None:
        return None
    design = np.hstack([np.equal.outer(codes, np.unique(codes)) for codes in zip(*pairs, strict=True)]).astype(float)
    both = np.column_stack([x / x.std(), y / y.std()])
    effects, _, rank, _ = np.linalg.lstsq(design, both, rcond=NOISE)
    return pearson(*(both - design @ effects).T) if len(pairs) - rank >= _FEWEST_FREE_VALUES else None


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
    codes = np.array(pairs).reshape(-1, 2)
    kept = {str(code): (codes != code).all(axis=1) for code in np.unique(codes)}
    return {code: r for code, keep in kept.items() if (r := pearson(x[keep], y[keep])) is not None}
