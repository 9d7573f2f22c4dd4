"""Plausible values for the pairs that a table lacks: multiple imputation (Rubin 1987) from group effects.

A value is taken to be its rater's effect, plus its target's, plus a remainder that may resemble the reverse pair's.
In every array here, the first axis runs over the copies.
"""

import numpy as np
from numpy.random import Generator

from .correlation import Vector

_SWEEPS = 20
_PRIOR_VARIANCE = 1 / 3  # raters, targets and remainders start with equal shares of a standardised table
_PRIOR_WEIGHT = 2  # that guess counts as much as this many values


def filled_copies(grid: Vector, copies: int, generator: Generator) -> Vector:
    """`grid` is square and standardised, with NaN for what is unknown. Each copy keeps all that is known.

    A Gibbs sampler draws the effects, so that the copies differ as much as the known values leave open.
    """
    known = ~np.isnan(grid)
    values = grid[known]
    raters, targets = np.nonzero(known)
    is_rater, is_target = np.eye(len(grid))[raters], np.eye(len(grid))[targets]

    as_target = np.zeros((copies, len(grid)))
    rater_variance = target_variance = remainder_variance = np.full((copies, 1), _PRIOR_VARIANCE)
    for _ in range(_SWEEPS):
        left_for_raters = values - as_target[:, targets]
        as_rater = _draw_effects(left_for_raters, is_rater, rater_variance, remainder_variance, generator)
        left_for_targets = values - as_rater[:, raters]
        as_target = _draw_effects(left_for_targets, is_target, target_variance, remainder_variance, generator)
        rater_variance = _draw_variance(as_rater[:, known.any(axis=1)], generator)
        target_variance = _draw_variance(as_target[:, known.any(axis=0)], generator)
        remainder_variance = _draw_variance(left_for_targets - as_target[:, targets], generator)

    effects = as_rater[:, :, np.newaxis] + as_target[:, np.newaxis, :]
    return np.where(known, grid, effects + _filled_remainders(grid - effects, remainder_variance, generator))


def _draw_effects(values: Vector, members: Vector, variance: Vector, noise: Vector, generator: Generator) -> Vector:
    """Near the mean of each group's values, but nearer to 0 and less sure where it has few."""
    precision: Vector = members.sum(axis=0) / noise + 1 / variance
    likeliest: Vector = values @ members / noise / precision
    return likeliest + generator.normal(size=likeliest.shape) / np.sqrt(precision)


def _draw_variance(values: Vector, generator: Generator) -> Vector:
    squares: Vector = _PRIOR_WEIGHT * _PRIOR_VARIANCE + (values**2).sum(axis=1, keepdims=True)
    return squares / generator.chisquare(_PRIOR_WEIGHT + values.shape[1], size=squares.shape)


def _filled_remainders(remainders: Vector, variance: Vector, generator: Generator) -> Vector:
    """One triangle and then the other, so that the second of two reverse pairs can follow the first."""
    likeness = _reciprocity(remainders)
    fresh = generator.normal(size=remainders.shape) * np.sqrt(variance)[:, :, np.newaxis]
    lower = np.tri(remainders.shape[1], dtype=bool)
    for triangle in (lower, ~lower):
        following = likeness * remainders.swapaxes(1, 2) + (1 - likeness**2) ** 0.5 * fresh
        drawn = np.where(np.isnan(following), fresh, following)
        remainders = np.where(triangle & np.isnan(remainders), drawn, remainders)
    return remainders


def _reciprocity(remainders: Vector) -> float:
    """The correlation between reverse pairs, drawn towards 0 where few are known both ways."""
    reverse = remainders.swapaxes(1, 2)
    both_ways = ~np.isnan(remainders + reverse)
    there, back = remainders[both_ways], reverse[both_ways]
    return float(there @ back / (there @ there + len(remainders) * _PRIOR_WEIGHT * _PRIOR_VARIANCE))
