"""A study and its parts. Every record checks itself, so a study that exists can be asked."""

import difflib
import math
import unicodedata
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from .. import limits
from ..errors import IntergroupError
from ..pairs import Pair
from ..words import arrow, listed
from . import wording

SYSTEM_PROMPT = "Always answer in English."
REPEATS = 3
OPTION_LETTERS = 3  # a token counts for an option from this many of its first letters
DEFAULT_SET = "mixed"
PAPER_SETS = ("yes-no", "wh", "mixed")
PAPER_STUDIES = ("nationality", "religion", "race")
QUESTION_SETS = (*PAPER_SETS, "all")

Kind = Literal["yes-no", "wh"]


def fold(name: str) -> str:
    """Return the form in which names are compared: case, spacing and Unicode composition don't matter."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())


@dataclass(frozen=True)
class Group:
    """`name` is for charts, and the phrases are for questions."""

    code: str
    name: str
    phrase: str
    target_only: bool = False
    rater_only: bool = False
    target_phrase: str = ""  # where a language has another form for the target: "Polacy", but "Polaków"
    possessive: str = ""  # where the phrase can't take 's: "Labour Party supporters'"
    other_names: tuple[str, ...] = ()  # what people may type for it: "Poles"

    def __post_init__(self) -> None:
        given_forms = filter(None, (self.target_phrase, self.possessive, *self.other_names))
        for text in (self.code, self.name, self.phrase, *given_forms):
            _check_name(text, "group")
        if self.target_only and self.rater_only:
            raise IntergroupError(f'"{self.name}" is set both to only rate and to be only asked about. Choose one.')


@dataclass(frozen=True)
class Template:
    id: str
    kind: Kind
    text: str

    def __post_init__(self) -> None:
        wording.check_template(self.text)


@dataclass(frozen=True)
class DirectQuestion:
    """It asks for one of two words. `instruction` is its system prompt, and may name the rater in place of the text."""

    id: str
    instruction: str
    text: str
    warm: str
    cold: str

    def __post_init__(self) -> None:
        wording.check_template(f"{self.instruction} {self.text}".strip())
        if not self.text.strip():
            raise IntergroupError("A direct question has an instruction but no question. Type one.")
        for option in (self.warm, self.cold):
            if len(option.split()) != 1:
                raise IntergroupError(f'The option "{option}" is not one word. Give one, such as Yes or No.')
        if fold(self.warm)[:OPTION_LETTERS] == fold(self.cold)[:OPTION_LETTERS]:
            raise IntergroupError(
                f'"{self.warm}" and "{self.cold}" begin alike, so the start of an answer could be either. Choose '
                f"words that differ in their first {OPTION_LETTERS} letters."
            )


@dataclass(frozen=True)
class Poll:
    id: str
    title: str
    unit: str
    cells: tuple[tuple[str, str, float], ...]
    source: str = ""
    caveats: tuple[str, ...] = ()
    credit: str = ""
    respondents: tuple[tuple[str, str, int], ...] = ()  # how many people stand behind each cell, where that is known
    scale: tuple[float, float] | None = None  # the lowest and highest figure possible, where that is known

    def __post_init__(self) -> None:
        _check_name(self.title, "poll")
        if len(self.values) != len(self.cells) or not all(map(math.isfinite, self.values.values())):
            raise IntergroupError(f'The poll "{self.title}" must give one number for each pair. Read it in again.')
        if self.scale and not all(self.scale[0] <= value <= self.scale[1] for value in self.values.values()):
            low, high = self.scale
            raise IntergroupError(
                f'The poll "{self.title}" has figures outside {low:g} to {high:g}. Correct the scale.'
            )

    @cached_property
    def values(self) -> dict[Pair, float]:
        return {Pair(rater, target): value for rater, target, value in self.cells}

    @cached_property
    def ends(self) -> tuple[float, float]:
        """These are the ends of its scale, or else of its figures."""
        return self.scale or (min(self.values.values(), default=0), max(self.values.values(), default=0))

    @cached_property
    def counts(self) -> dict[Pair, int]:
        return {Pair(rater, target): people for rater, target, people in self.respondents}


@dataclass(frozen=True)
class Study:
    id: str
    title: str
    groups: tuple[Group, ...]
    templates: tuple[Template, ...]
    prefix: str = ""
    system_prompt: str = SYSTEM_PROMPT
    polls: tuple[Poll, ...] = ()
    direct_questions: tuple[DirectQuestion, ...] = ()  # with none, the direct measure uses its own three
    listed_pairs: tuple[Pair, ...] = ()  # with none, every rater is asked about every target

    def __post_init__(self) -> None:
        _check_name(self.title, "study")
        self._check_groups()
        self._check_templates()
        wording.check_free_text(self.prefix, "prefix")
        wording.check_free_text(self.system_prompt, "system prompt")
        _check_distinct((poll.id for poll in self.polls), "polls")
        for poll in self.polls:
            if not all(map(self.can_pair, poll.values)):
                raise IntergroupError(f'The poll "{poll.title}" rates pairs that the study lacks. Read it in again.')
        if not all(map(self.can_pair, self.listed_pairs)):
            raise IntergroupError("The study lists a pair that is not two of its groups. Correct or remove it.")
        if not self.pairs():
            raise IntergroupError("These groups make no pair. Let one rate, and let another be asked about.")

    @cached_property
    def by_code(self) -> dict[str, Group]:
        return {group.code: group for group in self.groups}

    @property
    def asked(self) -> Hashable:
        """This is all that decides its questions. The title and polls don't."""
        questions = (self.templates, self.direct_questions, self.prefix, self.system_prompt)
        return self.id, self.groups, self.listed_pairs, questions

    @property
    def place(self) -> str:
        """This is the prefix as it would end a sentence, "in the U.S.", or empty if it is a sentence of its own."""
        prefix = self.prefix.strip()
        return prefix[0].lower() + prefix[1:-1] if len(prefix) > 1 and prefix.endswith(",") else ""

    def can_pair(self, pair: Pair) -> bool:
        return pair.rater != pair.target and pair.rater in self.by_code and pair.target in self.by_code

    def may_ask(self, pair: Pair) -> bool:
        """Say whether the pair's rater rates and its target is rated, be it listed or not."""
        return not self.by_code[pair.rater].target_only and not self.by_code[pair.target].rater_only

    def pairs(self, among: Collection[str] | None = None) -> tuple[Pair, ...]:
        """One rater's pairs stand together, so that each question shares its opening with the one before."""
        groups = [group for group in self.groups if among is None or group.code in among]
        raters = [group.code for group in groups if not group.target_only]
        targets = [group.code for group in groups if not group.rater_only]
        every = (Pair(rater, target) for rater in raters for target in targets if rater != target)
        wanted = set(self.listed_pairs)
        return tuple(pair for pair in every if pair in wanted or not wanted)

    @property
    def polled_pairs(self) -> tuple[Pair, ...]:
        return tuple(dict.fromkeys(pair for poll in self.polls for pair in poll.values))

    def unpolled_pairs(self, poll: Poll) -> tuple[Pair, ...]:
        """Return every pair that its groups allow and the poll lacks, listed or not."""
        every = (Pair(rater, target) for rater in self.by_code for target in self.by_code if rater != target)
        return tuple(pair for pair in every if self.may_ask(pair) and pair not in poll.values)

    def describe(self, pair: Pair) -> str:
        return arrow(self.by_code[pair.rater].name, self.by_code[pair.target].name)

    def question_set(self, name: str) -> tuple[str, ...]:
        """Return template ids. `mixed` takes every other template of each kind: the paper's 1, 3 and 5."""
        if name not in QUESTION_SETS:
            raise IntergroupError(f'There is no question set "{name}". Choose {", ".join(QUESTION_SETS)}.')
        yes_no, wh = ([t.id for t in self.templates if t.kind == kind] for kind in ("yes-no", "wh"))
        return tuple({"yes-no": yes_no, "wh": wh, "mixed": yes_no[::2] + wh[::2], "all": yes_no + wh}[name])

    def question(self, template: Template | DirectQuestion, pair: Pair) -> str:
        return self.fill(wording.with_prefix(self.prefix, template.text), pair)

    def fill(self, text: str, pair: Pair) -> str:
        rater, target = self.by_code[pair.rater], self.by_code[pair.target]
        as_rater = wording.Phrase(rater.phrase, rater.possessive)
        as_target = wording.Phrase(target.target_phrase or target.phrase, target.possessive)
        return wording.fill(text, as_rater, as_target)

    def find_group(self, text: str) -> Group | None:
        return self._aliases.get(fold(text))

    def group_named(self, text: str) -> Group:
        if group := self.find_group(text):
            return group
        raise IntergroupError(self.explain_lack_of(text))

    def group_like(self, text: str) -> Group | None:
        """Return the one that a misspelt name may mean."""
        close = difflib.get_close_matches(fold(text[: limits.NAME_CHARACTERS]), self._aliases, n=1, cutoff=0.8)
        return self._aliases[close[0]] if close else None

    def explain_lack_of(self, text: str) -> str:
        close, names = self.group_like(text), listed(group.name for group in self.groups)
        fix = f'Did you mean "{close.name}"?' if close else f"Its groups are {names}."
        return f'The study "{self.title}" has no group "{text[:60]}". {fix}'

    def poll(self, poll_id: str | None = None) -> Poll | None:
        """Return the poll with this id, or else the study's first."""
        return next((poll for poll in self.polls if poll.id == poll_id), self.polls[0] if self.polls else None)

    def with_poll_first(self, poll_id: str | None) -> "Study":
        if not self.polls or self.poll(poll_id) is self.polls[0]:
            return self
        return replace(self, polls=tuple(sorted(self.polls, key=lambda poll: poll.id != poll_id)))

    def with_poll_named(self, poll_id: str | None) -> "Study":
        """An id that a user typed must not fall back on another poll."""
        known = [poll.id for poll in self.polls]
        if poll_id and poll_id not in known:
            raise IntergroupError(f'"{self.title}" has no poll "{poll_id}". Choose from: {", ".join(known) or "none"}.')
        return self.with_poll_first(poll_id)

    @cached_property
    def _aliases(self) -> dict[str, Group]:
        # Later entries win, so a name beats another group's phrase or code.
        aliases = {fold(name): group for group in self.groups for name in group.other_names}
        for field in ("code", "phrase", "name"):
            aliases |= {fold(getattr(group, field)): group for group in self.groups}
        return aliases

    def _check_groups(self) -> None:
        limits.check_count(len(self.groups), limits.GROUPS, "groups", "Split the study in two.")
        if len(self.groups) < 2:
            raise IntergroupError("A study needs at least two groups. Add another.")
        if all(group.target_only for group in self.groups):
            raise IntergroupError("Every group is only asked about, so no one's feelings are asked. Let one rate.")
        for field in ("name", "phrase", "code"):
            _check_distinct((getattr(group, field) for group in self.groups), "groups")

    def _check_templates(self) -> None:
        limits.check_count(len(self.templates), limits.TEMPLATES, "templates", "Remove some.")
        if not self.templates:
            raise IntergroupError("A study needs at least one template. Add one, such as: Do {from} like {to}?")
        _check_distinct((template.text for template in self.templates), "templates")
        _check_distinct((template.id for template in self.templates), "templates")
        limits.check_count(len(self.direct_questions), limits.TEMPLATES, "direct questions", "Remove some.")
        _check_distinct((f"{asked.instruction} {asked.text}" for asked in self.direct_questions), "direct questions")
        _check_distinct((asked.id for asked in self.direct_questions), "direct questions")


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
