"""The shuffle test: what r looks like when the groups' names are shuffled (QAP; Krackhardt 1987)."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..pairs import Pair
from .correlation import NOISE, PairValues, Vector, matched, pearson, standardised
from .imputation import filled_copies

MOST_SHUFFLES = 10_000
_MOST_VALUES = 2_000_000  # shuffles x pairs; very large studies are shuffled less often
_FILLED_COPIES = 25
_SEED = 2024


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
    grids = filled_copies(grid, _FILLED_COPIES, generator) if gaps else grid[np.newaxis]
    grid_of_order = np.arange(len(orders))[:, np.newaxis] % len(grids)
    shuffled_scores = grids[grid_of_order, orders[:, raters], orders[:, targets]]
    rs = shuffled_scores @ standardised(y) / len(pairs) / shuffled_scores.std(axis=1)
    return Permutations(rs, exact, gaps)


def shuffled(scores: PairValues, seed: int) -> dict[Pair, float]:
    """The table under one random order of the names."""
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


def _orders(sizes: list[int], most: int, generator: np.random.Generator) -> tuple[NDArray[np.intp], bool]:
    """A row for each order of the groups, and whether these are all. Groups move only within their block."""
    blocks = [range(end - size, end) for size, end in zip(sizes, itertools.accumulate(sizes), strict=True)]
    if math.prod(map(math.factorial, sizes)) <= most:
        every = itertools.product(*map(itertools.permutations, blocks))
        return np.array([list(itertools.chain(*order)) for order in every]), True
    orders = np.hstack([generator.permuted(np.tile(block, (most, 1)), axis=1) for block in blocks])
    orders[0] = range(sum(sizes))
    return orders, False
