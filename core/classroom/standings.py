"""What both kinds of round share in how they came out. Nothing here gives away more than has been revealed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Generic, TypeVar

from ..charts.bars import Bar, bars
from ..charts.chart import BLUE, ORANGE, Chart
from ..export.spreadsheets import Value
from ..ranks import place
from ..results.sentences import figure, points, scale_words
from ..study.study import Poll
from ..words import capitalised, in_words
from .round import Figures, Paste, Round

Kind = TypeVar("Kind", bound=Round, covariant=True)

THE_CLASS = "the class"
ABOUT_CHATBOTS = (
    "The chatbots' replies were pasted on phones, so we can't know what wrote them. Where there are several, the "
    "middle figure counts."
)
BY_A_LINE = "The model's answers were turned into points with the help of the poll's other pairs."


@dataclass(frozen=True)
class Standings(ABC, Generic[Kind]):
    round: Kind
    guesses: Sequence[Figures]  # one for each guest
    pastes: Sequence[Paste] = ()
    own: Figures | None = None  # the reader's guesses
    own_paste: Paste | None = None

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def columns(self) -> dict[str, list[str]]:
        """Return the table, by heading."""

    @abstractmethod
    def findings(self) -> list[str]:
        """The main one comes first."""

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
        """Return the reader's guesses for the host's spreadsheet, by heading."""

    @property
    @abstractmethod
    def _poll(self) -> Poll:
        """It holds the round's pairs, in the order of all their figures."""

    @property
    @abstractmethod
    def _rivals(self) -> dict[str, Figures]:
        """These are the figures of each entrant but the chatbots, by name."""

    def chatbot_cells(self) -> dict[str, Value]:
        if not self.pastes:
            return {}
        own = self.own_paste
        return {
            "chatbot": own.chatbot if own else None,
            "its figures": "; ".join(f"{value:g}" for value in own.figures) if own else None,
            "its points off": round(self._miss(own.figures), 2) if own else None,
        }

    @cached_property
    def misses(self) -> dict[str, float]:
        """This is how far each is from the poll on the same pairs, the closest first."""
        figures = dict(self._rivals)
        for name in sorted({paste.chatbot for paste in self.pastes}):
            replies = [paste.figures for paste in self.pastes if paste.chatbot == name]
            noun = "reply" if len(replies) == 1 else "replies"
            figures[f"{name} ({len(replies)} {noun})"] = medians(replies)
        misses = {name: self._miss(values) for name, values in figures.items()}
        return dict(sorted(misses.items(), key=lambda item: item[1]))

    @property
    def _polled(self) -> Figures:
        return tuple(self._poll.values.values())

    @property
    def _of_chatbots(self) -> Figures:
        return medians(paste.figures for paste in self.pastes)

    def _miss(self, figures: Figures) -> float:
        return fmean(abs(value - polled) for value, polled in zip(figures, self._polled, strict=True))

    def _written(self, figures: Iterable[float]) -> list[str]:
        return [figure(value, self._poll) for value in figures]

    def _ranking(self) -> list[str]:
        """Those whose misses are written alike share first place."""
        if not self.misses:
            return []
        written = dict(zip(self.misses, self._written(self.misses.values()), strict=True))
        least = min(self.misses.values())
        first = [name for name, miss in written.items() if miss == figure(least, self._poll)]
        who = capitalised(in_words(first)) + (" was" if len(first) == 1 else " were")
        off = f"typically {points(least, self._poll)} off the poll, on {scale_words(self._poll)}."
        rest = [f"{name} at {miss}" for name, miss in written.items() if name not in first]
        sentences = [f"{who} closest: {off}", f"Then came {in_words(rest)}."] if rest else [f"{who} {off}"]
        if own := self.own_paste:
            sentences.append(f"Your {own.chatbot} was {points(self._miss(own.figures), self._poll)} off.")
        return sentences

    def _bars(self, *more: Bar) -> Chart:
        rows = [
            Bar(capitalised(name), miss, f"{points(miss, self._poll)} off", BLUE if name == THE_CLASS else ORANGE)
            for name, miss in self.misses.items()
        ]
        return bars(sorted([*rows, *more], key=lambda row: row.length), "Points off the poll, typically", room=1.7)


def medians(rows: Iterable[Figures]) -> Figures:
    return tuple(median(column) for column in zip(*rows, strict=True))


def places_in_words(scores: Sequence[float]) -> list[str]:
    return [f"{place(score, scores)} warmest" for score in scores]


def polled_by(value: float, people: int, poll: Poll) -> str:
    if not people:
        return figure(value, poll)
    return f"{figure(value, poll)}, from {people:,} {'person' if people == 1 else 'people'}"
