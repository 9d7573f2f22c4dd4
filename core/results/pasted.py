"""How a pasted reply did, beside a blind guess, the other models, and the same chatbot's other replies."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from ..store.pastes import BY_POSITION
from ..words import count, joined, rtl_safe
from .gaps import gaps_of
from .result import Result
from .sentences import figure, headline, points

_MOST_RIVALS = 6
_MOST_WRONG = 3


@dataclass(frozen=True, eq=False)
class PasteReport:
    result: Result
    others: Iterable[Result] = ()  # of the same poll

    @property
    def headline(self) -> str:
        result = self.result
        name, accuracy, poll = rtl_safe(result.name), result.accuracy, result.poll
        if result.seems_recalled:
            return f"{name} has probably read this poll."
        if not accuracy or not poll:
            return headline(result)
        off = f"{name} is typically {points(accuracy.miss, poll)} off the poll."
        if accuracy.guess_miss is None:
            return off
        return f"{off} A blind guess is {figure(accuracy.guess_miss, poll)} off."

    @cached_property
    def rivals(self) -> list[Result]:
        """These are the closest of those that answered the very same pairs, on those pairs alone."""
        pairs = self.result.poll_ranking.values.keys()
        same = [one.among(pairs) for one in self.others if one.id != self.result.id and pairs <= one.scores.keys()]
        misses = {one: one.accuracy.miss for one in same if one.accuracy}
        return sorted(misses, key=misses.__getitem__)[:_MOST_RIVALS]

    @property
    def most_wrong(self) -> list[str]:
        gaps = gaps_of(self.result)
        return [gaps.describe(pair) for pair in list(gaps.by_pair)[:_MOST_WRONG]] if gaps else []

    @property
    def variation(self) -> str:
        """This says how far the same chatbot's other replies are from this one."""
        result, distances = self.result, []
        for other in self.others:
            if other.origin == "pasted" and other.model == result.model and other.id != result.id:
                shared = result.scores.keys() & other.scores.keys()
                distances += [abs(result.scores[pair] - other.scores[pair]) for pair in shared]
        if not distances or not result.poll:
            return ""
        apart = points(fmean(distances), result.poll)
        return f"Asked again, {rtl_safe(result.model)} typically differs from this reply by {apart}."

    @property
    def is_by_position(self) -> bool:
        return bool(self.result.run and BY_POSITION in self.result.run.made_with)

    @property
    def what_was_read(self) -> str:
        result = self.result
        assert result.run
        asked, read = len(result.pairs), len(result.scores)
        how_many = f"We read a number for all {asked} pairs."
        if read < asked:
            how_many = f"We read a number for {read} of the {count(asked, 'pair')}. The result is for those alone."
        if not self.is_by_position:
            return how_many
        return joined(how_many, "Some lines named no pair, so they were matched by their place in the list.")
