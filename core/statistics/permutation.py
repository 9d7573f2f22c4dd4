"""The shuffle test: what r looks like when the groups' names are shuffled (QAP; Krackhardt 1987)."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, matched, pearson, standardised

MOST_SHUFFLES = 10_000
_MOST_VALUES = 2_000_000  # shuffles x pairs; very large studies are shuffled less often
_FILLED_COPIES = 25
_SEED = 2024
_SWEEPS = 20
_PRIOR_VARIANCE = 1 / 3  # raters, targets and remainders start with equal shares of a standardised table
_PRIOR_WEIGHT = 2  # that guess counts as much as this many values


@dataclass(frozen=True)
class Permutations:
    rs: Vector  # one for each order of the names, the true order first
    exact: bool  # every order was tried
    filled_pairs: int = 0  # the gaps in the table, which were given plausible values

    @property
    def as_strong(self) -> int:
        return int(np.sum(np.abs(self.rs) >= abs(self.rs[0]) - NOISE))

    @property
    def p(self) -> float:
        return self.as_strong / len(self.rs)

    @property
    def smallest_p(self) -> float:
        return 1 / len(self.rs)


def permute(scores: PairValues, poll: PairValues, most: int = MOST_SHUFFLES) -> Permutations | None:
    """Every shuffle is scored on all the polled pairs.

    Where the table has gaps, a shuffle moves some of them onto polled pairs. Dropping those would leave each r to a
    handful of pairs, and chance would look far stronger than it is. So the gaps are filled first.
    """
    pairs, x, y = matched(scores, poll)
    if pearson(x, y) is None:
        return None
    classes = _interchangeable(pairs)
    place = {code: at for at, code in enumerate(itertools.chain(*classes))}
    raters = np.array([place[pair.rater] for pair in pairs])
    targets = np.array([place[pair.target] for pair in pairs])
    grid = np.full((len(place), len(place)), np.nan)
    grid[raters, targets] = standardised(x)

    generator = np.random.default_rng(_SEED)
    orders, exact = _orders([len(codes) for codes in classes], min(most, _MOST_VALUES // len(pairs)), generator)
    gaps = _gaps_in(pairs)
    grids = _filled_copies(grid, _FILLED_COPIES, generator) if gaps else grid[np.newaxis]
    grid_of_order = np.arange(len(orders))[:, np.newaxis] % len(grids)
    shuffled_scores = grids[grid_of_order, orders[:, raters], orders[:, targets]]
    rs = shuffled_scores @ standardised(y) / len(pairs) / shuffled_scores.std(axis=1)
    return Permutations(rs, exact, gaps)


def shuffled(scores: PairValues, seed: int) -> dict[Pair, float]:
    generator = np.random.default_rng(seed)
    renamed: dict[str, str] = {}
    for codes in _interchangeable(list(scores)):
        renamed.update(zip(codes, generator.permutation(codes).tolist(), strict=True))
    return {Pair(renamed[pair.rater], renamed[pair.target]): score for pair, score in scores.items()}


def _interchangeable(pairs: list[Pair]) -> list[list[str]]:
    """A group can swap only with one in the same role: two-way, only a target, or only a rater."""
    raters, targets = {pair.rater for pair in pairs}, {pair.target for pair in pairs}
    return [sorted(codes) for codes in (raters & targets, targets - raters, raters - targets) if codes]


def _gaps_in(pairs: list[Pair]) -> int:
    raters, targets = {pair.rater for pair in pairs}, {pair.target for pair in pairs}
    self_pairs = len(raters & targets)
    return len(raters) * len(targets) - self_pairs - len(pairs)


def _orders(sizes: list[int], most: int, generator: Generator) -> tuple[NDArray[np.intp], bool]:
    """Return a row for each order of the groups, and whether these are all. Groups move only within their block."""
    blocks = [range(end - size, end) for size, end in zip(sizes, itertools.accumulate(sizes), strict=True)]
    if math.prod(map(math.factorial, sizes)) <= most:
        every = itertools.product(*map(itertools.permutations, blocks))
        return np.array([list(itertools.chain(*order)) for order in every]), True
    orders = np.hstack([generator.permuted(np.tile(block, (most, 1)), axis=1) for block in blocks])
    orders[0] = range(sum(sizes))
    return orders, False


# Plausible values for the pairs that a table lacks: multiple imputation (Rubin 1987). A value is taken to be its
# rater's effect, plus its target's, plus a remainder that may resemble the reverse pair's. In every array from here
# on, the first axis runs over the copies.


def _filled_copies(grid: Vector, copies: int, generator: Generator) -> Vector:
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
    """An effect lies near the mean of its group's values, but nearer to 0 and less sure where there are few."""
    precision: Vector = members.sum(axis=0) / noise + 1 / variance
    likeliest: Vector = values @ members / noise / precision
    return likeliest + generator.normal(size=likeliest.shape) / np.sqrt(precision)


def _draw_variance(values: Vector, generator: Generator) -> Vector:
    squares: Vector = _PRIOR_WEIGHT * _PRIOR_VARIANCE + (values**2).sum(axis=1, keepdims=True)
    return squares / generator.chisquare(_PRIOR_WEIGHT + values.shape[1], size=squares.shape)


def _filled_remainders(remainders: Vector, variance: Vector, generator: Generator) -> Vector:
    """Fill one triangle and then the other, so that the second of two reverse pairs can follow the first."""
    likeness = _reciprocity(remainders)
    fresh = generator.normal(size=remainders.shape) * np.sqrt(variance)[:, :, np.newaxis]
    lower = np.tri(remainders.shape[1], dtype=bool)
    for triangle in (lower, ~lower):
        following = likeness * remainders.swapaxes(1, 2) + (1 - likeness**2) ** 0.5 * fresh
        drawn = np.where(np.isnan(following), fresh, following)
        remainders = np.where(triangle & np.isnan(remainders), drawn, remainders)
    return remainders


def _reciprocity(remainders: Vector) -> float:
    """Correlate reverse pairs, and draw that towards 0 where few are known both ways."""
    reverse = remainders.swapaxes(1, 2)
    both_ways = ~np.isnan(remainders + reverse)
    there, back = remainders[both_ways], reverse[both_ways]
    return float(there @ back / (there @ there + len(remainders) * _PRIOR_WEIGHT * _PRIOR_VARIANCE))
