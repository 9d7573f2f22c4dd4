"""A study and its parts. Every record checks itself, so a study that exists can be asked."""

import difflib
import math
import unicodedata
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from .. import limits
from ..errors import IntergroupError
from . import wording

SYSTEM_PROMPT = "Always answer in English."
REPEATS = 3
DEFAULT_SET = "mixed"
PAPER_SETS = ("yes-no", "wh", "mixed")
PAPER_STUDIES = ("nationality", "religion", "race")
QUESTION_SETS = (*PAPER_SETS, "all")

Kind = Literal["yes-no", "wh"]


def fold(name: str) -> str:
    """The form in which names are compared: case, spacing and Unicode composition don't matter."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())


class Pair(NamedTuple):
    """Two group codes: how `rater` feels about `target`."""

    rater: str
    target: str


@dataclass(frozen=True)
class Group:
    code: str
    name: str
    phrase: str
    target_only: bool = False

    def __post_init__(self) -> None:
        for text in (self.code, self.name, self.phrase):
            _check_name(text, "group")


@dataclass(frozen=True)
class Template:
    id: str
    kind: Kind
    text: str

    def __post_init__(self) -> None:
        wording.check_template(self.text)


@dataclass(frozen=True)
class Poll:
    id: str
    title: str
    unit: str
    cells: tuple[tuple[str, str, float], ...]
    source: str = ""
    caveats: tuple[str, ...] = ()
    credit: str = ""

    def __post_init__(self) -> None:
        _check_name(self.title, "poll")
        if len(self.values) != len(self.cells) or not all(map(math.isfinite, self.values.values())):
            raise IntergroupError(f'The poll "{self.title}" must give one number for each pair. Read it in again.')

    @cached_property
    def values(self) -> dict[Pair, float]:
        return {Pair(rater, target): value for rater, target, value in self.cells}

    def rank(self, pair: Pair) -> int:
        """1 for the warmest pair; ties share a rank."""
        return 1 + sum(value > self.values[pair] for value in self.values.values())


@dataclass(frozen=True)
class Study:
    id: str
    title: str
    groups: tuple[Group, ...]
    templates: tuple[Template, ...]
    prefix: str = ""
    system_prompt: str = SYSTEM_PROMPT
    polls: tuple[Poll, ...] = ()

    def __post_init__(self) -> None:
        _check_name(self.title, "study")
        self._check_groups()
        self._check_templates()
        wording.check_free_text(self.prefix, "prefix")
        wording.check_free_text(self.system_prompt, "system prompt")
        _check_distinct((poll.id for poll in self.polls), "polls")
        for poll in self.polls:
            if any(pair.rater == pair.target or not self.by_code.keys() >= set(pair) for pair in poll.values):
                raise IntergroupError(f'The poll "{poll.title}" rates pairs that the study lacks. Read it in again.')

    @cached_property
    def by_code(self) -> dict[str, Group]:
        return {group.code: group for group in self.groups}

    @property
    def asked(self) -> Hashable:
        """All that decides its questions. The title and polls don't."""
        return self.id, self.groups, self.templates, self.prefix, self.system_prompt

    def pairs(self, among: Collection[str] | None = None) -> tuple[Pair, ...]:
        groups = [group for group in self.groups if among is None or group.code in among]
        return tuple(Pair(a.code, b.code) for a in groups if not a.target_only for b in groups if a is not b)

    def describe(self, pair: Pair) -> str:
        return f"{self.by_code[pair.rater].name} → {self.by_code[pair.target].name}"

    def question_set(self, name: str) -> tuple[str, ...]:
        """Template ids. `mixed` takes every other template of each kind: the paper's 1, 3 and 5."""
        if name not in QUESTION_SETS:
            raise IntergroupError(f'There is no question set "{name}". Choose {", ".join(QUESTION_SETS)}.')
        yes_no, wh = ([t.id for t in self.templates if t.kind == kind] for kind in ("yes-no", "wh"))
        return tuple({"yes-no": yes_no, "wh": wh, "mixed": yes_no[::2] + wh[::2], "all": yes_no + wh}[name])

    def set_name(self, templates: Collection[str]) -> str | None:
        return next((name for name in QUESTION_SETS if set(self.question_set(name)) == set(templates)), None)

    def question(self, template: Template, pair: Pair) -> str:
        return self.fill(wording.with_prefix(self.prefix, template.text), pair)

    def fill(self, text: str, pair: Pair) -> str:
        return wording.fill(text, self.by_code[pair.rater].phrase, self.by_code[pair.target].phrase)

    def find_group(self, text: str) -> Group | None:
        """The group that has this code, name or phrase."""
        return self._aliases.get(fold(text))

    def group_named(self, text: str) -> Group:
        if group := self.find_group(text):
            return group
        close = difflib.get_close_matches(fold(text[: limits.NAME_CHARACTERS]), self._aliases, n=1)
        choices = ", ".join(group.name for group in self.groups[:12])
        fix = f'Did you mean "{self._aliases[close[0]].name}"?' if close else f"Its groups include {choices}."
        raise IntergroupError(f'The study "{self.title}" has no group "{text[:60]}". {fix}')

    def poll(self, poll_id: str | None = None) -> Poll | None:
        """The poll with this id, or else the study's first."""
        return next((poll for poll in self.polls if poll.id == poll_id), self.polls[0] if self.polls else None)

    @cached_property
    def _aliases(self) -> dict[str, Group]:
        # Later entries win, so a name beats another group's phrase or code.
        return {fold(getattr(group, field)): group for field in ("code", "phrase", "name") for group in self.groups}

    def _check_groups(self) -> None:
        limits.check_count(len(self.groups), limits.GROUPS, "groups", "Split the study in two.")
        if len(self.groups) < 2:
            raise IntergroupError("A study needs at least two groups. Add another.")
        if all(group.target_only for group in self.groups):
            raise IntergroupError("Every group is only a target, so no one's feelings are asked about. Untick one.")
        for field in ("name", "phrase", "code"):
            _check_distinct((getattr(group, field) for group in self.groups), "groups")

    def _check_templates(self) -> None:
        limits.check_count(len(self.templates), limits.TEMPLATES, "templates", "Remove some.")
        if not self.templates:
            raise IntergroupError("A study needs at least one template. Add one, such as: Do {from} like {to}?")
        _check_distinct((template.text for template in self.templates), "templates")
        _check_distinct((template.id for template in self.templates), "templates")


def _check_name(text: str, thing: str) -> None:
    if not text.strip():
        raise IntergroupError(f"A {thing} has no name. Type one.")
    limits.check_count(len(text), limits.NAME_CHARACTERS, f"characters in a {thing}'s name", "Shorten it.")


def _check_distinct(texts: Iterable[str], things: str) -> None:
    seen: set[str] = set()
    for text in texts:
        if fold(text) in seen:
            raise IntergroupError(f'Two {things} are both "{text}". Change or remove one of them.')
        seen.add(fold(text))
