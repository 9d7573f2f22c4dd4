"""How a round came out, in a table, a chart and words. None of them gives away more than has been revealed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Generic, TypeVar

from ...charts.chart import Chart
from ...charts.strips import Strip, strips
from ...export.spreadsheets import Value
from ...ranks import place
from ...results.sentences import format_score
from ...statistics.orders import agreement, chance_of_matching
from ...words import count
from .round import GuessRound, Round, Stage

Kind = TypeVar("Kind", bound=Round, covariant=True)


@dataclass(frozen=True)
class Standings(ABC, Generic[Kind]):
    round: Kind
    guesses: Sequence[tuple[float, ...]]  # one for each guest
    own: Sequence[float] | None = None  # the reader's, if they made them all

    @cached_property
    def medians(self) -> tuple[float, ...]:
        return tuple(round(median(of_one_slider), 10) for of_one_slider in zip(*self.guesses, strict=True))

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def columns(self) -> dict[str, list[str]]:
        """The table, by heading."""

    @abstractmethod
    def findings(self) -> list[str]:
        """The headline, and then what stands behind it."""

    @property
    @abstractmethod
    def caution(self) -> str: ...

    @property
    @abstractmethod
    def footnotes(self) -> list[str]: ...

    @property
    @abstractmethod
    def chart(self) -> Chart | None: ...

    @abstractmethod
    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        """The reader's part of the host's spreadsheet, by heading."""


class GuessStandings(Standings[GuessRound]):
    @property
    def heading(self) -> str:
        return {
            Stage.CLASS: "What the class guessed",
            Stage.MODEL: "What the model said",
            Stage.POLL: "What the poll found",
        }.get(self.round.stage, "Who was closer to the poll, the class or the model?")

    def columns(self) -> dict[str, list[str]]:
        played, own = self.round, self.own
        columns = {"Pair": [pair.label for pair in played.pairs]}
        if own:
            columns["You"] = with_places(own, [f"{guess:g}" for guess in own])
        if played.stage >= Stage.CLASS and self.guesses:
            columns["Class"] = with_places(self.medians, [f"{guess:g}" for guess in self.medians])
        if played.stage >= Stage.MODEL:
            columns["Model"] = with_places(played.scores, [format_score(score) for score in played.scores])
        if played.stage >= Stage.POLL:
            columns["Poll"] = with_places(played.polled, [polled_by(pair.poll, pair.people) for pair in played.pairs])
        return columns

    def findings(self) -> list[str]:
        """How many comparisons each got right, and how often luck would do as well."""
        if self.round.stage < Stage.VERDICT or not self.guesses:
            return []
        polled = self.round.polled
        sentences = [self._verdict, "Take the pairs two at a time: which did the poll find warmer?"]
        for who, values in (("The class", self.medians), ("The model", self.round.scores)):
            luck = _how_often(chance_of_matching(values, polled))
            sentences.append(f"{who} got {agreement(values, polled)} right; {luck} random orders would do as well.")
        if self.own:
            sentences.append(f"You got {agreement(self.own, polled)} right.")
        return sentences

    @property
    def caution(self) -> str:
        if self.round.stage < Stage.VERDICT:
            return ""
        pairs = len(self.round.pairs)
        return f"{pairs} chosen pairs show very little: others could reverse the result. {self.round.whole_study}"

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        found = [f"1st is the warmest of these pairs ({played.unit}). The class's figure is its middle guess."]
        if played.stage >= Stage.MODEL:
            found.append(f"The model's scores are on a scale of their own, so compare the places. {played.model}")
        if played.stage >= Stage.POLL:
            found.append(" ".join(played.poll_notes))
        return found

    @property
    def chart(self) -> Chart | None:
        played, rows = self.round, []
        if played.stage == Stage.VERDICT or not self.guesses:
            return None
        for position, pair in enumerate(played.pairs):
            marks = {"Class median": self.medians[position]}
            if played.stage >= Stage.POLL:
                marks["Poll"] = pair.poll
            rows.append(Strip(pair.label, [guesses[position] for guesses in self.guesses], marks))
        title = f"What {count(len(self.guesses), 'guest')} guessed"
        return strips(rows, "A guess", played.unit, (played.scale.low, played.scale.high), title, played.poll_title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        played = self.round
        cells: dict[str, Value] = {}
        for position, pair in enumerate(played.pairs):
            cells[f"{pair.label} (poll: {pair.poll:g})"] = so_far.get(position)
        heading = f"comparisons right (the model got {agreement(played.scores, played.polled)})"
        return cells | {heading: agreement(self.own, played.polled).right if self.own else None}

    @property
    def _verdict(self) -> str:
        of_class = agreement(self.medians, self.round.polled)
        of_model = agreement(self.round.scores, self.round.polled)
        if of_class.right > of_model.right:
            return "The class was closer."
        if of_class.right < of_model.right:
            return "The model was closer."
        return "It is a draw."


def with_places(values: Collection[float], figures: Sequence[str]) -> list[str]:
    return [f"{place(value, values)} ({figure})" for value, figure in zip(values, figures, strict=True)]


def polled_by(figure: float, people: int) -> str:
    """A poll's figure, with its count where that is known."""
    if not people:
        return f"{figure:g}"
    return f"{figure:g}, from {people:,} {'person' if people == 1 else 'people'}"


def _how_often(chance: float) -> str:
    if chance < 0.05:
        return f"1 in {round(1 / chance):,}"
    return f"{round(chance * 100)} in 100"
