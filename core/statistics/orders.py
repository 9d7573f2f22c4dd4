"""Comparing orders. With too few groups to put a model's scores in the poll's units, only their order can be judged.

Two pairs make one comparison: which is the warmer? Counting those that match the poll is Kendall's (1938) idea.
Unlike a distance between ranks, it gives nothing for hedging: equal guesses get half, as a coin would.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations


@dataclass(frozen=True)
class Agreement:
    right: float  # a tie counts half
    comparisons: int  # those in which the poll has no tie

    def __str__(self) -> str:
        return f"{self.right:g} of {self.comparisons}"


def agreement(values: Sequence[float], poll: Sequence[float]) -> Agreement:
    right, comparisons = 0.0, 0
    for warmer, colder in permutations(range(len(poll)), 2):
        if poll[warmer] > poll[colder]:
            comparisons += 1
            right += 0.5 if values[warmer] == values[colder] else values[warmer] > values[colder]
    return Agreement(right, comparisons)
