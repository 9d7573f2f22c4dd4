"""The two kinds of round, as they are stored. Each holds its own figures, so it outlasts a change to its study."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from ..models.model import Model
from ..pairs import Pair
from ..study.study import Group, Poll

_STATED_RANGE = re.compile(r"(-?\d+) to \+?(\d+)")
_FEWEST_STEPS = 25


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @property
    def step(self) -> float:
        return 10.0 ** math.floor(math.log10((self.high - self.low) / _FEWEST_STEPS))

    @property
    def middle(self) -> float:
        return self.nearest((self.low + self.high) / 2)

    def nearest(self, value: float) -> float:
        """The step of the scale that is closest, without the noise that a browser's arithmetic adds."""
        within = min(max(value, self.low), self.high)
        return round(round(within / self.step) * self.step, 10)


def scale_of(poll: Poll) -> Scale:
    """Its own, or the one that its unit names, such as "%". Failing that, round numbers beyond its figures."""
    least, most = min(poll.values.values()), max(poll.values.values())
    named = [Scale(*map(float, poll.scale))] if poll.scale else []
    if stated := _STATED_RANGE.search(poll.unit.replace("−", "-")):
        named.append(Scale(float(stated[1]), float(stated[2])))
    if "%" in poll.unit:
        named += [Scale(0.0, 100.0), Scale(-100.0, 100.0)]
    for scale in named:
        if scale.low <= least < most <= scale.high:
            return scale
    margin = 10.0 ** math.floor(math.log10(most - least or 1))
    return Scale((math.ceil(least / margin) - 1) * margin, (math.floor(most / margin) + 1) * margin)


NO_GROUP = ""  # the rater's code for those who are in none of the groups
FEWEST_RATERS = 5
ZERO_TO_100 = Scale(0.0, 100.0)


class Stage(IntEnum):
    """How much has been revealed. The numbers are stored."""

    RATING = -1
    GUESSING = 0
    CLASS = 1
    MODEL = 2
    POLL = 3
    VERDICT = 4


@dataclass(frozen=True, kw_only=True)
class Round(ABC):
    reveals: ClassVar[dict[Stage, str]]  # each stage after the first, and the button that leads to it
    question: ClassVar[str]  # what the class is to guess

    scale: Scale  # of the guesses
    number: int = 0
    stage: Stage = Stage.GUESSING
    ended: bool = False

    @property
    @abstractmethod
    def instruction(self) -> str: ...

    @property
    @abstractmethod
    def to_guess(self) -> list[str]:
        """A label for each slider."""

    @property
    def next_stage(self) -> Stage | None:
        return next((stage for stage in self.reveals if stage > self.stage), None)


@dataclass(frozen=True)
class RoundPair:
    label: str  # "British → French"
    question: str  # "British people about French people"
    poll: float
    score: float
    people: int = 0  # behind the poll's figure, where that is known


@dataclass(frozen=True, kw_only=True)
class GuessRound(Round):
    """The class guesses what a poll found, and then sees its guesses, the model and the poll in turn."""

    reveals: ClassVar = {
        Stage.CLASS: "Show the class's guesses",
        Stage.MODEL: "Show the model",
        Stage.POLL: "Show the poll",
        Stage.VERDICT: "Who was closer?",
    }
    question: ClassVar = "What did the poll find?"

    pairs: tuple[RoundPair, ...]
    poll_title: str
    unit: str
    poll_notes: tuple[str, ...]
    model: str  # whose scores they are, and how they were made
    whole_study: str  # how the model did on all the pairs

    @property
    def instruction(self) -> str:
        return f"{self.poll_title}: {self.unit}. Guess what people told the pollsters, not what you feel."

    @property
    def to_guess(self) -> list[str]:
        return [pair.question for pair in self.pairs]

    @property
    def polled(self) -> tuple[float, ...]:
        return tuple(pair.poll for pair in self.pairs)

    @property
    def scores(self) -> tuple[float, ...]:
        return tuple(pair.score for pair in self.pairs)


@dataclass(frozen=True)
class Rating:
    """One group's mean rating of another. None is made from fewer than FEWEST_RATERS."""

    pair: Pair
    mean: float
    people: int


@dataclass(frozen=True, kw_only=True)
class PollRound(Round):
    """The class rates its own groups, guesses how well a model will match it, and then sees both."""

    reveals: ClassVar = {
        Stage.GUESSING: "Close the poll",
        Stage.POLL: "Show the class's ratings",
        Stage.VERDICT: "Show the model",
    }
    question: ClassVar = "How well will the model know us?"

    title: str
    groups: tuple[Group, ...]
    model: Model
    measure: str
    scale: Scale = ZERO_TO_100
    stage: Stage = Stage.RATING
    ratings: tuple[Rating, ...] = ()  # once the poll has closed
    receipts: tuple[str, ...] | None = None  # of those who were counted; version 2 kept none
    study_id: str = ""  # once it is in the library
    scores: tuple[tuple[Pair, float], ...] = ()  # once the model has been shown
    model_note: str = ""  # whose scores they are, and how they were made

    @property
    def instruction(self) -> str:
        return "The poll has closed. Of any two of our ratings, the model says which is warmer. A coin gets 50% right."

    @property
    def to_guess(self) -> list[str]:
        return ["What percentage will the model get right?"]

    @property
    def polled(self) -> dict[Pair, Rating]:
        """The pairs that a model can be asked about too."""
        return {rating.pair: rating for rating in self.ratings if rating.pair.rater != NO_GROUP}

    def rated_by(self, rater: str) -> list[Group]:
        return [group for group in self.groups if group.code != rater]
