"""What a file leaves open, how the user settles it, and the reading that results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..errors import IntergroupError
from ..pairs import Pair
from ..study.study import Poll, Study, fold
from ..words import count
from .words import key

Scale = tuple[float, float]

HEADINGS = "headings"  # as the target: the groups that are rated stand across the top
NONE = "none"  # as the weight, or as an answer's number


@dataclass(frozen=True)
class Choices:
    """Each field but the last is a flag of `intergroup poll`. The reader proposes whatever is left empty."""

    encoding: str = ""
    sheet: str = ""
    rater: str = ""  # a column, by its heading or its number
    target: str = ""
    value: str = ""
    rows: str = ""  # "respondents" or "figures"
    weight: str = ""
    missing: str = ""  # "skip" takes the proposed scale; "keep" counts every number as a rating
    skip: tuple[str, ...] = ()  # names that are not groups
    keep: tuple[str, ...] = ()  # names that are
    swap: bool = False
    ratings: tuple[str, ...] = ()
    scale: tuple[float | None, float | None] = (None, None)  # a form has one end before it has both
    name: tuple[tuple[str, str], ...] = ()  # the group that a rater's answer, or a column of ratings, stands for
    answer: tuple[tuple[str, float | None], ...] = ()  # the number that an answer counts as
    made_for: str = ""  # a fingerprint of the columns and answers that the user had in view

    def skips(self, name: str) -> bool:
        return key(name) in map(key, self.skip)

    def keeps(self, name: str) -> bool:
        return key(name) in map(key, self.keep)


class Option(NamedTuple):
    name: str  # as typed after the flag
    label: str
    alias: str = ""  # such as a column's number


class Decision(NamedTuple):
    question: str
    options: Sequence[Option]
    chosen: str
    is_doubtful: bool  # the file alone doesn't settle it
    is_answered: bool

    @property
    def is_open(self) -> bool:
        return self.is_doubtful and not self.is_answered


@dataclass
class Findings:
    """It is filled in as a file is read, so that whatever was decided before a fault can still be shown and changed."""

    choices: Choices
    proposed: dict[str, Any] = field(default_factory=dict)  # choices that would give this reading with no question
    decisions: dict[str, Decision] = field(default_factory=dict)  # by the choice that settles each
    doubts: dict[str, str] = field(default_factory=dict)  # likewise
    columns: list[Option] = field(default_factory=list)  # of a survey
    names: list[str] = field(default_factory=list)  # all that stand where a group would
    skipped: list[str] = field(default_factory=list)
    doubtful_names: dict[str, str] = field(default_factory=dict)  # with the reason for each
    mistakes: list[str] = field(default_factory=list)  # choices that match nothing in the file
    notes: list[str] = field(default_factory=list)

    def decide(self, choice: str, question: str, options: Sequence[Option], likeliest: str, sure: bool) -> str:
        """The user's choice wins if it names an option."""
        answer = named(getattr(self.choices, choice), options)
        self.decisions[choice] = Decision(question, options, answer or likeliest, not sure, bool(answer))
        if not sure or choice in ("rater", "weight"):
            self.proposed[choice] = answer or likeliest
        return answer or likeliest

    def look_at(self, fingerprint: str) -> None:
        """What was chosen for other columns or other answers says nothing about these."""
        if self.choices.made_for not in ("", fingerprint):
            self.choices = replace(self.choices, scale=(None, None), missing="", answer=(), name=(), skip=(), keep=())
        self.choices = replace(self.choices, made_for=fingerprint)

    @property
    def open_names(self) -> list[str]:
        return [name for name in self.doubtful_names if not self.choices.skips(name) and not self.choices.keeps(name)]

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.doubts or self.open_names) or any(decision.is_open for decision in self.decisions.values())

    @property
    def confirmed(self) -> Choices:
        return replace(self.choices, **self.proposed)


@dataclass(frozen=True)
class Reading:
    """Pairs are in a study's codes, or in the file's own names where there is no study."""

    values: dict[Pair, float]
    notes: tuple[str, ...]
    percent: bool
    scale: Scale | None
    respondents: dict[Pair, int] = field(default_factory=dict)

    @property
    def usual_unit(self) -> str:
        if self.respondents and self.scale and not self.percent:
            return f"mean rating, {self.scale[0]:g} to {self.scale[1]:g}"
        return "%" if self.percent else "rating"

    def as_poll(self, title: str, unit: str, source: str = "") -> Poll:
        cells = tuple((*pair, value) for pair, value in self.values.items())
        counts = tuple((*pair, people) for pair, people in self.respondents.items())
        return Poll("", title, unit or self.usual_unit, cells, source, respondents=counts, scale=self.scale)

    def example(self, study: Study | None) -> str:
        """One cell in words shows whether the table is the right way round."""
        pair, value = next(iter(self.values.items()))
        rater, target = (study.by_code[code].phrase for code in pair) if study else pair
        if self.respondents:
            return f"{rater} rate {target} {round(value, 2):g} (from {count(self.respondents[pair], 'rating')})."
        return f"{rater} rate {target} {value:g}."


def named(typed: str, options: Sequence[Option]) -> str:
    """Find the one option with this name, number or label, or else with this item of a grid."""
    text = fold(typed)
    matches = (
        [option for option in options if fold(option.name) == text]
        or [option for option in options if text in (option.alias, fold(option.label))]
        or [option for option in options if fold(option.label).endswith((f"[{text}]", f" - {text}"))]
    )
    return matches[0].name if text and matches and (len(matches) == 1 or fold(matches[0].name) == text) else ""


def checked_scale(low: float | None, high: float | None) -> Scale:
    if low is None or high is None or not low < high or not math.isfinite(high - low):
        raise IntergroupError("A scale needs two ends. Give its lowest number, then its highest.")
    return low, high
