"""Two results on the pairs that they share: which follows the poll better, and where they differ."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...pairs import Pair
from ...statistics.correlation import correlate
from ...statistics.difference import Difference, difference_in_r
from ...words import count
from .. import notes
from ..checks.gaps import standard_scores
from ..figures import NOT_ENOUGH, R_EXPLAINED, format_r, format_score
from ..result import Result, View
from ..warnings import warnings_about
from .listing import Listed

PLACES_NOTE = (
    "These figures are standard deviations above or below each side's own average, since one side may be warmer "
    "about everyone."
)


class Figure(NamedTuple):
    label: str
    value: str


@dataclass(frozen=True)
class Contrast:
    """A pair's place on each side, in standard deviations from that side's mean."""

    pair: Pair
    first: float
    second: float

    @property
    def gap(self) -> float:
        return self.first - self.second


@dataclass(frozen=True, eq=False)
class Comparison:
    """Pairs go by the first result's codes, and the poll is the first's."""

    first: Result
    second: Result
    first_name: str
    second_name: str

    @property
    def title(self) -> str:
        return f"{self.first.study.title}: {self.first_name} and {self.second_name}"

    @property
    def sides(self) -> dict[str, Result]:
        return {self.first_name: self.first, self.second_name: self.second}

    @property
    def measures(self) -> str:
        return "; ".join(dict.fromkeys(result.measure.title for result in self.sides.values()))

    @cached_property
    def twins(self) -> dict[Pair, Pair]:
        """Each pair that both have scored, and the second's codes for it. Groups match by name."""
        their_codes = {}
        for theirs in self.second.study.groups:
            if ours := self.first.study.find_group(theirs.name):
                their_codes[ours.code] = theirs.code
        twins = {}
        for pair in self.first.scores:
            twin = Pair(their_codes.get(pair.rater, ""), their_codes.get(pair.target, ""))
            if twin in self.second.scores:
                twins[pair] = twin
        return twins

    @cached_property
    def first_scores(self) -> dict[Pair, float]:
        return {pair: self.first.scores[pair] for pair in self.twins}

    @cached_property
    def second_scores(self) -> dict[Pair, float]:
        return {pair: self.second.scores[twin] for pair, twin in self.twins.items()}

    @cached_property
    def r_between(self) -> float | None:
        return correlate(self.first_scores, self.second_scores).r

    @cached_property
    def difference(self) -> Difference | None:
        poll = self.first.poll
        return difference_in_r(self.first_scores, self.second_scores, poll.values) if poll else None

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The largest first. None where a side's scores are all alike."""
        first, second = standard_scores(self.first_scores, self.second_scores)
        every = [Contrast(pair, first[pair], second[pair]) for pair in first]
        return sorted(every, key=lambda contrast: -abs(contrast.gap))

    def largest_contrasts(self, most: int) -> list[Contrast]:
        return [contrast for contrast in self.contrasts[:most] if self.warmer_side(contrast)]

    def warmer_side(self, contrast: Contrast) -> str:
        """Empty where the two figures read the same."""
        if format_score(contrast.first) == format_score(contrast.second):
            return ""
        return self.first_name if contrast.gap > 0 else self.second_name

    def describe(self, contrast: Contrast) -> str:
        lower, higher = map(format_score, sorted((contrast.first, contrast.second)))
        if warmer := self.warmer_side(contrast):
            return f"warmer in {warmer}, {higher} against {lower}"
        return f"{higher} in both"

    @property
    def sentence(self) -> str:
        difference = self.difference
        if not self.first.poll:
            return "This study has no poll, so neither can be called better."
        if not difference:
            return "There are too few shared pairs, or too little variation, to say which follows the poll better."
        if not difference.interval:
            return "There are too few groups to tell whether either follows the poll better."
        if not difference.is_clear:
            return "Neither clearly follows the poll better: the difference in r is within the noise."
        better, worse = self.sides if difference.value > 0 else reversed(self.sides)
        return f"{better} follows the poll better than {worse}, by more than noise would explain."

    @property
    def figures(self) -> list[Figure]:
        """As the page and the report show them."""
        found = []
        if difference := self.difference:
            interval = " to ".join(map(format_score, difference.interval or ()))
            found += [
                Figure(f"{self.first_name}: r with the poll", format_r(difference.first_r)),
                Figure(f"{self.second_name}: r with the poll", format_r(difference.second_r)),
                Figure("Difference in r", format_score(difference.value)),
                Figure("95% interval of the difference", interval or NOT_ENOUGH),
            ]
        return [*found, Figure("r with each other", format_r(self.r_between))]

    @property
    def basis(self) -> str:
        """What the figures rest on."""
        shared = f"For r, {R_EXPLAINED}. The two share {count(len(self.twins), 'pair')}."
        if not (self.first.poll and self.difference):
            return shared
        if all(result.correlation.pairs == self.difference.pairs for result in self.sides.values()):
            return f"{shared} Poll: {self.first.poll.title}."
        caution = f"Only the {self.difference.pairs} that it covers count, so an r may differ from its whole run's."
        return f"{shared} Poll: {self.first.poll.title}. {caution}"

    @property
    def methods(self) -> list[str]:
        """How each side was made, and any reason to doubt it."""
        found = []
        for result in self.sides.values():
            counts = [f"{notes.outcome_counts(result)}."] if result.rows else []
            sentences = [f"{result.label}.", notes.how_made(result), *counts, *warnings_about(result)]
            found.append(" ".join(sentences))
        return found


def compare(first: Listed, second: Listed, view: View, wait_limit: float | None = None) -> Comparison:
    first_result = first.result(view, wait_limit)
    same_poll = replace(view, poll=first_result.poll.id if first_result.poll else None)
    return Comparison(first_result, second.result(same_poll, wait_limit), *_names(first, second))


def _names(first: Listed, second: Listed) -> tuple[str, str]:
    """Their own names, with the first detail that tells them apart where those are the same."""
    if first.name != second.name:
        return first.name, second.name
    for ours, theirs in zip(_details(first), _details(second), strict=True):
        if ours != theirs:
            return f"{first.name} ({ours})", f"{second.name} ({theirs})"
    return first.name, f"{second.name} (again)"


def _details(listed: Listed) -> list[str]:
    measure, question_set = listed.outline.measure, listed.outline.measure.set_title(listed.outline.question_set)
    return [measure.title.lower(), f"{question_set.lower()} questions", listed.origin, listed.study.title]
