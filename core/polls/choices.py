"""What a file leaves open, and how the user settles it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..study.study import fold

Setting = Literal["sheet", "rater", "target", "value", "rows", "weight"]

HEADINGS = "headings"  # as the target: the groups that are rated stand across the top
NONE = "none"  # as the weight, or as a worded answer's number


@dataclass(frozen=True)
class Choices:
    """Each is a flag of `intergroup poll`. The reader proposes whatever is left empty."""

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
    answer: tuple[tuple[str, float | None], ...] = ()  # the number that a worded answer stands for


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
    decisions: dict[Setting, Decision] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # all that stand where a group would
    skipped: list[str] = field(default_factory=list)
    doubtful_names: dict[str, str] = field(default_factory=dict)  # with the reason for each
    open_names: list[str] = field(default_factory=list)  # those of them that the user has not ruled on
    notes: list[str] = field(default_factory=list)

    def decide(self, setting: Setting, question: str, options: Sequence[Option], likeliest: str, sure: bool) -> str:
        """The user's choice if it names an option, or else the likeliest."""
        answer = named(getattr(self.choices, setting), options)
        self.decisions[setting] = Decision(setting, question, options, answer or likeliest, not sure, bool(answer))
        return answer or likeliest


def named(typed: str, options: Sequence[Option]) -> str:
    """The one option with this name, number or label, or else with this item of a grid."""
    text = fold(typed)
    matches = (
        [option for option in options if fold(option.name) == text]
        or [option for option in options if text in (option.alias, fold(option.label))]
        or [option for option in options if fold(option.label).endswith((f"[{text}]", f" - {text}"))]
    )
    return matches[0].name if text and matches and (len(matches) == 1 or fold(matches[0].name) == text) else ""


def as_flag(setting: str, value: Any) -> str:
    if value is True:
        return f"--{setting}"
    if setting in ("name", "answer"):
        words = [f"{text}={NONE if meaning is None else _plain(meaning)}" for text, meaning in value]
    else:
        words = [_plain(item) for item in value] if isinstance(value, tuple) else [value]
    if setting in ("ratings", "scale"):
        return f"--{setting} {shlex.join(words)}"
    return " ".join(f"--{setting}{'=' if word.startswith('-') else ' '}{shlex.quote(word)}" for word in words)


def as_keyword(setting: str, value: Any) -> str:
    return f"{setting}={dict(value) if setting in ('name', 'answer') else value!r}"


def _plain(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"
