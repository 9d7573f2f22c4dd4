"""Proposing a scale's ends, and a number for each worded answer."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from statistics import median_low

from .. import headings

Scale = tuple[float, float]

_USUAL = ((1, 4), (1, 5), (-2, 2), (1, 7), (-3, 3), (1, 10), (-5, 5), (0, 10), (0, 20), (0, 100))
_CODE = re.compile(r"-?(\d)\1+|-?9+[6-8]|[7-9]")  # only to propose: what is asked about doesn't rest on it alone
_NUMBER_FIRST = re.compile(r"([-+]?\d+)(?: = |(?: ?[-–=:.)] ?| \(?)[^\W\d])")
_NUMBER_LAST = re.compile(r"\D+?(?:[(=:]| [-–] ) ?([-+]?\d+)\)?$")
_SIDES = {
    0: r"neither|neutral|no feeling|indifferent|mixed",
    -1: r"cold|cool|negative|bad|poor|unfavou?r|unfriendly|dislike|disagree|distrust|hate",
    1: r"warm|positive|good|favou?r|friendly|like|agree|trust|love",
}
_STRENGTHS = {
    4: r"extremely",
    3: r"very|strongly|a lot|great deal|hate|love",
    1: r"rather|somewhat|slightly|fairly|little",
}


def likeliest_scale(ratings: Counter[float]) -> Scale:
    """The narrowest usual scale that holds most ratings, and leaves out only what surveys use as codes."""
    for low, high in _USUAL:
        outside = [value for value in ratings if not low <= value <= high]
        codes = [value for value in outside if _is_far(value, low) or (_is_code(value) and not 0 < value <= high + 1)]
        if codes == outside and 2 * sum(ratings[code] for code in codes) <= ratings.total() and len(codes) < 10:
            return low, high
    codes = _codes_beyond_50(ratings) or [value for value in ratings if abs(value) > 100 and _is_code(value)]
    inside = [value for value in ratings if value not in codes] or list(ratings)
    return min(inside), max(inside)


def could_hold_codes(ratings: Counter[float], scale: Scale) -> bool:
    """Whether the lowest or highest numbers might mean "no answer". One such code in a mean would spoil it unseen."""
    values = sorted(ratings)
    lowest, highest = values[0], values[-1]
    if lowest < scale[0] or highest > scale[1]:
        return True
    if all(value.is_integer() and abs(value) <= 20 for value in values):
        has_usual_top = highest <= 5 or highest == 10 or (highest == 7 and 6 in ratings)
        is_two_sided = lowest == -highest and len(values) == 2 * highest + 1
        return not has_usual_top or not (lowest > 0 or (lowest == 0 and highest == 10) or is_two_sided)
    if highest > 100 or _codes_beyond_50(values):
        return True
    if lowest < 0 and all(_is_code(value) or _is_far(value, 0) for value in values[:3] if value < 0):
        return True
    gaps = [upper - lower for lower, upper in pairwise(values)] or [0]
    is_mostly_small = 2 * sum(ratings[value] for value in values if abs(value) <= 10) > ratings.total()
    has_break = median_low(gaps) <= 1 and max(gaps) > max(2, (highest - lowest) / 5)
    return (is_mostly_small and highest > 10) or has_break


def stated_number(answer: str) -> float | None:
    """ "10 - Very warm", or "Very warm (10)"."""
    text = answer.replace("−", "-")
    found = _NUMBER_FIRST.match(text) or _NUMBER_LAST.match(text)
    return float(found[1]) if found else None


def likeliest_numbers(answers: Collection[str]) -> dict[str, float | None]:
    """Coldest first. Words that state no number count from 1, and those that we can't place have none."""
    rated = [answer for answer in answers if not headings.is_no_opinion(answer)]
    numbers = {answer: stated_number(answer) for answer in rated}
    words = [answer for answer in rated if numbers[answer] is None]
    warmths = {answer: warmth for answer in words if (warmth := warmth_of(answer)) is not None}
    steps = sorted({sign * warmth for warmth in warmths.values() for sign in (-1, 1)})
    numbers |= {answer: steps.index(warmth) + 1.0 for answer, warmth in warmths.items()}
    in_order = sorted(answers, key=lambda answer: (numbers.get(answer) is None, numbers.get(answer) or 0))
    return {answer: numbers.get(answer) for answer in in_order}


def warmth_of(answer: str) -> int | None:
    side = next((side for side, words in _SIDES.items() if re.search(words, answer, re.IGNORECASE)), None)
    if side is None or re.search(r"\bnot\b", answer, re.IGNORECASE):
        return None
    return side * next((level for level, words in _STRENGTHS.items() if re.search(words, answer, re.IGNORECASE)), 2)


def _codes_beyond_50(values: Collection[float]) -> list[float]:
    """77 and 99 are ratings only beside others that are as large."""
    large = [value for value in values if abs(value) > 50]
    return large if all(map(_is_code, large)) else []


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:g}"))


def _is_far(value: float, low: float) -> bool:
    return value.is_integer() and (value > 100 or -10 < value < 0 <= low)
