"""The quadratic assignment procedure (Krackhardt 1987): what r looks like when the groups' names are shuffled."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..study.study import Pair
from .correlation import FEWEST_PAIRS, NOISE, PairValues, Vector, matched, pearson, standardised

_MOST_RELABELLINGS = 10_000
_MOST_CELLS = 2_000_000  # relabellings x pairs; very large studies are sampled less
_CELLS_AT_ONCE = 500_000
_SEED = 2024


@dataclass(frozen=True)
class Permutations:
    rs: Vector  # one for each relabelling, the true labelling first
    exact: bool

    @property
    def as_strong(self) -> int:
        return int(np.sum(np.abs(self.rs) >= abs(self.rs[0]) - NOISE))

    @property
    def p(self) -> float:
        return self.as_strong / len(self.rs)

    @property
    def smallest_p(self) -> float:
        return 1 / len(self.rs)


def permute(scores: PairValues, poll: PairValues) -> Permutations | None:
    """With pairs missing, each relabelling is scored on the pairs that it still shares with the poll."""
    pairs, x, y = matched(scores, poll)
    if pearson(x, y) is None:
        return None
    classes = _interchangeable(pairs)
    index = {code: at for at, code in enumerate(itertools.chain(*classes))}
    raters, targets = (np.array([index[code] for code in codes]) for codes in zip(*pairs, strict=True))
    grid = np.full((len(index), len(index)), np.nan)
    grid[raters, targets] = standardised(x)

    orders, exact = _relabellings([len(codes) for codes in classes], min(_MOST_RELABELLINGS, _MOST_CELLS // len(pairs)))
    chunks = np.array_split(orders, math.ceil(len(orders) * len(pairs) / _CELLS_AT_ONCE))
    rs = np.concatenate([_each_r(grid[chunk[:, raters], chunk[:, targets]], standardised(y)) for chunk in chunks])
    return Permutations(rs[~np.isnan(rs)], exact)


def shuffled(scores: PairValues, seed: int) -> dict[Pair, float]:
    """The table under one random relabelling."""
    generator = np.random.default_rng(seed)
    renamed: dict[str, str] = {}
    for codes in _interchangeable(list(scores)):
        renamed.update(zip(codes, generator.permutation(codes).tolist(), strict=True))
    return {Pair(renamed[pair.rater], renamed[pair.target]): score for pair, score in scores.items()}


def _interchangeable(pairs: list[Pair]) -> list[list[str]]:
    """A group can swap only with one in the same role: two-way, only a target, or only a rater."""
    raters, targets = {pair.rater for pair in pairs}, {pair.target for pair in pairs}
    return [sorted(codes) for codes in (raters & targets, targets - raters, raters - targets) if codes]


def _relabellings(sizes: list[int], most: int) -> tuple[NDArray[np.intp], bool]:
    blocks = [range(end - size, end) for size, end in zip(sizes, itertools.accumulate(sizes), strict=True)]
    if math.prod(map(math.factorial, sizes)) <= most:
        every = itertools.product(*map(itertools.permutations, blocks))
        return np.array([list(itertools.chain(*order)) for order in every]), True
    generator = np.random.default_rng(_SEED)
    orders = np.hstack([generator.permuted(np.tile(block, (most, 1)), axis=1) for block in blocks])
    orders[0] = range(sum(sizes))
    return orders, False


def _each_r(rows: Vector, y: Vector) -> Vector:
    """Pearson's r of every row with y, over the row's cells that aren't NaN."""
    present = ~np.isnan(rows)
    x, count = np.where(present, rows, 0), present.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        sum_x, sum_y = x.sum(axis=1), present @ y
        spread = ((x * x).sum(axis=1) - sum_x**2 / count) * (present @ (y * y) - sum_y**2 / count)
        rs = (x @ y - sum_x * sum_y / count) / np.sqrt(spread)
    return np.where((count >= FEWEST_PAIRS) & (spread > NOISE), rs, np.nan)
