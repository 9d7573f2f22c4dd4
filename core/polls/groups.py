"""Which of a file's names are groups, and which pair each figure or rating belongs to."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, median

from .. import limits
from ..errors import IntergroupError
from ..pairs import Pair
from ..study.study import fold
from ..words import quoted
from . import words
from .cells import Cell, is_blank, is_number, read_number
from .choices import Findings
from .table import Table

NOT_ASKED = "the study doesn't ask that pair"
_CODE = re.compile(r"[A-Z]{1,2}")


class Groups:
    """`sides` has the figure of each rater and target, as the file writes them, if that is a finished one."""

    def __init__(self, table: Table, sides: Mapping[tuple[str, str], Cell], is_list: bool, findings: Findings):
        self._table, self._is_list, self._findings = table, is_list, findings
        texts = [text for both in sides for text in both if text]
        # All the ways of writing a group get one name: the first, unless that has dots for spaces.
        in_order = sorted(dict.fromkeys(texts), key=lambda text: " " not in words.tidy(text))
        by_key = {words.key(text): words.tidy(text) for text in reversed(in_order)}
        limits.check_count(len(by_key), limits.POLL_NAMES, "names", "Check which column has the groups.")
        spelt = {text: by_key[words.key(text)] for text in texts}
        self._raters = {spelt[rater] for rater, _ in sides if rater}
        self._targets = {spelt[target] for _, target in sides if target}
        self._two_sided = self._raters & self._targets
        self._figures = {(spelt[a], spelt[b]): cell for (a, b), cell in sides.items() if is_number(cell)}
        self._in_study = {name for text, name in spelt.items() if table.is_study_group(text)}
        self._labels = set(filter(self._is_label, self._raters | self._targets))
        self._judge(list(dict.fromkeys(spelt.values())))
        self.codes = {text: self._code(text, name) for text, name in spelt.items() if name not in findings.skipped}
        limits.check_count(len(set(self.codes.values())), limits.GROUPS, "groups or more", "Split the poll in two.")
        if not table.study:
            findings.notes += _lookalikes(Counter(self.codes[text] for text in texts if text in self.codes))

    def pair(self, rater: str, target: str) -> Pair | str:
        """Where they make no pair, return the reason."""
        if rater not in self.codes or target not in self.codes:
            return "a group is missing"
        pair = Pair(self.codes[rater], self.codes[target])
        if self._findings.choices.swap:
            pair = Pair(pair.target, pair.rater)
        if pair.rater == pair.target:
            return "a group rates itself"
        return NOT_ASKED if self._table.study and not self._table.study.may_ask(pair) else pair

    def _judge(self, names: list[str]) -> None:
        findings, choices = self._findings, self._findings.choices
        findings.names = names
        for name in names:
            is_group, doubt = self._verdict(name)
            if doubt:
                findings.doubtful_names[name] = doubt
            if choices.skips(name) or not (is_group or choices.keeps(name)):
                findings.skipped.append(name)
        findings.proposed["skip"] = (*choices.skip, *findings.open_names)
        if findings.skipped:
            findings.notes.append(f"Set aside as not groups: {quoted(findings.skipped)}.")

    def _code(self, text: str, name: str) -> str:
        limits.check_count(len(name), limits.NAME_CHARACTERS, f'characters in the name "{name[:30]}…"', "Shorten it.")
        if not (study := self._table.study):
            return name
        if group := words.find_group(study, text):
            return group.code
        raise IntergroupError(f"Row {self._table.row_of(text)}: {study.explain_lack_of(name)}")

    def _verdict(self, name: str) -> tuple[bool, str]:
        """Say whether the name is a group's, and why that is in doubt."""
        study = self._table.study
        if name in self._in_study:
            return True, ""
        if name in self._labels:
            is_sure = study or any(map(words.is_total, self._labels)) or name == "N" or not _CODE.fullmatch(name)
            return False, "" if is_sure else f'"{name}" may be a statistic, or a group.'
        if study:  # a near miss is a slip, to be refused with its row
            is_slip = len(self._in_study) < 2 or study.group_like(words.key(name))
            return (True, "") if is_slip else (False, study.explain_lack_of(name))
        if name in self._two_sided:
            return True, ""
        if re.match(r"(all|total|overall)\b", name, re.IGNORECASE):
            return False, f'"{name}" may be a total, or a group.'
        doubt = self._odd_figures(name)
        return not doubt, doubt

    def _is_label(self, name: str) -> bool:
        """In a list, or where groups go by codes, SD and SE are a party and a country, and no statistics."""
        names = self._raters | self._targets
        if words.is_total(name) and not (name == "ALL" and name in self._two_sided):
            return True
        if name in self._two_sided:
            return False
        if self._table.is_survey and is_blank(name):
            return fold(name) != "none"  # as a religion or a party
        uses_codes = sum(bool(_CODE.fullmatch(other)) for other in names) > 2
        if (uses_codes or self._is_list) and _CODE.fullmatch(name) and name != "N" and not self._table.study:
            return False
        stem, _, last_word = words.key(name).rpartition(" ")
        qualifies_a_group = stem in map(words.key, names) and words.is_statistic(last_word.strip("()"))  # "Asian SE"
        if words.is_statistic(name) or words.WORDED_NOTE.match(name) or qualifies_a_group:
            return True
        is_heading = any(words.key(name) == words.key(column.heading) for column in self._table.columns)
        return is_heading and (words.is_bookkeeping(name) or words.means(name, "value"))

    def _odd_figures(self, name: str) -> str:
        """A name on one side only, in words that we don't know, may be given away by its figures."""
        own: dict[str, float] = {}
        others: dict[str, list[float]] = {}
        for (rater, target), cell in self._figures.items():
            this_side, other_side = (rater, target) if name in self._raters else (target, rater)
            if this_side == name:
                own[other_side] = read_number(cell)
            elif this_side not in self._labels:
                others.setdefault(other_side, []).append(read_number(cell))
        rest = [abs(figure) for figures in others.values() for figure in figures]
        if len(own) < 2 or len(rest) < 2:
            return ""
        ceiling = 100 if max(rest) > 10 else 30
        if all(figure.is_integer() for figure in own.values()) and max(rest) <= 100 and median(own.values()) > ceiling:
            return f'The figures of "{name}" are far above the others. They may be sample sizes.'
        beside = [(figure, others[other]) for other, figure in own.items() if len(set(others.get(other, ()))) > 1]
        if len(beside) >= 3 and all(abs(figure - fmean(figures)) < 0.051 for figure, figures in beside):
            return f'The figures of "{name}" are the averages of the others.'
        return ""


def _lookalikes(uses: Counter[str]) -> Iterable[str]:
    """With no study to check against, a misspelt name would pass for one more group."""
    groups = [name for name in uses if not re.search(r"\d", name)]
    for name in groups:
        commoner = [other for other in groups if uses[other] > uses[name]]
        if close := difflib.get_close_matches(name, commoner, n=1, cutoff=0.85):
            yield f'"{name}" and "{close[0]}" were read as two groups. If they are one, spell them alike.'
