"""Forecasting a pair that a poll lacks, from the poll and a model's scores together.

One ridge regression: a constant, a level for each rater and each target, and a slope on the standardised score that is
never negative. The levels are fitted to the poll and to the scores alike, and the slope joins what they leave of each
(Frisch and Waugh 1933). So the rival, which is the same fit with no model, comes free.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..pairs import Pair
from .correlation import PairValues, Vector, varies
from .group_effects import is_above_chance
from .miss import FEWEST_TO_FIT_ON, OPEN_ENDED, RANGE_HOLDS, Scale

FEWEST_POLLED = FEWEST_TO_FIT_ON + 1
_PENALTY = 1.0

_Numbers = NDArray[np.intp]


class Forecast(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, reach: float, scale: Scale | None) -> "Forecast":
        low, high = scale or OPEN_ENDED
        value = min(max(value, low), high)
        return cls(value, max(low, value - reach), min(high, value + reach))


class Position(NamedTuple):
    new_rater: bool = False
    new_target: bool = False


@dataclass(frozen=True)
class Backtest:
    """This is how the fit did on the polled pairs, each left out so as to stand in one position."""

    miss: float
    reach: float  # the distance that RANGE_HOLDS of its errors stay within
    rival_miss: float
    rival_reach: float
    guess_miss: float
    helps: bool  # it misses by less than its rival, beyond chance


class _Fit(NamedTuple):
    """Each array has a column for the poll, and one for the standardised scores."""

    levels: Vector  # the constant first
    products: Vector  # of both columns with what the levels leave of each
    polled_sum: float
    pairs: int

    def predict(self, places: _Numbers, standard_score: float) -> tuple[float, float]:
        """Predict with the model, and from the poll alone. `places` says which levels apply."""
        by_poll, expected_score = self.levels[places].sum(axis=0)
        slope = max(0.0, self.products[0, 1] / (self.products[1, 1] + _PENALTY))
        return float(by_poll + slope * (standard_score - expected_score)), float(by_poll)


@dataclass(frozen=True)
class _Ridge:
    """Refitting 5,000 times would be slow. The fit without a few rows follows exactly from the whole one."""

    places: _Numbers  # for each pair, of its three levels
    values: Vector  # for each pair, in the poll and in the scores
    inverse: Vector  # of the normal equations' matrix
    fit: _Fit

    @classmethod
    def of(cls, places: _Numbers, values: Vector) -> "_Ridge":
        normal = np.diag([0.0] + [_PENALTY] * places.max())
        np.add.at(normal, (places[:, :, np.newaxis], places[:, np.newaxis, :]), 1)
        sums = np.zeros((len(normal), 2))
        np.add.at(sums, places, values[:, np.newaxis, :])
        inverse = np.linalg.inv(normal)
        levels = inverse @ sums
        products = values.T @ (values - levels[places].sum(axis=1))
        return cls(places, values, inverse, _Fit(levels, products, float(values[:, 0].sum()), len(values)))

    def fit_without(self, rows: _Numbers) -> _Fit:
        weights, unexplained = self._weights_of(rows)
        left = self.values[rows] - self.fit.levels[self.places[rows]].sum(axis=1)
        left_if_hidden = np.linalg.solve(unexplained, left)
        return _Fit(
            self.fit.levels - weights.T @ left_if_hidden,
            self.fit.products - left.T @ left_if_hidden,
            self.fit.polled_sum - float(self.values[rows, 0].sum()),
            self.fit.pairs - len(rows),
        )

    def without(self, rows: _Numbers) -> "_Ridge":
        """Use Woodbury's identity. Unlike `@`, einsum starts no threads, which crawl while a model has the cores."""
        weights, unexplained = self._weights_of(rows)
        solved = np.einsum("ij,jk", np.linalg.inv(unexplained), weights)
        return replace(self, inverse=self.inverse + np.einsum("ji,jk", weights, solved), fit=self.fit_without(rows))

    def _weights_of(self, rows: _Numbers) -> tuple[Vector, Vector]:
        """Return the rows' pull on each level, and the identity less their leverage on each other."""
        _, raters, targets = self.places[rows].T
        weights = self.inverse[0] + self.inverse[raters] + self.inverse[targets]
        leverage = weights[:, :1] + weights[:, raters] + weights[:, targets]
        return weights, np.eye(len(rows)) - leverage


class Forecaster:
    """It needs FEWEST_POLLED pairs. A pair with no score counts as average, so all models have the same rival."""

    def __init__(self, poll: PairValues, scores: PairValues, scale: Scale | None) -> None:
        self._pairs, self._scale = sorted(poll), scale
        scored = np.array([scores[pair] for pair in self._pairs if pair in scores])
        self._mean_score = float(scored.mean()) if len(scored) else 0.0
        self._spread = float(scored.std()) if len(scored) and varies(scored) else np.inf
        standard = [self._standardised(scores.get(pair, self._mean_score)) for pair in self._pairs]
        self._values = np.column_stack([[poll[pair] for pair in self._pairs], standard])

        levels = dict.fromkeys(level for pair in self._pairs for level in _levels_of(pair))
        self._place_of = {level: number for number, level in enumerate(levels, start=1)}
        self._places = np.array([self._places_of(pair) for pair in self._pairs])
        self._ridge = _Ridge.of(self._places, self._values)
        self._backtests: dict[Position, Backtest | None] = {}

    def position(self, pair: Pair) -> Position:
        return Position(*(level not in self._place_of for level in _levels_of(pair)))

    def forecast(self, pair: Pair, score: float) -> Forecast | None:
        """Return None where the poll is too small to say how far off it would be."""
        backtest = self.backtest(self.position(pair))
        value, _ = self._ridge.fit.predict(self._places_of(pair), self._standardised(score))
        return Forecast.around(value, backtest.reach, self._scale) if backtest else None

    def by_poll_alone(self, pair: Pair) -> Forecast | None:
        backtest = self.backtest(self.position(pair))
        _, value = self._ridge.fit.predict(self._places_of(pair), 0)
        return Forecast.around(value, backtest.rival_reach, self._scale) if backtest else None

    def backtest(self, position: Position) -> Backtest | None:
        if position not in self._backtests:
            self._backtests[position] = self._backtest(position) if self._has_enough_pairs(position) else None
        return self._backtests[position]

    def _has_enough_pairs(self, position: Position) -> bool:
        """Enough must be left whichever pair is hidden, with all those of any group that is to be new."""
        pairs_of_level = np.bincount(self._places.ravel())
        others_of_its_groups = pairs_of_level[self._places[:, 1:]] - 1
        most_hidden = 1 + (others_of_its_groups * position).sum(axis=1).max()
        return bool(len(self._pairs) - most_hidden >= FEWEST_TO_FIT_ON)

    def _backtest(self, position: Position) -> Backtest:
        polled, standard = self._values.T
        predictions = np.empty((len(self._pairs), 3))
        for at, fit in self._fit_for_each_pair(position):
            predictions[at] = *fit.predict(self._places[at], standard[at]), fit.polled_sum / fit.pairs
        within_scale = np.clip(predictions.T, *(self._scale or OPEN_ENDED))
        errors, rival_errors, guess_errors = np.abs(within_scale - polled)
        return Backtest(
            miss=float(errors.mean()),
            reach=float(np.quantile(errors, RANGE_HOLDS)),
            rival_miss=float(rival_errors.mean()),
            rival_reach=float(np.quantile(rival_errors, RANGE_HOLDS)),
            guess_miss=float(guess_errors.mean()),
            helps=is_above_chance(rival_errors - errors, self._pairs),
        )

    def _fit_for_each_pair(self, position: Position) -> Iterator[tuple[int, _Fit]]:
        """Return each polled pair's row, and a fit that has seen neither it nor any group that is to be new."""
        _, raters, targets = self._places.T
        if all(position):
            for rater in np.unique(raters):
                others = raters != rater
                own = np.flatnonzero(~others)
                ridge = self._ridge.without(own)
                for at in own:
                    yield int(at), ridge.fit_without(np.flatnonzero(others & (targets == targets[at])))
            return
        hidden_together = np.arange(len(self._pairs))
        if any(position):
            hidden_together = raters if position.new_rater else targets
        for group in np.unique(hidden_together):
            rows = np.flatnonzero(hidden_together == group)
            fit = self._ridge.fit_without(rows)
            for at in rows:
                yield int(at), fit

    def _places_of(self, pair: Pair) -> _Numbers:
        """Return the constant's place, and its groups'. A group that the poll lacks has none, and so a level of 0."""
        return np.array([0, *(self._place_of[level] for level in _levels_of(pair) if level in self._place_of)])

    def _standardised(self, score: float) -> float:
        return (score - self._mean_score) / self._spread


def _levels_of(pair: Pair) -> tuple[tuple[str, str], tuple[str, str]]:
    return ("rater", pair.rater), ("target", pair.target)
