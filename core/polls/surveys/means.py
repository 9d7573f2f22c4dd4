"""The mean rating of each pair, once every choice is made."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import repeat

from ...pairs import Pair
from ...study.study import Study
from ..files.numbers import Cell
from .scales import Scale
from .survey import Question


@dataclass(frozen=True)
class Rated:
    """A column of ratings. They are of one group, or of whichever another column names."""

    ratings: Question
    target: str | Question

    @property
    def targets(self) -> Iterable[Cell]:
        return repeat(self.target) if isinstance(self.target, str) else self.target.cells


@dataclass
class Means:
    values: dict[Pair, float] = field(default_factory=dict)
    respondents: Counter[Pair] = field(default_factory=Counter)
    set_aside: Counter[str] = field(default_factory=Counter)  # ratings, by the reason


@dataclass(frozen=True)
class Key:
    """What the cells mean."""

    groups: Mapping[Cell, str]  # those that it lacks are no group
    numbers: Mapping[Cell, float]  # those that it lacks are no answer
    scale: Scale
    swap: bool
    study: Study | None

    def pair(self, rater: Cell, target: Cell) -> Pair:
        sides = self.groups[rater], self.groups[target]
        return Pair(*reversed(sides)) if self.swap else Pair(*sides)

    def reason_to_set_aside(self, rater: Cell, target: Cell, answer: Cell) -> str:
        if answer in self.numbers and not self.scale[0] <= self.numbers[answer] <= self.scale[1]:
            return "outside the scale"  # first, since the histogram counts these whoever gave them
        if rater not in self.groups or target not in self.groups:
            return "with no group" if answer in self.numbers else "blank"
        pair = self.pair(rater, target)
        if pair.rater == pair.target:
            return "of a person's own group" if answer in self.numbers else "blank"
        if self.study and not self.study.may_ask(pair):
            return "of pairs that the study doesn't ask"
        return "" if answer in self.numbers else "with no answer"


def means(rater: Question, columns: Iterable[Rated], weights: list[float], key: Key) -> Means:
    found = Means()
    sums: dict[Pair, float] = {}
    masses: dict[Pair, float] = {}
    for column in columns:
        # A survey has few distinct answers, so each is judged once.
        people: Counter[tuple[Cell, Cell, Cell]] = Counter()
        mass: dict[tuple[Cell, Cell, Cell], float] = {}
        rows = zip(rater.cells, column.targets, column.ratings.cells, strict=False)
        for cells, weight in zip(rows, weights, strict=True):
            if weight:
                people[cells] += 1
                mass[cells] = mass.get(cells, 0) + weight
        for cells, count in people.items():
            if reason := key.reason_to_set_aside(*cells):
                found.set_aside[reason] += count
                continue
            pair = key.pair(*cells[:2])
            sums[pair] = sums.get(pair, 0) + mass[cells] * key.numbers[cells[2]]
            masses[pair] = masses.get(pair, 0) + mass[cells]
            found.respondents[pair] += count
    del found.set_aside["blank"]
    raters = [key.groups.get(cell) for cell in rater.counts]
    for pair in sorted(sums, key=lambda pair: raters.index(pair.target if key.swap else pair.rater)):
        found.values[pair] = float(f"{sums[pair] / masses[pair]:.12g}")
    return found
