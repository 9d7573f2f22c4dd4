"""Two results on the pairs that they share: which follows the poll better, and where they differ."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from ...pairs import Pair
from ...statistics.correlation import correlate, standard_scores
from ...statistics.difference import Difference, difference_in_r
from ...words import count, isolated
from .. import notes
from ..figures import R_EXPLAINED, format_r, format_score
from ..headlines import miss_sentences
from ..result import Result
from ..scored import under
from ..views import Preferences
from ..warnings import warnings_about

PLACES_NOTE = "A place is a pair's distance from its own side's average, in standard deviations."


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
        return "; ".join(dict.fromkeys(f"{side.measure.title}, by {side.scoring}" for side in self.sides.values()))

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
        return [contrast for contrast in self.contrasts[:most] if self.higher_side(contrast)]

    def higher_side(self, contrast: Contrast) -> str:
        """The side on which the pair has the higher place. Empty where the two figures read the same."""
        if format_score(contrast.first) == format_score(contrast.second):
            return ""
        return self.first_name if contrast.gap > 0 else self.second_name

    def describe(self, contrast: Contrast) -> str:
        lower, higher = map(format_score, sorted((contrast.first, contrast.second)))
        if side := self.higher_side(contrast):
            return f"placed higher by {isolated(side)}, {higher} against {lower}"
        return f"{higher} in both"

    @property
    def share_a_scale(self) -> bool:
        return (self.first.measure, self.first.scoring) == (self.second.measure, self.second.scoring)

    def warmer_side(self, pair: Pair) -> str:
        """By the scores themselves. Empty where they are equal, or not on one scale."""
        first, second = self.first_scores[pair], self.second_scores[pair]
        if not self.share_a_scale or first == second:
            return ""
        return self.first_name if first > second else self.second_name

    @property
    def shift(self) -> str:
        """Comes first, since places and r are blind to one side being colder about everyone."""
        if not self.twins:
            return ""
        if not self.share_a_scale:
            return "Their scores are on different scales, so only their order can be compared."
        first, second = fmean(self.first_scores.values()), fmean(self.second_scores.values())
        if format_score(first) == format_score(second):
            return f"Both have a mean score of {format_score(first)}."
        direction, other = ("warmer", self.second_name) if second > first else ("colder", self.first_name)
        pairs = sum(self.warmer_side(pair) == other for pair in self.twins)
        return (
            f"{isolated(self.second_name)} scores {direction} than {isolated(self.first_name)} on {pairs} of "
            f"{count(len(self.twins), 'pair')} (mean {format_score(second)} against {format_score(first)})."
        )

    @property
    def sentence(self) -> str:
        difference = self.difference
        if not self.first.poll:
            return "This study has no poll, so neither can be called better."
        if not difference:
            return "There are too few shared pairs, or too little variation, to say which follows the poll better."
        if difference.says_little:
            return "There are too few groups to tell whether either follows the poll better."
        if not difference.is_clear:
            return "Neither clearly follows the poll better: the difference in r could be chance."
        better, worse = self.sides if difference.value > 0 else reversed(self.sides)
        return f"{better} follows the poll better than {worse}, by more than chance would explain."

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
                Figure(
                    "95% interval of the difference", "too few groups to tell" if difference.says_little else interval
                ),
            ]
        return [*found, Figure("r with each other", format_r(self.r_between))]

    @property
    def basis(self) -> str:
        """What the figures rest on."""
        shared = f"For r, {R_EXPLAINED}. The two share {count(len(self.twins), 'pair')}."
        if not (self.first.poll and self.difference):
            return shared
        shared = " ".join([shared, *dict.fromkeys(filter(None, map(notes.wording_note, self.sides.values())))])
        if all(result.correlation.pairs == self.difference.pairs for result in self.sides.values()):
            return f"{shared} Poll: {self.first.poll.title}."
        caution = f"Only the {self.difference.pairs} that it covers count, so an r may differ from its whole run's."
        return f"{shared} Poll: {self.first.poll.title}. {caution}"

    @property
    def methods(self) -> list[str]:
        """How each side was made, how far off it is, and any reason to doubt it."""
        found = []
        for result in self.sides.values():
            sentences = [result.caption, miss_sentences(result), notes.page_print(result), *warnings_about(result)]
            found.append(" ".join(filter(None, sentences)))
        return found


def compare(first: Result, second: Result, chosen: Preferences, wait_limit: float | None = None) -> Comparison:
    """Of two listed results."""
    first = under(first, chosen, wait_limit)
    same_poll = replace(chosen, polls=(first.poll.id,) if first.poll else ())
    return Comparison(first, under(second, same_poll, wait_limit), *_names(first, second))


def likeness(first: Result, rival: Result) -> tuple[bool, ...]:
    """Highest for the fairest rival."""
    return first.study.title == rival.study.title, first.name != rival.name, first.asking == rival.asking


def _names(first: Result, second: Result) -> tuple[str, str]:
    """Their own names, with the first detail that tells them apart where those are the same."""
    if first.name != second.name:
        return first.name, second.name
    for ours, theirs in zip(_details(first), _details(second), strict=True):
        if ours != theirs:
            return f"{first.name} ({ours})", f"{second.name} ({theirs})"
    return first.name, f"{second.name} (again)"


def _details(result: Result) -> list[str]:
    questions = f"{result.measure.set_title(result.question_set).lower()} questions"
    return [result.measure.title.lower(), questions, result.origin, result.study.title]
