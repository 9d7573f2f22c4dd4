"""A poll's pairs as one message for a chatbot, and the numbers in its reply.

A number must never land on the wrong pair. So a line is read only in a shape that leaves no doubt, and any other line
is passed over.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from ..disk.formats import fingerprint
from ..errors import IntergroupError
from ..models.reasoning import answer_text, has_marker
from ..pairs import Pair
from ..scoring.texts import is_refusal
from ..study import library
from ..study.study import Study, fold
from ..study.typed import with_more_groups
from ..words import count
from .estimate import MINUSES, ends_of, opening_of_list, read_number

PART_SIZE = 60
MOST_BYTES = 200_000
_LONGEST_LINE = 1_000
_FEWEST_IN_A_LIST = 3  # fewer numbers may be stray
_ASK_FOR_PLAIN_LINES = "ask the chatbot for the same numbered lines, each ending in = and one number"

# These patterns see folded text: lower case, single spaces, and none of the decoration.
_ARROW = r"(?:→|⟶|➔|➜|➡|⇒|[-–—=]{1,3}>|\\(?:rightarrow|to))"
_ANY_PAIR = re.compile(rf"[\w).]\s*{_ARROW}\s*[^\W\d]")
_BETWEEN_NAMES = rf"\s*(?:{_ARROW}|[|,;:/>–—-]|\b(?:to|on|about|towards?|vs\.?)\s)\s*"
_RATER_HEADING = re.compile(r"\b(?:rater|respondents?|left|asked)\b|^ ?(?:from|source)\b")
_TARGET_HEADING = re.compile(r"\b(?:target|rated|right)\b|^ ?to\b")
_BULLET = re.compile(r"^[\s|>#•·]*(?:[-+] +(?=\D|\d+[.)] ))?")
_LINE_NUMBER = re.compile(r"\(?(\d{1,4})(?:\s*[.,](?!\d)|\s*[:=|)]|\s+[-–—] |\s)[\s|]*")
_BEFORE_A_NUMBER = r"[\s=:|,;~≈≃∼]*+(?:(?:[-–—]|→|->) |—)?[\s~≈]*+(?:(?:about|around|roughly|approx\w*\.?|ca?\.) ?)?"
_A_NUMBER = re.compile(rf"{_BEFORE_A_NUMBER}([-+–]?\.?\d.*)")
_COMMENT = re.compile(r"[(\[#±]|//|\s[-–—]\s+[^\W\d]|[,;.|]\s+[^\W\d]|—[^\W\d]")
_SECOND_THOUGHT = re.compile(r"\b(?:actually|rather|make (?:that|it)|i mean|wait|correction|or|maybe)\b\D{0,12}(\d+)")
_LOOSE_DASH = re.compile(r"(?:^|[^\d\s=:|~≈-]\s+)[-–—] [-+~]?\d")
_OTHER_WORDS = re.compile(r"(?<![^\W\d])(?!(?:to|out|of|points?|percent|degrees|net|favou?rable)\b)[^\W\d]")

_FOOTNOTE_MARKS = re.compile(  # as chatbots cite their sources; folding would make digits of the first
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹]|【[^】]*】|:contentReference\[\S*\}|\[cite[^]]*\]|(?<=\d) [a-z][\w.]{3,40}\+\d+\b"
)
# Markdown, LaTeX, quotation marks, and marks that can't be seen.
_DECORATION = re.compile(
    r"[*`$\"“”\u200b-\u200f\u2066-\u2069\ufe0f\ufeff]|(?<!\w)_{1,3}|_{1,3}(?!\w)|\\(?=[.=~*%-])|\\[()]"
)


class Reply(NamedTuple):
    numbers: dict[Pair, str]  # as the chatbot wrote them
    by_position: bool  # some lines named no pair, and went by their place in the list


class _Line(NamedTuple):
    """A line bears on a pair by its names, or else by holding nothing but a number."""

    label: int | None  # its number in the reply's own list
    pair: Pair | None
    number: str
    may_be_cut: bool = False  # the reply ends on this number


def list_line(study: Study, pair: Pair) -> str:
    return study.fill("{from} → {to}", pair)


@dataclass(frozen=True)
class ChatList:
    """The list is of the study's first poll."""

    study: Study
    every_pair: tuple[Pair, ...]
    part: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.part <= self.parts:
            raise IntergroupError(f"This list has {count(self.parts, 'part')}. Choose one from 1 to {self.parts}.")

    @classmethod
    def of(cls, study: Study, part: int = 1, with_missing: bool = False) -> "ChatList":
        """With no poll, it holds the study's own pairs."""
        poll = study.poll()
        pairs = {*poll.values} if poll else {*study.pairs()}
        if poll and with_missing:
            pairs.update(study.unpolled_pairs(poll))
        # A hash gives one shuffled order for good, so that each part is a fair sample.
        return cls(study, tuple(sorted(pairs, key=fingerprint)), part)

    @classmethod
    def named(
        cls, study_name: str, part: int, poll_id: str | None, with_missing: bool, more_groups: Sequence[str]
    ) -> "ChatList":
        study = library.find_study(study_name).with_poll_named(poll_id)
        study = with_more_groups(study, more_groups, library.load().studies.values())
        return cls.of(study, part, with_missing or bool(more_groups))

    @property
    def parts(self) -> int:
        return math.ceil(len(self.every_pair) / PART_SIZE)

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return self.every_pair[(self.part - 1) * PART_SIZE : self.part * PART_SIZE]

    @property
    def message(self) -> str:
        lines = [f"{at}. {list_line(self.study, pair)}" for at, pair in enumerate(self.pairs, start=1)]
        return "\n".join([opening_of_list(self.study), "", *lines])

    def read(self, reply: str) -> Reply:
        if len(reply.encode(errors="replace")) > MOST_BYTES:
            raise IntergroupError(f"That is over {MOST_BYTES // 1000} kB. Paste only the chatbot's last reply.")
        answer = answer_text(reply)
        if has_marker(reply) and not answer:
            raise IntergroupError("This reply breaks off while the chatbot is still thinking. Copy its final answer.")
        texts = _lines_of(answer)
        lines = [self._read_line(text) for text in texts]
        self._check_direction(texts, lines)
        self._check_dashes(texts, lines)
        if lines and lines[-1] and re.search(r"\d[.,]?$", texts[-1]):
            lines[-1] = lines[-1]._replace(may_be_cut=True)
        self._check_that_it_is_this_list(texts, lines)

        named = [line for line in lines if line and line.pair in self.pairs]
        nameless = [line for line in lines if line and not line.pair]
        by_position = self._by_line_number(nameless, named)
        if not by_position and not any(line.number for line in named):
            by_position = self._in_sequence(texts, nameless)
        numbers = _one_for_each_pair(self._without_a_cut_number([*named, *by_position]))
        is_our_message = len(named) > len(self.pairs) / 2 and not re.search(r"= ?\S?\d", reply)
        self._check_numbers(numbers, reply, is_our_message)
        return Reply({pair: numbers[pair] for pair in self.pairs if pair in numbers}, bool(by_position))

    def _read_line(self, text: str) -> _Line | None:
        start = _LINE_NUMBER.match(text)
        label, rest = (int(start[1]), text[start.end() :]) if start else (None, text)
        for its_label, its_text in ((None, text), (label, rest)):  # a name may open with a number
            if found := self._pair_pattern.match(its_text):
                pair = Pair(self._codes[found[1]], self._codes[found[2]])
                after = its_text[found.end() :]
                is_csv = after.startswith(",")  # where a comma is no decimal mark
                return _Line(its_label, pair, _number_in(after.replace(",", " | ") if is_csv else after))
        if start and (number := _number_in(rest)):
            return _Line(label, None, number)
        return None

    def _by_line_number(self, nameless: Sequence[_Line], named: Sequence[_Line]) -> list[_Line]:
        """Go by line numbers only where all else in the reply shows that they are ours."""
        pair_at: dict[int | None, Pair] = dict(enumerate(self.pairs, start=1))
        answered = {line.pair for line in named if line.number}
        if any(pair_at.get(line.label) != line.pair for line in named if line.label or line.number):
            return []
        labels = {line.label for line in nameless}
        if len(labels) < len(nameless) or not labels <= pair_at.keys():
            return []
        if not answered and labels != set(range(1, len(labels) + 1)):
            return []  # it may have been numbered afresh; and "60 - 65" is a range, not line 60
        if not named and len(labels) < len(self.pairs) and len(labels) in _sizes_of_lists():
            return []  # it is more likely whole, and of another poll, than cut short just there
        placed = [line._replace(pair=pair_at[line.label]) for line in nameless]
        if len(placed) > len(self.pairs) / 2 and len(answered) > len(self.pairs) / 2:
            return placed  # two lists, of which one may be a draft, must agree
        placed = [line for line in placed if line.pair not in answered]
        makes_it_whole = len(placed) >= _FEWEST_IN_A_LIST and len(placed) + len(answered) == len(self.pairs)
        return placed if makes_it_whole or not answered else []  # else they may be remarks between the named lines

    def _in_sequence(self, texts: Sequence[str], nameless: Sequence[_Line]) -> list[_Line]:
        """Place numbers by their order alone. There must be one for every pair, in an unbroken list."""
        bare = {at: number for at, text in enumerate(texts) if (number := _number_in(text))}
        numbers = list(bare.values())
        if len(nameless) > 1 and {line.label for line in nameless} == {1}:  # Markdown lets every line be numbered 1
            numbers = [line.number for line in nameless]
        elif len(numbers) == 1:
            numbers = re.split(r"[,;]? +", numbers[0])
        elif all(re.match(rf"{at}\b", number) for at, number in enumerate(numbers, start=1)):  # "1.72" is line 1
            numbers = [_number_in(re.sub(r"^\d+[.)]?", "", number)) for number in numbers]
        is_unbroken = not bare or max(bare) - min(bare) < len(bare)
        has_a_stray = any(number and not self._is_usable(number) for number in numbers)
        if len(numbers) == len(self.pairs) and is_unbroken and not has_a_stray:
            return [_Line(None, pair, number) for pair, number in zip(self.pairs, numbers, strict=True)]
        if len(numbers) >= _FEWEST_IN_A_LIST:
            raise IntergroupError(
                f"The reply's numbers have no names beside them, and are not one plain list of {len(self.pairs)} on "
                "the poll's scale. So we can't tell which number is whose. Check the chosen list, or ask the "
                "chatbot to put each pair and its number on one line."
            )
        return []

    def _without_a_cut_number(self, lines: list[_Line]) -> list[_Line]:
        """A reply that breaks off may end in half a number: 7 for 75."""
        lines = [line for line in lines if line.number]
        others = [_last_digits(line.number) for line in lines if not line.may_be_cut]
        is_whole = len({line.pair for line in lines}) == len(self.pairs)
        if not others:
            return lines if is_whole else []
        fewest = min(others) if is_whole else median_high(others)
        return [line for line in lines if not line.may_be_cut or _last_digits(line.number) >= fewest]

    def _check_direction(self, texts: Sequence[str], lines: Sequence[_Line | None]) -> None:
        """Whatever its header says, a table is the wrong way round if its pairs follow our order only when swapped."""
        ours = set(pairwise(self.pairs))
        pairs = [line.pair for line in lines if line and line.pair and line.number]
        as_read = sum(step in ours for step in pairwise(pairs))
        swapped = sum(step in ours for step in pairwise(Pair(pair.target, pair.rater) for pair in pairs))
        if as_read > len(pairs) / 3:
            return
        others = [text for text, line in zip(texts, lines, strict=True) if not line]
        if swapped > len(pairs) / 3 or any(map(_puts_the_target_first, others)):
            raise IntergroupError("This table puts the rated group first. Ask the chatbot for the same numbered lines.")

    def _check_dashes(self, texts: Sequence[str], lines: Sequence[_Line | None]) -> None:
        """A dash that every answer has only parts it from its pair. One that only some have may be a minus."""
        numbers = [line.number if line else _number_in(text) for text, line in zip(texts, lines, strict=True)]
        answers = [text for text, number in zip(texts, numbers, strict=True) if number and self._is_usable(number)]
        is_dashed = {bool(_LOOSE_DASH.search(text)) for text in answers}
        if len(is_dashed) > 1 and self._is_usable("-1"):
            raise IntergroupError(
                "Some of these numbers have a dash and a space before them, which may or may not be a minus. Take "
                f"the space out where it is one, or {_ASK_FOR_PLAIN_LINES}."
            )

    def _check_that_it_is_this_list(self, texts: Sequence[str], lines: Sequence[_Line | None]) -> None:
        known = [line.pair for line in lines if line and line.pair]
        unknown = [text for text, line in zip(texts, lines, strict=True) if not line and _ANY_PAIR.search(text)]
        others = [pair for pair in known if pair not in self.pairs]
        if len(others) + len(unknown) <= len(known) - len(others):
            return
        if len(others) > len(unknown) and set(others) <= set(self.every_pair):
            part = self.every_pair.index(others[0]) // PART_SIZE + 1
            raise IntergroupError(f"This is a reply to part {part} of the list, not part {self.part}. Choose that one.")
        raise IntergroupError(
            f"This is a reply to another list: most of its pairs are not in this one, of “{self.study.title}”. Choose "
            "the poll whose message you copied. If you have, ask the chatbot to keep the names just as they are."
        )

    def _check_numbers(self, numbers: dict[Pair, str], reply: str, is_our_message: bool) -> None:
        if sum(map(self._is_usable, numbers.values())) > len(numbers) / 2:
            return
        if sum(bool(re.search("[;|]", number)) for number in numbers.values()) > len(numbers) / 2:
            raise IntergroupError(
                f"Most pairs here have more than one number. Leave out any draft, or {_ASK_FOR_PLAIN_LINES}."
            )
        if numbers:
            ends = ends_of(self.study)
            scale = f" from {ends[0]:g} to {ends[1]:g}" if ends else ""
            raise IntergroupError(
                f"Most lines of this reply don't end in one number{scale}. It may answer another poll's list. Check "
                "the poll, or send the message again in a new chat."
            )
        if is_our_message:
            raise IntergroupError(
                "This looks like our own message: it has no numbers for the pairs. Send it to the chatbot, and paste "
                "what it answers."
            )
        if is_refusal(reply):
            raise IntergroupError("The chatbot declined to answer. Try again in a new chat, or try another chatbot.")
        raise IntergroupError(
            "We found no pair with a number here that we can be sure of. Copy the whole reply, or "
            f"{_ASK_FOR_PLAIN_LINES}."
        )

    def _is_usable(self, number: str) -> bool:
        return read_number(number, ends_of(self.study)).score is not None

    @cached_property
    def _codes(self) -> dict[str, str]:
        """Every way of writing a name leads to its code. A group's own spelling outranks another's shortened one."""
        exact: dict[str, str] = {}
        loose = defaultdict(set)
        for group in self.study.groups:
            for name in filter(None, (*group.other_names, group.name, group.phrase, group.target_phrase)):
                stem = fold(_undecorated(name)).removeprefix("the ").removesuffix(" people")
                for spelling in (stem, f"the {stem}", f"{stem}s"):
                    loose[spelling].add(group.code)
        for field in ("name", "target_phrase", "phrase"):
            exact |= {fold(_undecorated(getattr(group, field))): group.code for group in self.study.groups}
        codes = {spelling: min(codes) for spelling, codes in loose.items() if len(codes) == 1} | exact
        return {spelling: code for spelling, code in codes.items() if spelling}

    @cached_property
    def _pair_pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._codes, key=len, reverse=True)))
        # Where a name is itself a number, only an arrow tells it from a line's number or an estimate.
        between = rf"\s*{_ARROW}\s*" if any(map(str.isdigit, self._codes)) else _BETWEEN_NAMES
        return re.compile(rf"({names}){between}({names})(?!\w| [^\W\d]{{3}}(?<!abo|aro|rou|app))")


def _undecorated(text: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", _FOOTNOTE_MARKS.sub("", text))).translate(MINUSES)


def _lines_of(reply: str) -> list[str]:
    plain = _undecorated(re.sub(r"−\s(?=\d)", "−", reply)).replace("\t", " | ")  # that sign is never a mere dash
    plain = re.sub(r"(?m)^([^=\n]+)\n +=", r"\1 =", plain)  # a number that is set beneath its pair
    # Copying can join a list into one line.
    plain = re.sub(rf"(?<=[^\s=:~≈-]) (?=\d+\. [^=\n]{{1,200}}?{_ARROW})", "\n", plain)
    lines = (_BULLET.sub("", fold(line)) for line in plain.splitlines() if len(line) <= _LONGEST_LINE)
    return [line for line in lines if line]


def _number_in(text: str) -> str:
    """Return the number that opens the text, without its comment, or "" if it runs on into words or another pair.

    A rival in a later cell, or a second thought, is kept with it, so that neither is scored.
    """
    signed = re.sub(r"^([\s|]*[=:|][\s~≈]*)[-–—] ?(?=\d)", r"\1-", text)
    found = _A_NUMBER.match(signed)
    if not found or _ANY_PAIR.search(found[1]):
        return ""
    number = _COMMENT.split(found[1])[0].rstrip(" |,;.")
    if _OTHER_WORDS.search(number):
        return ""
    comment = found[1][len(number) :]
    rivals = [*filter(None, map(_number_in, comment.split("|")[1:])), *_SECOND_THOUGHT.findall(comment)]
    return "; ".join([number, *rivals])


def _puts_the_target_first(header: str) -> bool:
    cells = header.split("|")
    raters = [at for at, cell in enumerate(cells) if _RATER_HEADING.search(cell)]
    targets = [at for at, cell in enumerate(cells) if _TARGET_HEADING.search(cell)]
    return bool(raters and targets) and targets[0] < raters[0]


def _last_digits(number: str) -> int:
    """Return how many digits its last figure has: 1 in "60-7"."""
    last = re.findall(r"\d[\d.,]*", number)[-1]
    return sum(map(str.isdigit, last))


def _sizes_of_lists() -> set[int]:
    """Return the length of the last part of each poll's list."""
    polls = [poll for study in library.load().studies.values() for poll in study.polls]
    return {len(poll.values) % PART_SIZE or PART_SIZE for poll in polls}


def _one_for_each_pair(lines: Sequence[_Line]) -> dict[Pair, str]:
    """A pair that is given different numbers gets them all, and so no score."""
    every: defaultdict[Pair, dict[str, None]] = defaultdict(dict)
    for line in lines:
        assert line.pair
        every[line.pair][line.number] = None
    return {pair: "; ".join(numbers) for pair, numbers in every.items()}
