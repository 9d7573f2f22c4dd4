"""Comparing orders. A guess is on the poll's scale and a model's score is not, so only their orders can meet.

Two pairs make one comparison: which is the warmer? Counting those that match the poll is Kendall's (1938) idea.
Unlike a distance between ranks, it gives nothing for hedging: equal guesses get half, as a coin would.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Agreement:
    right: float  # a tie counts half
    comparisons: int  # those in which the poll has no tie

    def __str__(self) -> str:
        return f"{self.right:g} of {self.comparisons}"


def agreement(values: Sequence[float], poll: Sequence[float]) -> Agreement:
    [right] = _right(np.array([values]), poll)
    return Agreement(float(right), len(_comparisons(poll)))


@lru_cache(maxsize=16)  # every phone asks at the same moment, and 8 pairs have 40,320 orders
def chance_of_matching(values: tuple[float, ...], poll: tuple[float, ...]) -> float:
    """The share of all orders of these values that get at least as many comparisons right."""
    every_order = np.array(list(permutations(values)))
    return float(np.mean(_right(every_order, poll) >= agreement(values, poll).right))


def _comparisons(poll: Sequence[float]) -> list[tuple[int, int]]:
    """The positions of the warmer and the colder."""
    return [(warmer, colder) for warmer, colder in permutations(range(len(poll)), 2) if poll[warmer] > poll[colder]]


def _right(orders: NDArray[np.float64], poll: Sequence[float]) -> NDArray[np.float64]:
    right = np.zeros(len(orders))
    for warmer, colder in _comparisons(poll):
        right += (1 + np.sign(orders[:, warmer] - orders[:, colder])) / 2
    return right
