"""A figure's place among others, as a rank or in words. 1st is the warmest, and ties share a place."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .pairs import Pair

_ENDINGS = {1: "st", 2: "nd", 3: "rd"}
_FIFTHS = ("among the coldest", "colder than most", "about average", "warmer than most", "among the warmest")
_WIDE_TIE = 1 / 3
_ROUNDING = 1e-9

FEWEST_OTHERS = 5  # to place a pair among


def rank(value: float, among: Collection[float]) -> int:
    return 1 + sum(other > value for other in among)


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else _ENDINGS.get(number % 10, "th")
    return f"{number}{ending}"


def place(value: float, among: Collection[float]) -> str:
    """Write a place as "2nd" or "joint 3rd"."""
    joint = "joint " if list(among).count(value) > 1 else ""
    return joint + ordinal(rank(value, among))


def place_of(pair: Pair, values: Mapping[Pair, float]) -> str:
    """Write a place as "11th of 42"."""
    return f"{ordinal(rank(values[pair], values.values()))} of {len(values)}"


@dataclass(frozen=True)
class Place:
    colder: int  # how many of the other pairs are
    level: int
    others: int

    @property
    def share(self) -> float:
        """This runs from 0 for the coldest to 1 for the warmest."""
        return (self.colder + self.level / 2) / self.others

    @property
    def is_tied(self) -> bool:
        """It is level with so many that the middle of the tie would pass for a place."""
        return self.level > self.others * _WIDE_TIE

    @property
    def fifth(self) -> int:
        """The coldest fifth is 0."""
        return min(int(self.share * len(_FIFTHS)), len(_FIFTHS) - 1)

    @property
    def words(self) -> str:
        if self.is_tied:
            return "level with many others"
        return _FIFTHS[self.fifth]


class Ranking:
    def __init__(self, values: Mapping[Pair, float]) -> None:
        self.values = values
        self._rising = sorted(values.values())

    def place(self, pair: Pair, value: float) -> Place | None:
        """Place the value among the others, leaving out any that the pair itself has here."""
        colder = bisect_left(self._rising, value - _ROUNDING)
        level = bisect_right(self._rising, value + _ROUNDING) - colder
        others = len(self._rising)
        if (own := self.values.get(pair)) is not None:
            others -= 1
            if own < value - _ROUNDING:
                colder -= 1
            elif own <= value + _ROUNDING:
                level -= 1
        return Place(colder, level, others) if others >= FEWEST_OTHERS else None
