"""Two results on the pairs that they share: which follows the poll better, and where they differ."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from ..pairs import Pair
from ..statistics.correlation import correlate, standard_scores
from ..statistics.group_effects import Difference, difference_in_r
from ..study.study import Poll
from ..words import count, joined, rtl_safe
from . import notes
from .notes import warnings_about
from .result import Result
from .scored import scored_as
from .sentences import NOT_ENOUGH, R_EXPLAINED, format_r, points, wording_note
from .views import Preferences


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
    def poll(self) -> Poll | None:
        return self.first.poll

    @cached_property
    def shared(self) -> dict[Pair, Pair]:
        """Each pair that both have scored leads to the second's codes for it. Groups match by name."""
        their_codes = {}
        for theirs in self.second.study.groups:
            if ours := self.first.study.find_group(theirs.name):
                their_codes[ours.code] = theirs.code
        shared = {}
        for pair in self.first.scores:
            same = Pair(their_codes.get(pair.rater, ""), their_codes.get(pair.target, ""))
            if same in self.second.scores:
                shared[pair] = same
        return shared

    @cached_property
    def on_shared_pairs(self) -> tuple[Result, Result]:
        """Both results get the first's codes and poll."""
        first = self.first.among(self.shared)
        scores = {pair: self.second.scores[same] for pair, same in self.shared.items()}
        return first, replace(first, measure=self.second.measure, scores=scores, run=None, rows=())

    @cached_property
    def misses(self) -> tuple[float | None, float | None]:
        """A number that was given for another poll can't be held against this one."""
        first, second = (side.accuracy.miss if side.accuracy else None for side in self.on_shared_pairs)
        if self.second.measure.gives_figures and _identity(self.second.poll) != _identity(self.poll):
            return first, None
        return first, second

    @cached_property
    def r_between(self) -> float | None:
        first, second = self.on_shared_pairs
        return correlate(first.scores, second.scores).r

    @cached_property
    def difference(self) -> Difference | None:
        first, second = self.on_shared_pairs
        return difference_in_r(first.scores, second.scores, first.polled)

    @cached_property
    def standard_scores(self) -> tuple[dict[Pair, float], dict[Pair, float]]:
        first, second = self.on_shared_pairs
        return standard_scores(first.scores, second.scores)

    def largest_contrasts(self, most: int) -> dict[Pair, str]:
        """Return a sentence for each of the pairs that the two place furthest apart."""
        first, second = self.standard_scores
        found = {}
        for pair in sorted(first, key=lambda pair: -abs(first[pair] - second[pair]))[:most]:
            ours, theirs = (side.ranking.place(pair, side.scores[pair]) for side in self.on_shared_pairs)
            if ours and theirs and ours.words != theirs.words:
                found[pair] = (
                    f"{self.first.study.describe(pair)} is {ours.words} for {rtl_safe(self.first_name)}, and "
                    f"{theirs.words} for {rtl_safe(self.second_name)}."
                )
        return found

    def warmer_side(self, pair: Pair) -> str:
        """This goes by the scores themselves, and is empty where they are equal, or not on one scale."""
        first, second = (side.scores[pair] for side in self.on_shared_pairs)
        if not self._share_a_scale or first == second:
            return ""
        return self.first_name if first > second else self.second_name

    @property
    def shift(self) -> str:
        """Places and r are blind to one side being colder about everyone."""
        if not self.shared or not self._share_a_scale:
            return ""
        first, second = (fmean(side.scores.values()) for side in self.on_shared_pairs)
        direction, ahead = ("warmer", self.second_name) if second > first else ("colder", self.first_name)
        pairs = sum(self.warmer_side(pair) == ahead for pair in self.shared)
        if not pairs:
            return ""
        return (
            f"{rtl_safe(self.second_name)} answers {direction} than {rtl_safe(self.first_name)} on {pairs} of "
            f"{count(len(self.shared), 'pair')}."
        )

    @property
    def headline(self) -> str:
        difference = self.difference
        if not self.poll:
            return "This study has no poll, so neither can be called better."
        if not difference or difference.says_little:
            return "There are too few groups to tell whether either follows the poll better."
        if not difference.is_clear:
            return "Neither clearly follows the poll better."
        better, worse = self.sides if difference.value > 0 else reversed(self.sides)
        return f"{rtl_safe(better)} follows the poll better than {rtl_safe(worse)}."

    @property
    def table(self) -> list[tuple[str, ...]]:
        if not self.poll:
            return []
        rows: list[tuple[str, ...]] = [("", "Typically off by", "r with the poll")]
        for name, side, miss in zip(self.sides, self.on_shared_pairs, self.misses, strict=True):
            rows.append((name, "can't tell" if miss is None else points(miss, self.poll), format_r(side.correlation.r)))
        accuracy = self.on_shared_pairs[0].accuracy
        if accuracy and accuracy.guess_miss is not None:
            rows.append(("A blind guess", points(accuracy.guess_miss, self.poll), ""))
        return rows

    @property
    def basis(self) -> str:
        between = NOT_ENOUGH if self.r_between is None else f"r = {format_r(self.r_between)} ({R_EXPLAINED})"
        sentences = [f"These figures are for the {count(len(self.shared), 'pair')} that both answered."]
        sentences.append(f"Their agreement with each other: {between}.")
        return joined(*sentences, *dict.fromkeys(map(wording_note, self.sides.values())))

    @property
    def methods(self) -> list[str]:
        """These say how each side was made, and give any reason to doubt it."""
        return [joined(notes.small_print(side), side.caveat, *warnings_about(side)) for side in self.sides.values()]

    @property
    def _share_a_scale(self) -> bool:
        first, second = self.first, self.second
        same_poll = not first.measure.gives_figures or _identity(first.poll) == _identity(second.poll)
        return same_poll and (first.measure, first.view.scorer) == (second.measure, second.view.scorer)


def compare(first: Result, second: Result, chosen: Preferences, wait_limit: float | None = None) -> Comparison:
    first = scored_as(first, chosen, wait_limit)
    same_poll = replace(chosen, polls=(first.poll.id,) if first.poll else ())
    return Comparison(first, scored_as(second, same_poll, wait_limit), *_names(first, second))


def likeness(first: Result, rival: Result) -> tuple[bool, ...]:
    """The fairest rival ranks highest."""
    return first.study.title == rival.study.title, first.name != rival.name, first.asking == rival.asking


def _identity(poll: Poll | None) -> object:
    return poll and (poll.title, poll.unit, poll.scale)


def _names(first: Result, second: Result) -> tuple[str, str]:
    """Where both have one name, add the first detail that tells them apart."""
    if first.name != second.name:
        return first.name, second.name
    for ours, theirs in zip(_details(first), _details(second), strict=True):
        if ours != theirs:
            return f"{first.name} ({ours})", f"{second.name} ({theirs})"
    return first.name, f"{second.name} (again)"


def _details(result: Result) -> list[str]:
    questions = f"{result.measure.set_title(result.question_set).lower()} questions"
    return [result.measure.title.lower(), questions, result.origin, result.study.title]
