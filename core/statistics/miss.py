"""How far a poll's figure is from what a model's score predicts, in the poll's own units."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, matched
from .group_effects import jackknife_margin, without_each_group

Scale = tuple[float, float]

FEWEST_TO_FIT_ON = 6
RANGE_HOLDS = 0.8
_CONFIDENCE = 0.95
_OPEN_ENDED = (-math.inf, math.inf)


class Forecast(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Predictor:
    """A straight line from score to poll, and how it did on pairs whose groups it had not seen."""

    slope: float
    intercept: float
    scale: Scale
    held_out: Mapping[Pair, float]  # each polled pair, as predicted from the pairs that share neither of its groups
    miss: float  # the mean distance of those from the poll
    reach: float  # the distance that RANGE_HOLDS of them stay within

    def forecast(self, score: float, pair: Pair | None = None) -> Forecast:
        """A polled pair's is made without its own groups' figures."""
        figure = self.held_out[pair] if pair and pair in self.held_out else self.intercept + self.slope * score
        value = float(np.clip(figure, *self.scale))
        return Forecast(value, max(self.scale[0], value - self.reach), min(self.scale[1], value + self.reach))


@dataclass(frozen=True)
class Accuracy:
    """The model beside guessing the poll's average. It `helps` if it misses by less, beyond chance."""

    model: Predictor
    guess: Predictor
    helps: bool

    @property
    def is_unclear(self) -> bool:
        """It misses by less, but that may be chance, or come from a line that slopes the wrong way."""
        return not self.helps and self.model.miss < self.guess.miss

    def forecast(self, score: float, pair: Pair | None = None) -> Forecast:
        """A model that doesn't help gets the range of a guess."""
        return (self.model if self.helps else self.guess).forecast(score, pair)


def accuracy(scores: PairValues, poll: PairValues, scale: Scale | None = None) -> Accuracy | None:
    """None where there are too few groups to tell."""
    pairs, x, y = matched(scores, poll)
    if len(pairs) <= FEWEST_TO_FIT_ON:
        return None
    scale = scale or _OPEN_ENDED
    codes = list(chain.from_iterable(pairs))
    numbers = {code: number for number, code in enumerate(sorted(set(codes)))}
    groups = np.array([numbers[code] for code in codes]).reshape(-1, 2)
    dx, dy = x - x.mean(), y - y.mean()  # centred, so that the sums below lose no precision
    terms = np.column_stack([np.ones_like(dx), dx, dy, dx * dx, dx * dy])
    unrelated = _sums_without_own_groups(terms, groups)
    if unrelated[:, 0].min() < FEWEST_TO_FIT_ON:
        return None

    def predictor(slope: float, predicted: Vector) -> Predictor:
        errors = np.abs(predicted - y)
        miss, reach = float(errors.mean()), float(np.quantile(errors, RANGE_HOLDS))
        held_out = dict(zip(pairs, predicted.tolist(), strict=True))
        return Predictor(slope, float(y.mean() - slope * x.mean()), scale, held_out, miss, reach)

    slopes, mean_dx, mean_dy = _lines(unrelated)
    [slope], _, _ = _lines(terms.sum(axis=0, keepdims=True))
    by_model = np.clip(mean_dy + slopes * (dx - mean_dx) + y.mean(), *scale)
    by_guess = np.clip(mean_dy + y.mean(), *scale)
    helps = bool(slope > 0) and _is_above_chance(np.abs(by_guess - y) - np.abs(by_model - y), groups)
    return Accuracy(predictor(float(slope), by_model), predictor(0.0, by_guess), helps)


def _sums_without_own_groups(terms: Vector, groups: np.ndarray) -> Vector:
    """For each pair, the terms summed over the pairs that have neither of its groups."""
    raters, targets = groups.T
    between = np.zeros((groups.max() + 1, groups.max() + 1, terms.shape[1]))
    between[raters, targets] = terms
    between += between.transpose(1, 0, 2).copy()  # either way round
    of_group = between.sum(axis=1)
    return np.asarray(terms.sum(axis=0) - of_group[raters] - of_group[targets] + between[raters, targets])


def _lines(sums: Vector) -> tuple[Vector, Vector, Vector]:
    """Least squares from each row of sums: the slope, and the point of means. Scores that don't vary give no slope."""
    count, *totals = sums.T
    mean_x, mean_y, mean_xx, mean_xy = (total / count for total in totals)
    variance, covariance = mean_xx - mean_x**2, mean_xy - mean_x * mean_y
    varies = variance > NOISE * np.maximum(mean_xx, NOISE)
    return np.divide(covariance, variance, out=np.zeros_like(variance), where=varies), mean_x, mean_y


def _is_above_chance(gains: Vector, groups: np.ndarray) -> bool:
    """One-sided."""
    without_each = [gains[kept].mean() for kept in without_each_group(groups).values()]
    return bool(gains.mean() > max(NOISE, jackknife_margin(without_each, groups, _CONFIDENCE)))
