"""How a round came out, in a table, a chart and words. None of them gives away more than has been revealed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Generic, TypeVar

from ..charts import scatter
from ..charts.chart import Chart
from ..charts.strips import Strip, strips
from ..export.spreadsheets import Value
from ..pairs import Pair
from ..ranks import place
from ..results.sentences import format_score
from ..results.sentences import how_far_off
from ..results.sentences import points
from ..statistics.miss import Accuracy, accuracy_by_line
from ..statistics.orders import Agreement, agreement, chance_of_matching
from ..study.study import Study
from ..words import count, isolated
from . import class_poll
from .round import FEWEST_RATERS, NO_GROUP, GuessRound, PollRound, Round, Stage
from .rounds import Rounds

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


_WHY_HIDDEN = "With so few, the room could work out what one person said."


class PollStandings(Standings[PollRound]):
    @property
    def heading(self) -> str:
        shown = self.round.stage == Stage.VERDICT and self.round.polled
        return "Does the model know us?" if shown else "What the class said"

    def columns(self) -> dict[str, list[str]]:
        if self.round.stage < Stage.POLL or not self._means:
            return {}
        ratings = [self.round.polled[pair] for pair in self._means]
        columns = {
            "Pair": [self._study.describe(pair) for pair in self._means],
            "Class": with_places(self._means.values(), [polled_by(one.mean, one.people) for one in ratings]),
        }
        if self._scores:
            columns["Model"] = [self._model_cell(pair) for pair in self._means]
        return columns

    def findings(self) -> list[str]:
        own = self.own
        if self.round.stage < Stage.POLL:
            return [f"You guessed that the model will get {own[0]:g}% of the comparisons right."] if own else []
        if not self._means:
            return ["There is nothing to show.", "Try again with fewer groups, or more people."]
        sentences = [*self._miss, *self._order] if self._scores else self._spread
        if self.guesses:
            middle = f"The class's middle guess was that the model would get {self.medians[0]:g}% right."
            sentences = [*sentences, f"{middle} You guessed {own[0]:g}%." if own else middle]
        return sentences

    @property
    def caution(self) -> str:
        raters = {pair.rater for pair in self.round.polled}
        small = [isolated(group.name) for group in self.round.groups if group.code not in raters]
        if self.round.stage < Stage.POLL or not small:
            return ""
        return (
            f"Ratings by a group with fewer than {FEWEST_RATERS} raters are not shown: {', '.join(small)}. "
            f"{_WHY_HIDDEN}"
        )

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL or not self._means:
            return []
        found = [f"1st is the warmest. The class's figure is a {class_poll.UNIT}. {class_poll.CAVEAT}"]
        if others := [rating for rating in played.ratings if rating.pair.rater == NO_GROUP]:
            means = "; ".join(f"{isolated(self._study.by_code[one.pair.target].name)} {one.mean:g}" for one in others)
            found.append(f"The {others[0].people} people in none of these groups gave: {means}.")
        if self._accuracy:
            found.append("The model's figure comes from a line fitted on the pairs that share neither group.")
        return [*found, played.model_note]

    @property
    def chart(self) -> Chart | None:
        if self._scores:
            return scatter.against_poll(class_poll.result_so_far(self.round))
        if not self.guesses:
            return None
        row = Strip("The model", [guess for (guess,) in self.guesses], {"Class median": self.medians[0]})
        title = f"What {count(len(self.guesses), 'guest')} expected of the model"
        return strips([row], "A guess", "Comparisons right (%)", (0, 100), title, self.round.title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        got = f" (it got {self._agreement})" if self._scores else ""
        return {f"guess of the % that the model gets right{got}": so_far.get(0)}

    @cached_property
    def _study(self) -> Study:
        return class_poll.study_of(self.round)

    @cached_property
    def _means(self) -> dict[Pair, float]:
        """Warmest first."""
        return {one.pair: one.mean for one in sorted(self.round.polled.values(), key=lambda one: -one.mean)}

    @cached_property
    def _scores(self) -> dict[Pair, float]:
        return dict(self.round.scores)

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        return accuracy_by_line(self._scores, self._means, self._study.polls[0].scale)

    @cached_property
    def _agreement(self) -> Agreement:
        return agreement(list(self._scores.values()), [self._means[pair] for pair in self._scores])

    def _model_cell(self, pair: Pair) -> str:
        if pair not in self._scores:
            return "no score"
        in_points = f" ({self._accuracy.figures[pair]:.0f})" if self._accuracy else ""
        return place(self._scores[pair], self._scores.values()) + in_points

    @property
    def _spread(self) -> list[str]:
        spread = max(self._means.values()) - min(self._means.values())
        return [f"Our warmest pair is {points(spread, self._study.polls[0])} above our coldest."]

    @property
    def _miss(self) -> list[str]:
        miss = how_far_off(self._accuracy, self._study.polls[0])
        return [miss] if self._accuracy else [self._halves, f"{miss} That takes five groups or more."]

    @property
    def _halves(self) -> str:
        """Needs no fitted line, so it holds for any number of groups."""
        middle = median(self._scores.values())
        warmer = [self._means[pair] for pair, score in self._scores.items() if score > middle]
        colder = [self._means[pair] for pair, score in self._scores.items() if score < middle]
        if not warmer or not colder:
            return "The model scored too many pairs alike to have a warmer and a colder half."
        gap = fmean(warmer) - fmean(colder)
        if not round(gap):
            return "We rated the model's warmer pairs the same as its colder pairs."
        side = "higher" if gap > 0 else "lower"
        return f"We rated the model's warmer pairs {points(gap, self._study.polls[0])} {side} than its colder pairs."

    @property
    def _order(self) -> list[str]:
        found = self._agreement
        if not found.comparisons:
            return ["We rated its pairs alike, so there is no order for it to match."]
        share = f"{found.right / found.comparisons:.0%}"
        return [
            f"Taking the pairs two at a time, it got {found} right: {share}, where a coin gets 50%. With only "
            f"{len(self.round.groups)} groups, luck moves that a long way."
        ]


def standings_of(rounds: Rounds, played: Round, reader: str = "") -> Standings[Round]:
    guesses, own = rounds.guesses_in(played), rounds.guesses_of(played, reader)
    if isinstance(played, PollRound):
        return PollStandings(played, guesses, own)
    assert isinstance(played, GuessRound)
    return GuessStandings(played, guesses, own)
