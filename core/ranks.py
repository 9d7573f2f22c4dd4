"""A figure's place among others. 1st is the warmest, and ties share a place."""

from collections.abc import Collection, Mapping

from .pairs import Pair

_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def rank(value: float, among: Collection[float]) -> int:
    return 1 + sum(other > value for other in among)


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else _ENDINGS.get(number % 10, "th")
    return f"{number}{ending}"


def place(value: float, among: Collection[float]) -> str:
    """Such as "2nd" or "joint 3rd"."""
    joint = "joint " if list(among).count(value) > 1 else ""
    return joint + ordinal(rank(value, among))


def place_of(pair: Pair, values: Mapping[Pair, float]) -> str:
    """Such as "11th of 42"."""
    return f"{ordinal(rank(values[pair], values.values()))} of {len(values)}"
