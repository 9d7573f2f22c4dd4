"""How a round came out, in a table, a chart and words. None of them gives away more than has been revealed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Generic, TypeVar

from ..charts.bars import Bar, bars, guess_bar
from ..charts.chart import BLUE, ORANGE, Chart
from ..charts.strips import Strip, strips
from ..export.spreadsheets import Value
from ..measures.measures import measure_named
from ..models.names import model_title
from ..ranks import place
from ..results.sentences import figure, how_far_off, points, scale_words, verdict_on
from ..statistics.miss import Accuracy, accuracy_as_given, accuracy_by_line
from ..statistics.orders import Agreement, agreement
from ..study.study import Poll
from ..words import capitalised, count, in_words, joined, rtl_safe
from . import class_poll
from .round import FEWEST_RATERS, NO_GROUP, Figures, GuessRound, Paste, PollRound, Round, Stage
from .rounds import Rounds

Kind = TypeVar("Kind", bound=Round, covariant=True)

_THE_CLASS = "the class"
_ABOUT_CHATBOTS = (
    "The chatbots' replies were pasted on phones, so we can't know what wrote them. Where there are several, the "
    "middle figure counts."
)
_BY_A_LINE = "The model's answers were turned into points with the help of the poll's other pairs."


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
            figures[f"{name} ({len(replies)} {noun})"] = _middle(replies)
        misses = {name: self._miss(values) for name, values in figures.items()}
        return dict(sorted(misses.items(), key=lambda item: item[1]))

    @property
    def _polled(self) -> Figures:
        return tuple(self._poll.values.values())

    @property
    def _of_chatbots(self) -> Figures:
        return _middle(paste.figures for paste in self.pastes)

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
            Bar(capitalised(name), miss, f"{points(miss, self._poll)} off", ORANGE if name == _THE_CLASS else BLUE)
            for name, miss in self.misses.items()
        ]
        return bars(sorted([*rows, *more], key=lambda row: row.length), "Points off the poll, typically", room=1.7)


class GuessStandings(Standings[GuessRound]):
    @property
    def heading(self) -> str:
        return {
            Stage.CLASS: "What the class guessed",
            Stage.MODEL: "What the models said",
            Stage.POLL: "What the poll found",
        }.get(self.round.stage, "Who was closest to the poll?")

    def columns(self) -> dict[str, list[str]]:
        played = self.round
        columns = {"Pair": [pair.label for pair in played.pairs]}
        if self.own:
            columns["You"] = self._written(self.own)
        if played.stage >= Stage.CLASS and self.guesses:
            columns["Class"] = self._written(_middle(self.guesses))
        if played.stage >= Stage.MODEL:
            columns["Model"] = self._written(played.figures) or _places(played.scores)
        if played.stage >= Stage.MODEL and self.pastes:
            columns["Chatbots"] = self._written(self._of_chatbots)
        if played.stage >= Stage.POLL:
            columns["Poll"] = [_polled_by(pair.poll, pair.people, self._poll) for pair in played.pairs]
        return columns

    def findings(self) -> list[str]:
        if self.round.stage < Stage.VERDICT:
            return []
        sentences = self._ranking()
        if self.own:
            sentences.append(f"You were {points(self._miss(self.own), self._poll)} off.")
        if self.guesses and not self.round.figures:
            of_class, of_model = (agreement(one, self._polled) for one in (_middle(self.guesses), self.round.scores))
            sentences.append(
                "Here the model gives only an order, and no points. Taking two pairs at a time, the class told "
                f"the warmer one {of_class} times, and the model {of_model} times."
            )
        return sentences

    @property
    def caution(self) -> str:
        if self.round.stage < Stage.VERDICT:
            return ""
        pairs = len(self.round.pairs)
        return f"These {pairs} pairs show very little, and others could change the order. {self.round.whole_study}"

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        found = [f"The poll's unit is: {played.unit}. The class's figure is its middle guess."]
        if played.stage >= Stage.MODEL:
            is_scaled = played.figures and played.figures != played.scores
            found += [joined(played.model, _BY_A_LINE if is_scaled else ""), _ABOUT_CHATBOTS if self.pastes else ""]
        if played.stage >= Stage.POLL:
            found += played.poll_notes
        return found

    @property
    def chart(self) -> Chart | None:
        played, rows = self.round, []
        if played.stage == Stage.VERDICT:
            return self._bars() if self.misses else None
        if not self.guesses:
            return None
        for position, pair in enumerate(played.pairs):
            guesses = [figures[position] for figures in self.guesses]
            marks = {"Middle guess": median(guesses)}
            if played.stage >= Stage.MODEL and played.figures:
                marks["Model"] = played.figures[position]
            if played.stage >= Stage.POLL:
                marks["Poll"] = pair.poll
            rows.append(Strip(pair.label, guesses, marks))
        title = f"What {count(len(self.guesses), 'guest')} guessed"
        return strips(rows, "A guess", played.unit, (played.scale.low, played.scale.high), title, played.poll_title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        cells: dict[str, Value] = {}
        for position, pair in enumerate(self.round.pairs):
            cells[f"{pair.label} (poll: {pair.poll:g})"] = so_far.get(position)
        heading = f"comparisons right (the model got {agreement(self.round.scores, self._polled)})"
        cells[heading] = agreement(self.own, self._polled).right if self.own else None
        return cells | {"points off": round(self._miss(self.own), 2) if self.own else None}

    @cached_property
    def _poll(self) -> Poll:
        played = self.round
        if played.study:
            return played.study.polls[0]
        cells = tuple((str(position), "", pair.poll) for position, pair in enumerate(played.pairs))
        return Poll("round", played.poll_title, played.unit, cells, scale=(played.scale.low, played.scale.high))

    @property
    def _rivals(self) -> dict[str, Figures]:
        every = {_THE_CLASS: _middle(self.guesses), self.round.model_name: self.round.figures}
        return {name: figures for name, figures in every.items() if figures}


class PollStandings(Standings[PollRound]):
    @property
    def heading(self) -> str:
        return "Does AI know us?" if self._is_compared else "What the class said"

    def columns(self) -> dict[str, list[str]]:
        played = self.round
        if played.stage < Stage.POLL or not played.polled:
            return {}
        columns = {
            "Pair": list(map(class_poll.study_of(played).describe, played.polled)),
            "Class": [_polled_by(rating.mean, rating.people, self._poll) for rating in played.polled.values()],
        }
        if scores := dict(played.scores):
            said = self._written(self._accuracy.figures[pair] for pair in scores) if self._accuracy else []
            by_pair = dict(zip(scores, said or _places(list(scores.values())), strict=True))
            columns["Model"] = [by_pair.get(pair, "no answer") for pair in played.polled]
        if self._is_compared and self.pastes:
            columns["Chatbots"] = self._written(self._of_chatbots)
        return columns

    def findings(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL:
            sentences = []
        elif not played.polled:
            return ["There is nothing to show.", "Try again with fewer groups, or more people."]
        elif self._is_compared:
            sentences = [*self._ranking(), self._about_the_model(), self._how_often_right()]
        else:
            spread = points(max(self._polled) - min(self._polled), self._poll)
            sentences = [f"Our warmest rating is {spread} above our coldest."]
            sentences.append("No model or chatbot answered in time." if played.stage == Stage.VERDICT else "")
        if self.guesses and played.stage >= Stage.POLL:
            sentences.append(
                f"The class expected {played.rival} to be right {_middle(self.guesses)[0]:g}% of the time."
            )
        if self.own:
            sentences.append(f"You expected {played.rival} to be right {self.own[0]:g}% of the time.")
        return list(filter(None, sentences))

    @property
    def caution(self) -> str:
        raters = {pair.rater for pair in self.round.polled}
        small = [rtl_safe(group.name) for group in self.round.groups if group.code not in raters]
        if self.round.stage < Stage.POLL or not small:
            return ""
        return (
            f"Ratings by a group with fewer than {FEWEST_RATERS} raters are not shown: {', '.join(small)}. With so "
            "few, the room could work out what one person said."
        )

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL or not played.polled:
            return []
        found = [f"The class's figure is its {class_poll.UNIT}. {class_poll.CAVEAT}"]
        if others := [rating for rating in played.ratings if rating.pair.rater == NO_GROUP]:
            means = "; ".join(f"{rtl_safe(rating.pair.target)} {rating.mean:.0f}" for rating in others)
            found.append(f"The {others[0].people} people in none of these groups gave: {means}.")
        is_scaled = self._accuracy and not measure_named(played.measure).gives_figures
        found.append(joined(played.model_note, _BY_A_LINE if is_scaled else ""))
        return [*found, _ABOUT_CHATBOTS if self._is_compared and self.pastes else ""]

    @property
    def chart(self) -> Chart | None:
        if self._is_compared and self.misses:
            blind = accuracy_as_given(self._poll.values, self._poll.values)
            return self._bars(guess_bar(blind.guess_miss, self._poll)) if blind and blind.guess_miss else self._bars()
        if not self.guesses:
            return None
        row = Strip("The class", [guess for (guess,) in self.guesses], {"Middle guess": _middle(self.guesses)[0]})
        title = f"What {count(len(self.guesses), 'guest')} expected of {self.round.rival}"
        return strips([row], "A guess", "How often it is right (%)", (0, 100), title, self.round.title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        got = f" (it got {self._agreement})" if self._agreement else ""
        return {f"guess of the % that the model gets right{got}": so_far.get(0)}

    @cached_property
    def _poll(self) -> Poll:
        return class_poll.study_of(self.round).polls[0]

    @property
    def _is_compared(self) -> bool:
        return self.round.stage == Stage.VERDICT and bool(self.round.scores or self.pastes)

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        scores = dict(self.round.scores)
        if measure_named(self.round.measure).gives_figures:
            return accuracy_as_given(scores, self._poll.values)
        return accuracy_by_line(scores, self._poll.values, self._poll.scale)

    @property
    def _rivals(self) -> dict[str, Figures]:
        model, figures = self.round.model, self._accuracy.figures if self._accuracy else {}
        if not model or figures.keys() != self._poll.values.keys():
            return {}
        return {model_title(model): tuple(figures[pair] for pair in self._poll.values)}

    @cached_property
    def _agreement(self) -> Agreement | None:
        """This is for the model, or with none the chatbots: the one whose success the class guessed at."""
        if scores := dict(self.round.scores):
            return agreement(list(scores.values()), [self._poll.values[pair] for pair in scores])
        return agreement(self._of_chatbots, self._polled) if self._is_compared and not self.round.model else None

    def _about_the_model(self) -> str:
        if not self.round.scores:
            return "The model gave no answer that could be used." if self.round.model else ""
        if not self._accuracy:
            return "It takes five groups to say how many points off the model is."
        if not self._rivals:
            answered = f"The model answered only {len(self.round.scores)} of the {len(self._polled)} pairs."
            return joined(answered, how_far_off(self._accuracy, self._poll))
        if self._accuracy.guess_miss is None:
            return ""
        return joined(
            f"A blind guess is {points(self._accuracy.guess_miss, self._poll)} off.",
            "" if self.pastes else verdict_on(self._accuracy),
        )

    def _how_often_right(self) -> str:
        if not (found := self._agreement) or not found.comparisons:
            return ""
        return (
            f"Taking two of our ratings at a time, {self.round.rival} told the warmer one "
            f"{found.right / found.comparisons:.0%} of the time ({found}). A coin gets 50%, and with so few groups, "
            "luck counts for a lot."
        )


def standings_of(rounds: Rounds, played: Round, reader: str = "") -> Standings[Round]:
    work = (rounds.guesses_in(played), rounds.pastes_in(played))
    own = (rounds.guesses_of(played, reader), rounds.paste_of(played, reader))
    if isinstance(played, PollRound):
        return PollStandings(played, *work, *own)
    return GuessStandings(played, *work, *own)


def _middle(rows: Iterable[Figures]) -> Figures:
    return tuple(median(column) for column in zip(*rows, strict=True))


def _places(scores: Sequence[float]) -> list[str]:
    return [f"{place(score, scores)} warmest" for score in scores]


def _polled_by(value: float, people: int, poll: Poll) -> str:
    if not people:
        return figure(value, poll)
    return f"{figure(value, poll)}, from {people:,} {'person' if people == 1 else 'people'}"
