"""How far a model's figures are from a poll's, in the poll's own units, beside a blind guess."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, matched
from .group_effects import is_above_chance, shorter_side

Scale = tuple[float, float]

FEWEST_TO_FIT_ON = 6
RANGE_HOLDS = 0.8
OPEN_ENDED = (-math.inf, math.inf)

# A rule of thumb, which docs/method.md explains.
_FEWEST_TO_TELL_RECALL = 20
_HIT_WITHIN = 0.005  # of the scale's length
_SHARE_OF_HITS = 0.25


@dataclass(frozen=True)
class Accuracy:
    figures: Mapping[Pair, float]  # the model's, for each polled pair
    miss: float  # their mean distance from the poll
    reach: float  # the distance that RANGE_HOLDS of them stay within
    guess_miss: float | None  # None where there are too few groups to tell
    helps: bool  # it misses by less than the guess, beyond chance

    @property
    def fewest_groups(self) -> int:
        """The test against the guess rests on this many raters or targets."""
        return shorter_side(np.array(list(self.figures)))


def accuracy_by_line(scores: PairValues, poll: PairValues, scale: Scale | None = None) -> Accuracy | None:
    """Fit each figure's line on the pairs that share neither of its groups. Return None with too few groups."""
    pairs, x, y = matched(scores, poll)
    if not pairs:
        return None
    dx, dy = x - x.mean(), y - y.mean()  # centred, so that the sums lose no precision
    means = _means_without_own_groups(pairs, np.column_stack([dx, dy, dx * dx, dx * dy]))
    if means is None:
        return None
    mean_x, mean_y, mean_xx, mean_xy = means.T
    variance, covariance = mean_xx - mean_x**2, mean_xy - mean_x * mean_y
    varies = variance > NOISE * np.maximum(mean_xx, NOISE)
    rises = varies & (covariance > 0)  # a falling line is level, so a backwards model gets no credit
    slopes = np.divide(covariance, variance, out=np.zeros_like(variance), where=rises)
    guesses = mean_y + y.mean()
    figures = np.clip(guesses + slopes * (dx - mean_x), *(scale or OPEN_ENDED))
    return _accuracy(pairs, figures, guesses, y)


def accuracy_as_given(figures: PairValues, poll: PairValues) -> Accuracy | None:
    """The figures are in the poll's units already. Return None if no pair is polled."""
    pairs, x, y = matched(figures, poll)
    if not pairs:
        return None
    means = _means_without_own_groups(pairs, y[:, np.newaxis])
    return _accuracy(pairs, x, None if means is None else means[:, 0], y)


def seems_recalled(figures: PairValues, poll: PairValues, scale: Scale | None) -> bool | None:
    """A model with many all but exact figures has probably read the poll. Return None with too few to tell."""
    pairs, x, y = matched(figures, poll)
    if len(pairs) < _FEWEST_TO_TELL_RECALL:
        return None
    low, high = scale or (y.min(), y.max())
    hits = np.abs(x - y) <= _HIT_WITHIN * (high - low) + NOISE
    return bool(hits.mean() >= _SHARE_OF_HITS)


def _accuracy(pairs: list[Pair], figures: Vector, guesses: Vector | None, polled: Vector) -> Accuracy:
    errors = np.abs(figures - polled)
    guess_errors = None if guesses is None else np.abs(guesses - polled)
    return Accuracy(
        figures=dict(zip(pairs, figures.tolist(), strict=True)),
        miss=float(errors.mean()),
        reach=float(np.quantile(errors, RANGE_HOLDS)),
        guess_miss=None if guess_errors is None else float(guess_errors.mean()),
        helps=guess_errors is not None and is_above_chance(guess_errors - errors, pairs),
    )


def _means_without_own_groups(pairs: list[Pair], terms: Vector) -> Vector | None:
    """For each pair, average each column over the pairs that have neither of its groups. Return None with too few."""
    codes = list(chain.from_iterable(pairs))
    numbers = {code: number for number, code in enumerate(sorted(set(codes)))}
    raters, targets = np.array([numbers[code] for code in codes]).reshape(-1, 2).T
    counted = np.column_stack([np.ones(len(pairs)), terms])

    between = np.zeros((len(numbers), len(numbers), counted.shape[1]))
    between[raters, targets] = counted
    between += between.transpose(1, 0, 2).copy()  # either way round
    of_group = between.sum(axis=1)
    sums = counted.sum(axis=0) - of_group[raters] - of_group[targets] + between[raters, targets]
    if sums[:, 0].min() < FEWEST_TO_FIT_ON:
        return None
    return np.asarray(sums[:, 1:] / sums[:, :1])
