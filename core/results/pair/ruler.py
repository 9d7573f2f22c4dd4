"""A study's result, used to place one pair. A score alone says little; its place among others says more."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import pstdev

from ...pairs import Pair
from ...statistics.correlation import NOISE
from ...study.rulers import FEWEST_OTHERS
from ..result import Result

_FIFTHS = ("among the coldest", "colder than most", "about average", "warmer than most", "among the warmest")
_WIDE_TIE = 1 / 3
_CLEAR_GAP = 0.25  # in standard deviations


@dataclass(frozen=True)
class Place:
    colder: int  # how many of the other pairs are
    level: int
    others: int

    @property
    def span(self) -> tuple[float, float]:
        """From 0 for the coldest to 1 for the warmest. Only a tie gives it any width."""
        return self.colder / self.others, (self.colder + self.level) / self.others

    @property
    def share(self) -> float:
        return sum(self.span) / 2

    @property
    def is_tied(self) -> bool:
        """With so many that the middle of the tie would pass for a place."""
        return self.level > self.others * _WIDE_TIE

    @property
    def words(self) -> str:
        if self.is_tied:
            return f"level with {self.level:,} of {self.others:,} other pairs"
        return _FIFTHS[min(int(self.share * len(_FIFTHS)), len(_FIFTHS) - 1)]


@dataclass(frozen=True, eq=False)
class Ranking:
    """A model's scores, or a poll's figures."""

    values: Mapping[Pair, float]

    @cached_property
    def coldest_first(self) -> list[Pair]:
        return sorted(self.values, key=self.values.__getitem__)

    def place(self, pair: Pair, value: float) -> Place | None:
        """Among the others: any value that the pair itself has here is left out."""
        rising = self._rising
        if pair in self.values:
            own = bisect_left(rising, self.values[pair])
            rising = rising[:own] + rising[own + 1 :]
        if len(rising) < FEWEST_OTHERS:
            return None
        colder = bisect_left(rising, value - NOISE)
        return Place(colder, bisect_right(rising, value + NOISE) - colder, len(rising))

    def at(self, share: float) -> float:
        """The value that this share of the pairs is colder than."""
        return self._rising[round(share * (len(self._rising) - 1))]

    def is_clear(self, gap: float) -> bool:
        return abs(gap) > max(NOISE, _CLEAR_GAP * self._spread)

    @cached_property
    def _rising(self) -> list[float]:
        return sorted(self.values.values())

    @cached_property
    def _spread(self) -> float:
        return pstdev(self._rising) if self._rising else 0.0


@dataclass(frozen=True, eq=False)
class Ruler:
    result: Result

    @cached_property
    def model(self) -> Ranking:
        """Of the polled pairs, if there are enough, so that the model and the poll rank the same ones."""
        scores = self.result.scores
        if len(self.poll.values) > FEWEST_OTHERS:
            return Ranking({pair: scores[pair] for pair in self.poll.values})
        return Ranking(scores)

    @cached_property
    def poll(self) -> Ranking:
        return Ranking({pair: value for pair, value in self.result.polled.items() if pair in self.result.scores})


@lru_cache(maxsize=64)  # so that placing each of a study's 870 pairs sorts them once
def ruler_of(result: Result) -> Ruler:
    return Ruler(result)
