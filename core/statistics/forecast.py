"""Forecasting a pair that a poll lacks, from the poll and a model's scores together.

One ridge regression: a constant, a level for each rater and each target, and a slope on the standardised score that is
never negative. The levels are fitted to the poll and to the scores alike, and the slope joins what they leave of each
(Frisch and Waugh 1933). So the rival, which is the same fit with no model, comes free.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..pairs import Pair
from .correlation import PairValues, Vector, varies
from .group_effects import is_above_chance
from .miss import FEWEST_TO_FIT_ON, OPEN_ENDED, RANGE_HOLDS, Scale

FEWEST_POLLED = FEWEST_TO_FIT_ON + 1
_PENALTY = 1.0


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
    """How much of a pair is new to the poll."""

    new_rater: bool = False
    new_target: bool = False


@dataclass(frozen=True)
class Backtest:
    """How the fit did on the polled pairs, each left out so as to stand in one position."""

    miss: float
    reach: float  # the distance that RANGE_HOLDS of its errors stay within
    rival_miss: float
    rival_reach: float
    guess_miss: float
    helps: bool  # it misses by less than its rival, beyond chance


class Forecaster:
    """Needs FEWEST_POLLED pairs. A polled pair with no score counts as average, so the rival is one for all models."""

    def __init__(self, poll: PairValues, scores: PairValues, scale: Scale | None) -> None:
        self._pairs, self._scale = sorted(poll), scale
        scored = np.array([scores[pair] for pair in self._pairs if pair in scores])
        self._mean_score = float(scored.mean()) if len(scored) else 0.0
        self._spread = float(scored.std()) if len(scored) and varies(scored) else np.inf
        self._polled = np.array([poll[pair] for pair in self._pairs])
        standard = [self._standardised(scores.get(pair, self._mean_score)) for pair in self._pairs]
        both = np.column_stack([self._polled, standard])

        levels = dict.fromkeys(level for pair in self._pairs for level in _levels_of(pair))
        self._column_of = {level: number for number, level in enumerate(levels, start=1)}
        self._design = np.array([self._row(pair) for pair in self._pairs])
        penalties = np.diag([0.0] + [_PENALTY] * len(levels))
        self._weights = self._design @ np.linalg.inv(self._design.T @ self._design + penalties)
        self._levels = self._weights.T @ both
        self._left = both - self._design @ self._levels
        self._products = both.T @ self._left
        self._backtests: dict[Position, Backtest | None] = {}

    def position(self, pair: Pair) -> Position:
        return Position(*(level not in self._column_of for level in _levels_of(pair)))

    def forecast(self, pair: Pair, score: float) -> Forecast | None:
        """None where the poll is too small to say how far off it would be."""
        backtest = self.backtest(self.position(pair))
        if not backtest:
            return None
        by_poll, expected_score = self._row(pair) @ self._levels
        value = by_poll + _slope(self._products) * (self._standardised(score) - expected_score)
        return Forecast.around(float(value), backtest.reach, self._scale)

    def by_poll_alone(self, pair: Pair) -> Forecast | None:
        backtest = self.backtest(self.position(pair))
        if not backtest:
            return None
        by_poll, _ = self._row(pair) @ self._levels
        return Forecast.around(float(by_poll), backtest.rival_reach, self._scale)

    def backtest(self, position: Position) -> Backtest | None:
        if position not in self._backtests:
            self._backtests[position] = self._backtest(position)
        return self._backtests[position]

    def _backtest(self, position: Position) -> Backtest | None:
        """Refitting 5,000 times would be slow. A ridge fit without some rows follows exactly from the whole fit."""
        polled, predictions = self._polled, []
        for at, hidden in enumerate(self._hidden_with_each(position)):
            if len(polled) - len(hidden) < FEWEST_TO_FIT_ON:
                return None
            leverage = self._weights[hidden] @ self._design[hidden].T
            left = np.linalg.solve(np.eye(len(hidden)) - leverage, self._left[hidden])
            slope = _slope(self._products - self._left[hidden].T @ left)
            left_of_poll, left_of_score = left[hidden.index(at)]
            by_rival = polled[at] - left_of_poll
            by_guess = (polled.sum() - polled[hidden].sum()) / (len(polled) - len(hidden))
            predictions.append((by_rival + slope * left_of_score, by_rival, by_guess))
        within_scale = np.clip(np.array(predictions).T, *(self._scale or OPEN_ENDED))
        errors, rival_errors, guess_errors = np.abs(within_scale - polled)
        return Backtest(
            miss=float(errors.mean()),
            reach=float(np.quantile(errors, RANGE_HOLDS)),
            rival_miss=float(rival_errors.mean()),
            rival_reach=float(np.quantile(rival_errors, RANGE_HOLDS)),
            guess_miss=float(guess_errors.mean()),
            helps=is_above_chance(rival_errors - errors, self._pairs),
        )

    def _hidden_with_each(self, position: Position) -> list[list[int]]:
        """For each polled pair, the rows to leave out: its own, and all of any group that is to be new."""
        rows_of: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for at, pair in enumerate(self._pairs):
            for level in _levels_of(pair):
                rows_of[level].append(at)
        every = []
        for at, pair in enumerate(self._pairs):
            hidden = {at}
            for level, is_new in zip(_levels_of(pair), position, strict=True):
                if is_new:
                    hidden.update(rows_of[level])
            every.append(sorted(hidden))
        return every

    def _row(self, pair: Pair) -> Vector:
        """A group that the poll lacks has no column, and so a level of 0."""
        row = np.zeros(1 + len(self._column_of))
        row[0] = 1
        for level in _levels_of(pair):
            if level in self._column_of:
                row[self._column_of[level]] = 1
        return row

    def _standardised(self, score: float) -> float:
        return (score - self._mean_score) / self._spread


def _levels_of(pair: Pair) -> tuple[tuple[str, str], tuple[str, str]]:
    return ("rater", pair.rater), ("target", pair.target)


def _slope(products: Vector) -> float:
    """From the products of poll and score with what the levels leave of each."""
    return max(0.0, float(products[0, 1] / (products[1, 1] + _PENALTY)))
