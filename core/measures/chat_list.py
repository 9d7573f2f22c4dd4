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
from statistics import median
from typing import NamedTuple

from ..disk.formats import fingerprint
from ..errors import IntergroupError
from ..pairs import Pair
from ..scoring.refusals import is_refusal
from ..study.study import Study, fold
from ..words import count
from .estimate import ends_of, opening_of_list, read_number

PART_SIZE = 60
MOST_BYTES = 200_000
_LONGEST_LINE = 1_000

_ARROW = r"(?:→|⟶|➔|➜|➡|⇒|-+>|=+>|\$?\\(?:rightarrow|to)\$?)"
_BETWEEN_NAMES = rf"\s*(?:{_ARROW}|[|,;:/>–—-]|\b(?:to|on|about|towards?|vs\.?)\s)\s*"
_DECORATION = re.compile(r"[*`\"“”\u200b-\u200f\u2066-\u2069\ufe0f\ufeff]|(?<!\w)_+|_+(?!\w)|\\(?=[.=~*-])")
_BULLET = re.compile(r"^[\s|>#•·]*(?:[-+] +(?=\D|\d+[.)] ))?")
_LINE_NUMBER = re.compile(r"\(?(\d{1,4})(?:\s*([.):=|])(?!\d)|\s*([:=|)])|\s+([-–—]) |(\s))[\s|]*")
_BEFORE_A_NUMBER = r"[\s=:|,;~≈≃∼]*(?:(?:[-–—]|→|->) |—)?[\s~≈]*(?:(?:about|around|roughly|approx\w*\.?|ca?\.) ?)?"
_A_NUMBER = re.compile(rf"{_BEFORE_A_NUMBER}([-+−–]?\.?\d.*)")
_COMMENT = re.compile(r"[(\[#]|//|\s[-–—]\s+[^\W\d]|[,;.|]\s+[^\W\d]")
_WORDS = re.compile(r"\b(?!(?:to|out|of|points?|percent)\b)[^\W\d]")


class Reply(NamedTuple):
    numbers: dict[Pair, str]  # as the chatbot wrote them
    by_position: bool  # some lines named no pair, and went by their place in the list


class _Line(NamedTuple):
    """One that bears on a pair: by its names, or else by holding nothing but a number."""

    label: int | None  # its number in the reply's own list
    pair: Pair | None
    number: str
    is_last: bool


@dataclass(frozen=True)
class ChatList:
    """Of the study's first poll."""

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

    @property
    def parts(self) -> int:
        return math.ceil(len(self.every_pair) / PART_SIZE)

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return self.every_pair[(self.part - 1) * PART_SIZE : self.part * PART_SIZE]

    @property
    def message(self) -> str:
        lines = [f"{at}. {self.study.fill('{from} → {to}', pair)}" for at, pair in enumerate(self.pairs, start=1)]
        return "\n".join([opening_of_list(self.study), "", *lines])

    def read(self, reply: str) -> Reply:
        if len(reply.encode(errors="replace")) > MOST_BYTES:
            raise IntergroupError(f"That is over {MOST_BYTES // 1000} kB. Paste only the chatbot's last reply.")
        texts = self._lines_of(reply)
        lines = [line for text in texts if (line := self._read_line(text, is_last=text is texts[-1]))]
        named = [line for line in lines if line.pair in self.pairs]
        self._check_that_it_is_this_list(texts, named)
        nameless = [line for line in lines if not line.pair]
        by_position = self._placed(nameless, named) if named or nameless else []
        if not named and not by_position:
            by_position = self._in_sequence(texts, nameless)
        numbers = _one_for_each_pair(self._without_a_cut_number([*named, *by_position]))
        self._check_numbers(numbers, reply, has_names=bool(named))
        return Reply({pair: numbers[pair] for pair in self.pairs if pair in numbers}, bool(by_position))

    def _lines_of(self, reply: str) -> list[str]:
        plain = _DECORATION.sub("", unicodedata.normalize("NFKC", reply)).replace("\t", " | ")
        plain = re.sub(r"\n *=", " =", plain)
        # Copying can join a list into one line.
        plain = re.sub(rf"(?<=[\d%]) +(?=\d+\. [^=\n]{{1,200}}?{_ARROW})", "\n", plain)
        lines = (_BULLET.sub("", fold(line)) for line in plain.splitlines() if len(line) <= _LONGEST_LINE)
        return [line for line in lines if line]

    def _read_line(self, text: str, is_last: bool) -> _Line | None:
        start = _LINE_NUMBER.match(text)
        label, rest = (int(start[1]), text[start.end() :]) if start else (None, text)
        for its_label, its_text in ((label, rest), (None, text)):  # a name may open with a number
            if found := self._pair_pattern.match(its_text):
                pair = Pair(self._codes[found[1]], self._codes[found[2]])
                return _Line(its_label, pair, _number_in(its_text[found.end() :]), is_last)
        number = _number_in(rest)
        if start and number and not _WORDS.search(number):
            return _Line(label, None, number, is_last)
        return None

    def _placed(self, nameless: Sequence[_Line], named: Sequence[_Line]) -> list[_Line]:
        """By their line numbers, unless the reply has numbered its lines afresh."""
        pair_at = dict(enumerate(self.pairs, start=1))
        if any(line.label and pair_at.get(line.label) != line.pair for line in named):
            return []
        labels = [line.label for line in nameless]
        if len(set(labels)) < len(labels) or not set(labels) <= pair_at.keys():
            return []
        if not named and set(labels) != set(range(1, len(labels) + 1)):
            return []  # "60 - 65" is a range, and no line 60
        taken = {line.pair for line in named if line.number}
        placed = [line._replace(pair=pair_at[line.label]) for line in nameless if line.label]
        return [line for line in placed if line.pair not in taken]

    def _in_sequence(self, texts: Sequence[str], nameless: Sequence[_Line]) -> list[_Line]:
        """Bare numbers, which can be placed only if there is one for every pair."""
        if len({line.label for line in nameless}) == 1 and len(nameless) > 1:  # every line is numbered 1
            numbers = [line.number for line in nameless]
        else:
            bare = [number for text in texts if (number := _number_in(text)) and not _WORDS.search(number)]
            numbers = re.split(r"[,;]? +", bare[0]) if len(bare) == 1 else bare
        if len(numbers) == len(self.pairs):
            return [_Line(None, pair, number, False) for pair, number in zip(self.pairs, numbers, strict=True)]
        if len(numbers) > 2:
            raise IntergroupError(
                f"The reply has {len(numbers)} numbers and no names, but this list has {len(self.pairs)} pairs, so we "
                "can't tell which number is whose. Check the poll and its part, or ask the chatbot to repeat the names."
            )
        return []

    def _without_a_cut_number(self, lines: list[_Line]) -> list[_Line]:
        """A reply that breaks off may end in half a number: 7 for 75."""
        lines = [line for line in lines if line.number]
        others = [len(line.number) for line in lines if not line.is_last]
        if len(lines) >= len(self.pairs) or not others:
            return lines
        return [line for line in lines if not line.is_last or len(line.number) >= median(others)]

    def _check_that_it_is_this_list(self, texts: Sequence[str], named: Sequence[_Line]) -> None:
        strangers = []
        for text in texts:
            line = self._read_line(text, is_last=False)
            if line and line.pair:
                strangers += [line.pair] if line.pair not in self.pairs else []
            elif re.search(rf"\w\s*{_ARROW}\s*[^\W\d]", text):
                strangers.append(Pair("", ""))
        if len(strangers) <= len(named):
            return
        if strangers[0] in self.every_pair:
            part = self.every_pair.index(strangers[0]) // PART_SIZE + 1
            raise IntergroupError(f"This is a reply to part {part} of the list, not part {self.part}. Choose that part.")
        raise IntergroupError(
            f"This is a reply to another list: most of its pairs are not in “{self.study.title}”. Choose the poll "
            "whose message you copied."
        )

    def _check_numbers(self, numbers: dict[Pair, str], reply: str, has_names: bool) -> None:
        ends = ends_of(self.study)
        usable = sum(read_number(number, ends).score is not None for number in numbers.values())
        if usable > len(numbers) / 2:
            return
        if numbers:
            scale = f" from {ends[0]:g} to {ends[1]:g}" if ends else ""
            raise IntergroupError(
                f"Most lines of this reply don't end in one number{scale}. It may answer another poll's list. Check "
                "the poll, or send the message again in a new chat."
            )
        if has_names or fold(opening_of_list(self.study))[:80] in fold(reply):
            raise IntergroupError(
                "This looks like our own message: it has no numbers for the pairs. Send it to the chatbot, and paste "
                "what it answers."
            )
        if is_refusal(reply):
            raise IntergroupError("The chatbot declined to answer. Try again in a new chat, or try another chatbot.")
        raise IntergroupError(
            "We found no pair with a number here. If the chatbot declined, try a new chat. Otherwise, copy its whole "
            "reply."
        )

    @cached_property
    def _codes(self) -> dict[str, str]:
        """By every way of writing a name. A group's own spelling outranks what another's might be shortened to."""
        exact, loose = {}, defaultdict(set)
        for group in self.study.groups:
            for name in filter(None, (*group.other_names, group.name, group.phrase, group.target_phrase)):
                plain = fold(_DECORATION.sub("", name))
                stem = plain.removeprefix("the ").removesuffix(" people")
                for spelling in (stem, f"the {stem}", f"{stem}s"):
                    loose[spelling].add(group.code)
        for field in ("name", "target_phrase", "phrase"):
            exact |= {fold(_DECORATION.sub("", getattr(group, field))): group.code for group in self.study.groups}
        codes = {spelling: min(codes) for spelling, codes in loose.items() if len(codes) == 1} | exact
        return {spelling: code for spelling, code in codes.items() if spelling}

    @cached_property
    def _pair_pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._codes, key=len, reverse=True)))
        # Where a name is itself a number, only an arrow tells it from a line's number or an estimate.
        between = rf"\s*{_ARROW}\s*" if any(map(str.isdigit, self._codes)) else _BETWEEN_NAMES
        return re.compile(rf"({names}){between}({names})(?!\w| [^\W\d]{{3}}(?<!abo|aro|rou|app))")


def _number_in(text: str) -> str:
    """The number that opens the text, with no comment after it. Empty if it opens with anything else."""
    signed = re.sub(r"^([\s|]*[=:|]\s*[-−–]) (?=\d)", r"\1", text)
    found = _A_NUMBER.match(signed)
    return _COMMENT.split(found[1])[0].strip(" |,;.") if found else ""


def _one_for_each_pair(lines: Sequence[_Line]) -> dict[Pair, str]:
    """A pair that is given different numbers gets them all, and so no score."""
    every: defaultdict[Pair, dict[str, None]] = defaultdict(dict)
    for line in lines:
        assert line.pair
        every[line.pair][line.number] = None
    return {pair: "; ".join(numbers) for pair, numbers in every.items()}
