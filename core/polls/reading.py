"""A poll file as it was understood."""

import math
from dataclasses import dataclass, field

from ..errors import IntergroupError
from ..pairs import Pair
from ..study.study import Poll, Study
from ..words import count


@dataclass(frozen=True)
class Reading:
    """Pairs are in a study's codes, or in the file's own names where there is no study."""

    values: dict[Pair, float]
    notes: tuple[str, ...]
    percent: bool
    scale: tuple[float, float] | None
    respondents: dict[Pair, int] = field(default_factory=dict)

    def as_poll(self, title: str, unit: str, source: str = "") -> Poll:
        cells = tuple((*pair, value) for pair, value in self.values.items())
        counts = tuple((*pair, people) for pair, people in self.respondents.items())
        return Poll("", title, unit, cells, source, respondents=counts, scale=self.scale)

    def example(self, study: Study | None) -> str:
        """One cell in words, by which to see that the table is the right way round."""
        pair, value = next(iter(self.values.items()))
        rater, target = (study.by_code[code].phrase for code in pair) if study else pair
        if self.respondents:
            return f"{rater} rate {target} {round(value, 2):g} (from {count(self.respondents[pair], 'rating')})."
        return f"{rater} rate {target} {value:g}."


def check_scale(low: float, high: float) -> None:
    if not low < high or not math.isfinite(high - low):
        raise IntergroupError(f"A scale can't run from {low:g} to {high:g}. Give its lowest number, then its highest.")
