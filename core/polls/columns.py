"""A column of a table or a survey, and what it holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..study.study import fold
from . import headings, names
from .choices import HEADINGS, NONE, Option
from .files.numbers import Cell, is_blank, is_number


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str  # by which a user chooses it
    heading: str
    cells: tuple[Cell, ...]

    @cached_property
    def counts(self) -> Counter[Cell]:
        return Counter(self.cells)

    @cached_property
    def answers(self) -> list[Cell]:
        """Its distinct cells, without the blanks."""
        return [cell for cell in self.counts if not is_blank(cell)]

    @cached_property
    def filled(self) -> int:
        return sum(self.counts[cell] for cell in self.answers)

    @cached_property
    def words(self) -> list[str]:
        return [cell for cell in self.answers if isinstance(cell, str) and not is_number(cell)]

    @cached_property
    def keys(self) -> set[str]:
        return set(map(names.key, self.words))

    @cached_property
    def holds_words(self) -> bool:
        return 2 * sum(self.counts[word] for word in self.words) > self.filled

    @property
    def holds_figures(self) -> bool:
        return bool(self.answers) and not self.holds_words

    @cached_property
    def is_extra(self) -> bool:
        return headings.is_statistic(self.heading) or headings.is_bookkeeping(self.heading)

    @property
    def option(self) -> Option:
        return Option(self.name, self.name, alias=str(self.at + 1))


def column_names(titles: Sequence[str]) -> list[str]:
    """Each one's title, or "column 3" where that wouldn't tell it from the others."""
    uses = Counter(map(fold, [*titles, HEADINGS, NONE, ""]))
    return [title if uses[fold(title)] == 1 else f"column {at + 1}" for at, title in enumerate(titles)]
