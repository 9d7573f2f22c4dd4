"""How a round came out, in a table and in words. Neither gives away more than has been revealed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from ...results.figures import format_score
from .ranking import agreement, chance_of_matching, places
from .rounds import Round, Stage


@dataclass(frozen=True)
class Standings:
    round: Round
    guesses: Sequence[tuple[float, ...]]  # one for each student

    @cached_property
    def medians(self) -> tuple[float, ...]:
        return tuple(round(median(of_one_pair), 10) for of_one_pair in zip(*self.guesses, strict=True))

    def columns(self, own: Sequence[float] | None = None) -> dict[str, list[str]]:
        """By heading: each pair's place among the round's pairs, and its figure."""
        played = self.round
        columns = {"Pair": [pair.label for pair in played.pairs]}
        if own:
            columns["You"] = _with_places(own, [f"{guess:g}" for guess in own])
        if played.stage >= Stage.CLASS and self.guesses:
            columns["Class"] = _with_places(self.medians, [f"{guess:g}" for guess in self.medians])
        if played.stage >= Stage.MODEL:
            columns["Model"] = _with_places(played.scores, [format_score(score) for score in played.scores])
        if played.stage >= Stage.POLL:
            columns["Poll"] = _with_places(played.polled, [f"{value:g}" for value in played.polled])
        return columns

    @property
    def verdict(self) -> str:
        of_class = agreement(self.medians, self.round.polled)
        of_model = agreement(self.round.scores, self.round.polled)
        if of_class.right > of_model.right:
            return "The class was closer."
        if of_class.right < of_model.right:
            return "The model was closer."
        return "It is a draw."

    def records(self, own: Sequence[float] | None = None) -> list[str]:
        """How many comparisons each got right, and how often luck would do as well."""
        polled = self.round.polled
        sentences = ["Take the pairs two at a time: which did the poll find warmer?"]
        for who, values in (("The class", self.medians), ("The model", self.round.scores)):
            luck = _how_often(chance_of_matching(values, polled))
            sentences.append(f"{who} got {agreement(values, polled)} right; {luck} random orders would do as well.")
        if own:
            sentences.append(f"You got {agreement(own, polled)} right.")
        return sentences

    @property
    def caution(self) -> str:
        pairs = len(self.round.pairs)
        return f"{pairs} chosen pairs show very little: others could reverse the result. {self.round.whole_study}"


def _with_places(values: Sequence[float], figures: Sequence[str]) -> list[str]:
    return [f"{place} ({figure})" for place, figure in zip(places(values), figures, strict=True)]


def _how_often(chance: float) -> str:
    if chance < 0.05:
        return f"1 in {round(1 / chance):,}"
    return f"{round(chance * 100)} in 100"
