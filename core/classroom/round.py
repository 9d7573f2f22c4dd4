"""The two kinds of round, as they are stored. Each holds its own figures, so it outlasts a change to its study."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from ..models.model import Model
from ..pairs import Pair
from ..study.study import Group, Poll, Study
from ..words import capitalised

Figures = tuple[float, ...]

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
        """Return the step of the scale that is closest, without the noise that a browser's arithmetic adds."""
        within = min(max(value, self.low), self.high)
        return round(round(within / self.step) * self.step, 10)


ZERO_TO_100 = Scale(0.0, 100.0)


def scale_of(poll: Poll) -> Scale:
    """Take the poll's own scale, or a percentage's, or else round numbers beyond its figures."""
    least, most = poll.ends
    if poll.scale:
        return Scale(float(least), float(most))
    if "%" in poll.unit and 0 <= least <= most <= 100:
        return ZERO_TO_100
    margin = 10.0 ** math.floor(math.log10(most - least or 1))
    return Scale((math.ceil(least / margin) - 1) * margin, (math.floor(most / margin) + 1) * margin)


NO_GROUP = ""  # the rater's code for those who are in none of the groups
FEWEST_RATERS = 5


class Stage(IntEnum):
    """A stage says how much has been revealed. The numbers are stored."""

    RATING = -1
    GUESSING = 0
    CLASS = 1
    MODEL = 2
    POLL = 3
    VERDICT = 4


@dataclass(frozen=True, kw_only=True)
class _Round:
    """Each kind adds a `question` for the class, an `instruction`, and a label for each slider, in `to_guess`."""

    reveals: ClassVar[dict[Stage, str]]  # each stage after the first, and the button that leads to it

    scale: Scale  # of the guesses
    number: int = 0
    stage: Stage = Stage.GUESSING
    ended: bool = False

    @property
    def next_stage(self) -> Stage | None:
        return next((stage for stage in self.reveals if stage > self.stage), None)


@dataclass(frozen=True)
class Paste:
    """This is all that is kept of a guest's reply: a name from our list, and a number for each pair."""

    chatbot: str
    figures: Figures


@dataclass(frozen=True)
class RoundPair:
    label: str  # "British → French"
    question: str  # "British people about French people"
    poll: float
    score: float
    people: int = 0  # behind the poll's figure, where that is known


@dataclass(frozen=True, kw_only=True)
class GuessRound(_Round):
    """The class guesses what a poll found, and then sees its guesses, the model and the poll in turn."""

    reveals: ClassVar = {
        Stage.CLASS: "Show the class's guesses",
        Stage.MODEL: "Show the models",
        Stage.POLL: "Show the poll",
        Stage.VERDICT: "Who was closest?",
    }

    pairs: tuple[RoundPair, ...]
    poll_title: str
    unit: str
    poll_notes: tuple[str, ...]
    model: str  # whose scores they are, and how they were made
    whole_study: str  # how the model did on all the pairs
    # Version 2 stored none of these three.
    model_name: str = ""
    figures: Figures = ()  # the model's, in the poll's units, unless there are too few groups
    study: Study | None = None  # whose one poll holds just these pairs

    @property
    def question(self) -> str:
        return "What did the poll find?"

    @property
    def instruction(self) -> str:
        return f"Guess what people told the pollsters ({self.unit}), not what you feel. The poll is {self.poll_title}."

    @property
    def to_guess(self) -> list[str]:
        return [capitalised(pair.question) for pair in self.pairs]

    @property
    def scores(self) -> Figures:
        return tuple(pair.score for pair in self.pairs)


@dataclass(frozen=True)
class Rating:
    """One group's mean rating of another is never made from fewer than FEWEST_RATERS."""

    pair: Pair
    mean: float
    people: int


@dataclass(frozen=True, kw_only=True)
class PollRound(_Round):
    """The class rates its own groups, guesses how well AI will match it, and then sees both."""

    reveals: ClassVar = {
        Stage.GUESSING: "Close the poll",
        Stage.POLL: "Show the class's ratings",
        Stage.VERDICT: "Show the models",
    }

    title: str
    groups: tuple[Group, ...]
    model: Model | None  # with none, only the guests' chatbots are asked
    measure: str
    scale: Scale = ZERO_TO_100
    stage: Stage = Stage.RATING
    ratings: tuple[Rating, ...] = ()  # once the poll has closed
    receipts: tuple[str, ...] | None = None  # of those who were counted; version 2 kept none
    study_id: str = ""  # once it is in the library
    scores: tuple[tuple[Pair, float], ...] = ()  # once the model has been shown
    model_note: str = ""  # whose scores they are, and how they were made

    @property
    def rival(self) -> str:
        return "the model" if self.model else "the chatbots"

    @property
    def question(self) -> str:
        return f"How well will {self.rival} know us?"

    @property
    def instruction(self) -> str:
        return "The poll has closed. We will take its ratings two at a time, and ask which is the warmer one."

    @property
    def to_guess(self) -> list[str]:
        return [f"How often will {self.rival} be right, in percent? A coin gets 50."]

    @property
    def polled(self) -> dict[Pair, Rating]:
        """These are the pairs that a model can be asked about too."""
        return {rating.pair: rating for rating in self.ratings if rating.pair.rater != NO_GROUP}

    def rated_by(self, rater: str) -> list[Group]:
        return [group for group in self.groups if group.code != rater]


Round = GuessRound | PollRound
