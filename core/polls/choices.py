"""What a file leaves open, and how the user settles it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..study.study import fold

Setting = Literal["sheet", "rater", "target", "value", "rows", "weight", "missing"]

HEADINGS = "headings"  # as the target: the groups that are rated stand across the top
NO_WEIGHT = "none"


@dataclass(frozen=True)
class Choices:
    """Each is a flag of `intergroup poll`. The reader proposes whatever is left empty."""

    sheet: str = ""
    rater: str = ""  # a column, by its heading or its number
    target: str = ""
    value: str = ""
    rows: str = ""  # "respondents" or "figures"
    weight: str = ""
    missing: str = ""  # "skip" or "keep" the figures that look like codes for no answer
    skip: tuple[str, ...] = ()  # names that are not groups
    keep: tuple[str, ...] = ()  # names that are
    swap: bool = False


@dataclass(frozen=True)
class Option:
    name: str  # as typed after the flag
    label: str
    alias: str = ""  # a column's number


@dataclass(frozen=True)
class Decision:
    setting: Setting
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
    """Filled in as a file is read, so that whatever was decided before a fault can still be shown and changed."""

    choices: Choices
    decisions: list[Decision] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # all that stand where a group would
    skipped: list[str] = field(default_factory=list)
    doubtful_names: dict[str, str] = field(default_factory=dict)  # with the reason for each
    notes: list[str] = field(default_factory=list)

    def decide(self, setting: Setting, question: str, options: Sequence[Option], likeliest: str, sure: bool) -> str:
        """The user's choice if it names an option, or else the likeliest."""
        answer = _named(getattr(self.choices, setting), options)
        chosen = answer or likeliest
        self.decisions.append(Decision(setting, question, options, chosen, not sure, bool(answer)))
        return chosen


def options_of(labels: Mapping[str, str]) -> list[Option]:
    return [Option(name, label) for name, label in labels.items()]


def _named(typed: str, options: Sequence[Option]) -> str:
    by_name = [option.name for option in options if fold(option.name) == fold(typed)]
    by_alias = [option.name for option in options if typed and option.alias == typed]
    return next(iter(by_name + by_alias), "")
