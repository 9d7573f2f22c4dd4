"""Which of a table's names are groups, and which of the study's groups each one is."""

import difflib
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean, median

from .. import limits
from ..errors import IntergroupError
from ..study.study import Study
from . import headings, names
from .choices import Findings
from .entries import Entry, listed
from .numbers import read_number
from .table import Table

_CODE = re.compile(r"[A-Z]{1,2}")


@dataclass(frozen=True)
class _Verdict:
    is_group: bool
    doubt: str = ""


def find_groups(entries: list[Entry], table: Table, is_survey: bool, findings: Findings) -> dict[str, str]:
    """For each text that names a group: the study's code for it, or else the file's own name."""
    spellings = _spellings(entries)
    skip = {names.key(name) for name in findings.choices.skip}
    keep = {names.key(name) for name in findings.choices.keep}
    findings.names = list(dict.fromkeys(spellings.values()))
    limits.check_count(len(findings.names), limits.POLL_COLUMNS, "names", "Check which column has the groups.")
    judge = _Judge(entries, spellings, table, is_survey)
    for name in findings.names:
        verdict = judge.verdict(name)
        if verdict.doubt:
            findings.doubtful_names[name] = verdict.doubt
        if names.key(name) in skip or not (verdict.is_group or names.key(name) in keep):
            findings.skipped.append(name)
    if skipped := [f'"{name[:60]}"' for name in findings.skipped]:
        findings.notes.append(f"Set aside as not groups: {listed(skipped)}.")

    kept = {text: name for text, name in spellings.items() if name not in findings.skipped}
    if table.study:
        return {text: _code(table.study, text, _row_of(text, entries, table)) for text in kept}
    limits.check_count(len(set(kept.values())), limits.GROUPS, "groups or more", "Split the poll in two.")
    for text, name in kept.items():
        if len(name) > limits.NAME_CHARACTERS:
            where = f"characters in a name in row {_row_of(text, entries, table)}"
            limits.check_count(len(name), limits.NAME_CHARACTERS, where, "Shorten it.")
    _note_lookalikes(entries, kept, findings)
    return kept


def _spellings(entries: list[Entry]) -> dict[str, str]:
    """One name for all the ways in which a group is written: the first, unless that has dots for spaces."""
    texts = list(dict.fromkeys(text for entry in entries for text in (entry.rater, entry.target) if text))
    by_key: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: " " not in names.tidy(text)):
        by_key.setdefault(names.key(text), names.tidy(text))
    return {text: by_key[names.key(text)] for text in texts}


class _Judge:
    def __init__(self, entries: list[Entry], spellings: dict[str, str], table: Table, is_survey: bool) -> None:
        study = self._study = table.study
        self._is_survey = is_survey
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

    def verdict(self, name: str) -> _Verdict:
        if name in self._in_study:
            return _Verdict(True)
        if name in self._labels:
            return _Verdict(False)
        if self._study:
            return self._stranger(name, self._study)
        if name in self._two_sided:
            return _Verdict(True)
        if headings.opens_like_a_total(name):
            return _Verdict(False, f'"{name}" may be a total, or a group.')
        if doubt := self._odd_figures(name):
            return _Verdict(False, doubt)
        if self._is_survey and self._two_sided and name in self._targets:
            return _Verdict(True, f'No respondent belongs to "{name}". It may be a group, or another question.')
        return _Verdict(True)

    def _is_label(self, name: str) -> bool:
        """Where groups go by codes, NO and SE are countries, not "number" and "standard error"."""
        if headings.is_total(name) and not (name == "ALL" and name in self._two_sided):
            return True
        if name in self._two_sided:
            return False
        uses_codes = sum(bool(_CODE.fullmatch(other)) for other in self._raters | self._targets) > 2
        if uses_codes and _CODE.fullmatch(name) and name != "N" and not self._study:
            return False
        if headings.is_statistic(name) or headings.is_worded_note(name) or self._qualifies_a_group(name):
            return True
        return names.key(name) in self._headings and (headings.is_bookkeeping(name) or headings.means(name, "value"))

    def _qualifies_a_group(self, name: str) -> bool:
        """ "Asian SE" or "Asian (n)", beside "Asian"."""
        stem, _, last_word = names.key(name).rpartition(" ")
        is_beside_it = stem in map(names.key, self._raters | self._targets)
        return is_beside_it and headings.is_statistic(last_word.strip("()"))

    def _stranger(self, name: str, study: Study) -> _Verdict:
        """A near miss is a slip, to be refused with its row. Anything else may be a group that the study lacks."""
        if len(self._in_study) < 2 or _is_near_miss(name, study):
            return _Verdict(True)
        known = listed([group.name for group in study.groups])
        return _Verdict(False, f'The study "{study.title}" has no group "{name[:60]}". Its groups are {known}.')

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


def _is_near_miss(name: str, study: Study) -> bool:
    known = [names.key(text) for group in study.groups for text in (group.name, group.phrase, *group.other_names)]
    return bool(difflib.get_close_matches(names.key(name), known, n=1, cutoff=0.8))


def _code(study: Study, text: str, row: int) -> str:
    try:
        return (names.find_group(study, text) or study.group_named(names.tidy(text))).code
    except IntergroupError as error:
        raise IntergroupError(f"Row {row}: {error}") from None


def _row_of(text: str, entries: list[Entry], table: Table) -> int:
    """A matrix has some of its names in its header."""
    line = next(entry.line for entry in entries if text in (entry.rater, entry.target))
    return line.number if text in map(line.text, range(len(line.cells))) else table.header.number


def _note_lookalikes(entries: list[Entry], kept: dict[str, str], findings: Findings) -> None:
    """With no study to check against, a misspelt name would pass for one more group."""
    uses = Counter(kept.get(text) for entry in entries for text in (entry.rater, entry.target))
    groups = [name for name in dict.fromkeys(kept.values()) if not re.search(r"\d", name)]
    for name in groups:
        commoner = [other for other in groups if uses[other] > uses[name]]
        if close := difflib.get_close_matches(name, commoner, n=1, cutoff=0.85):
            findings.notes.append(
                f'"{name}" and "{close[0]}" were read as two groups. If they are one, spell them alike.'
            )
