"""Which of a table's names are groups, and which of the study's groups each one is."""

import re
from collections import Counter
from contextlib import suppress
from statistics import fmean, median

from ...errors import IntergroupError
from .. import headings, names
from ..choices import Findings
from ..files.numbers import read_number
from ..names import Verdict
from .entries import Entry
from .table import Table

_CODE = re.compile(r"[A-Z]{1,2}")


def find_groups(entries: list[Entry], table: Table, is_list: bool, findings: Findings) -> dict[str, str]:
    """For each text that names a group: the study's code for it, or else the file's own name."""
    spellings = names.spellings(text for entry in entries for text in (entry.rater, entry.target))
    kept = names.choose_groups(spellings, _Judge(entries, spellings, table, is_list).verdict, findings)
    if not table.study:
        texts = (text for entry in entries for text in (entry.rater, entry.target))
        findings.notes += names.lookalikes(Counter(kept[text] for text in texts if text in kept))
        return kept
    codes = {}
    for text in kept:
        try:
            codes[text] = names.group_named(table.study, text).code
        except IntergroupError as error:
            raise IntergroupError(f"Row {_row_of(text, entries, table)}: {error}") from None
    return codes


class _Judge:
    def __init__(self, entries: list[Entry], spellings: dict[str, str], table: Table, is_list: bool) -> None:
        study = self._study = table.study
        self._is_list = is_list
        self._headings = {names.key(column.heading) for column in table.columns}
        self._raters = {spellings[entry.rater] for entry in entries if entry.rater}
        self._targets = {spellings[entry.target] for entry in entries if entry.target}
        self._two_sided = self._raters & self._targets
        self._in_study = {name for text, name in spellings.items() if names.find_group(study, text)}
        self._labels = set(filter(self._is_label, self._raters | self._targets))
        self._figures: dict[tuple[str, str], float] = {}
        for entry in entries if not study else ():
            with suppress(IntergroupError, KeyError):  # reported later, if it is a group's figure
                pair = spellings[entry.rater], spellings[entry.target]
                self._figures[pair] = read_number(entry.cell, {"."}).value

    def verdict(self, name: str) -> Verdict:
        if name in self._in_study:
            return Verdict(True)
        if name in self._labels:
            has_company = any(map(headings.is_total, self._labels))
            is_sure = self._study or has_company or name == "N" or not _CODE.fullmatch(name)
            return Verdict(False, "" if is_sure else f'"{name}" may be a statistic, or a group.')
        if self._study:  # a near miss is a slip, to be refused with its row
            is_slip = len(self._in_study) < 2 or names.near_miss(self._study, name)
            return Verdict(True) if is_slip else Verdict(False, names.lacked_by(self._study, name))
        if name in self._two_sided:
            return Verdict(True)
        if headings.opens_like_a_total(name):
            return Verdict(False, f'"{name}" may be a total, or a group.')
        doubt = self._odd_figures(name)
        return Verdict(not doubt, doubt)

    def _is_label(self, name: str) -> bool:
        """In a list, or where groups go by codes, SD and SE are a party and a country, and no statistics."""
        if headings.is_total(name) and not (name == "ALL" and name in self._two_sided):
            return True
        if name in self._two_sided:
            return False
        uses_codes = sum(bool(_CODE.fullmatch(other)) for other in self._raters | self._targets) > 2
        if (uses_codes or self._is_list) and _CODE.fullmatch(name) and name != "N" and not self._study:
            return False
        if headings.is_statistic(name) or headings.is_worded_note(name) or self._qualifies_a_group(name):
            return True
        return names.key(name) in self._headings and (headings.is_bookkeeping(name) or headings.means(name, "value"))

    def _qualifies_a_group(self, name: str) -> bool:
        """ "Asian SE" or "Asian (n)", beside "Asian"."""
        stem, _, last_word = names.key(name).rpartition(" ")
        is_beside_it = stem in map(names.key, self._raters | self._targets)
        return is_beside_it and headings.is_statistic(last_word.strip("()"))

    def _odd_figures(self, name: str) -> str:
        """For a name on one side only, in words that we don't know: do its figures give it away?"""
        side = 0 if name in self._raters else 1
        own: dict[str, float] = {}
        others: dict[str, list[float]] = {}
        for pair, figure in self._figures.items():
            if pair[side] == name:
                own[pair[1 - side]] = figure
            elif pair[side] not in self._labels:
                others.setdefault(pair[1 - side], []).append(figure)
        rest = [abs(figure) for figures in others.values() for figure in figures]
        if len(own) < 2 or len(rest) < 2:
            return ""
        ceiling = 100 if max(rest) > 10 else 3 * max(*rest, 10)
        are_whole = all(figure.is_integer() for figure in own.values())
        if are_whole and max(rest) <= 100 and median(own.values()) > ceiling:
            return f'The figures of "{name}" are far above the others. They may be sample sizes.'
        beside = [(figure, others[other]) for other, figure in own.items() if len(set(others.get(other, ()))) > 1]
        if len(beside) >= 3 and all(abs(figure - fmean(figures)) < 0.051 for figure, figures in beside):
            return f'The figures of "{name}" are the averages of the others.'
        return ""


def _row_of(text: str, entries: list[Entry], table: Table) -> int:
    """A matrix has some of its names in its header."""
    line = next(entry.line for entry in entries if text in (entry.rater, entry.target))
    return line.number if text in map(line.text, range(len(line.cells))) else table.header.number
