"""A poll file, read into one figure for each pair. What is doubtful is asked about, or refused with its row."""

import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import get_args

from ..errors import IntergroupError
from ..pairs import Pair
from ..study.study import Poll, Study
from . import entries, figures, names, roles
from .choices import Choices, Findings, Option, Setting
from .decoding import read_sheets
from .entries import Entry
from .figures import Rating
from .groups import find_groups
from .layout import find_table
from .numbers import has_margin, is_blank
from .table import Table

Spelling = Callable[[str, str], str]  # how a setting and its value are typed


@dataclass(frozen=True)
class Reading:
    """Pairs are in a study's codes, or in the file's own names where there is no study."""

    values: dict[Pair, float]
    notes: tuple[str, ...]
    percent: bool
    respondents: dict[Pair, int] = field(default_factory=dict)

    def as_poll(self, title: str, unit: str, source: str = "") -> Poll:
        cells = tuple((*pair, value) for pair, value in self.values.items())
        counts = tuple((*pair, count) for pair, count in self.respondents.items())
        return Poll("", title, unit, cells, source, respondents=counts)

    def example(self, study: Study | None) -> str:
        """One cell in words, by which to see that the table is the right way round."""
        pair, value = next(iter(self.values.items()))
        rater, target = (study.by_code[code].phrase for code in pair) if study else pair
        count = f" (the mean of {self.respondents[pair]:,})" if self.respondents else ""
        return f"{rater} rate {target} {value:g}{count}."


@dataclass(frozen=True)
class Proposal:
    """The likeliest reading, or the fault that stopped it, with all that was decided on the way."""

    findings: Findings
    reading: Reading | None = None
    fault: str = ""


def as_flag(setting: str, value: str) -> str:
    return f"--{setting} {shlex.quote(value)}"


def as_keyword(setting: str, value: str) -> str:
    return f"{setting}={value!r}"


def propose(content: bytes, study: Study | None, choices: Choices) -> Proposal:
    findings = Findings(choices)
    try:
        return Proposal(findings, _read(_choose_table(content, study, findings), findings))
    except IntergroupError as error:
        return Proposal(findings, fault=str(error))


def read_poll(
    content: bytes, study: Study | None = None, choices: Choices | None = None, spell: Spelling = as_flag
) -> Reading:
    """For callers that can't ask: a question that `choices` leaves open is an error, which says how to settle it."""
    proposal = propose(content, study, choices or Choices())
    problems = _unmatched_choices(proposal, spell) or _open_questions(proposal.findings, spell)
    if problems or not proposal.reading:
        raise IntergroupError("\n".join(filter(None, [*problems, proposal.fault])))
    return proposal.reading


def _open_questions(findings: Findings, spell: Spelling) -> list[str]:
    questions = []
    for decision in findings.decisions:
        if decision.is_open:
            likeliest_first = sorted(decision.options, key=lambda option: option.name != decision.chosen)
            ways = " or ".join(spell(decision.setting, option.name) for option in likeliest_first)
            questions.append(f"{decision.question} Say {ways}.")
    settled = {names.key(name) for name in (*findings.choices.skip, *findings.choices.keep)}
    for name, doubt in findings.doubtful_names.items():
        if names.key(name) not in settled:
            questions.append(f"{doubt} Say {spell('skip', name)} to leave it out, or {spell('keep', name)}.")
    return questions


def _unmatched_choices(proposal: Proposal, spell: Spelling) -> list[str]:
    findings, problems = proposal.findings, []
    decisions = {decision.setting: decision for decision in findings.decisions}
    for setting in get_args(Setting):
        typed, decision = getattr(findings.choices, setting), decisions.get(setting)
        if typed and decision and not decision.is_answered:
            ways = " or ".join(spell(setting, option.name) for option in decision.options)
            problems.append(f"{spell(setting, typed)} matches nothing in this file. Say {ways}.")
        elif typed and not decision and proposal.reading:
            problems.append(f"{spell(setting, typed)} doesn't apply to this table. Leave it out.")
    found = {names.key(name) for name in findings.names}
    for name in (*findings.choices.skip, *findings.choices.keep):
        if found and names.key(name) not in found:
            problems.append(f'The table has no name "{name}". It has {entries.listed(findings.names)}.')
    return problems


def _choose_table(content: bytes, study: Study | None, findings: Findings) -> Table:
    sheets = read_sheets(content)
    tables = {sheet.name: table for sheet in sheets if (table := find_table(sheet, study))}
    if not tables:
        raise IntergroupError(
            'No table of groups and figures was found. Use three columns headed "from", "to" and "value", or groups '
            "down the side and across the top."
        )
    likeliest = [name for name, table in tables.items() if roles.is_evident(table)] or list(tables)
    if not likeliest[0]:  # a text file
        return tables[""]
    options = [Option(name, name) for name in tables]
    name = findings.decide("sheet", "Which sheet holds the poll?", options, likeliest[0], len(likeliest) == 1)
    if len(sheets) > 1:
        findings.notes.append(f'Read from the sheet "{name}".')
    return tables[name]


def _read(table: Table, findings: Findings) -> Reading:
    sides = roles.choose_sides(table, findings)
    if sides.target:
        value = roles.choose_value(table, sides, findings)
        cells = entries.of_list(table, sides.rater, sides.target, value, findings)
    else:
        cells = entries.of_matrix(table, sides.rater, findings)
    is_survey = figures.rows_are_respondents(cells, table, findings)
    weight = figures.choose_weight(table, findings) if is_survey else None
    if weight:
        cells = [entry for entry in cells if entry.target != weight.heading]
    codes = find_groups(cells, table, is_survey, findings)
    ratings = _ratings(cells, codes, table, is_survey, findings)
    figures.check_one_scale(ratings)

    respondents = {}
    if is_survey:
        means = figures.means(ratings, weight, table, findings)
        values = {pair: mean.value for pair, mean in means.items()}
        respondents = {pair: mean.respondents for pair, mean in means.items()}
    else:
        values = figures.as_given(ratings, partial(_describe, table.study), findings)
    if not values:
        raise IntergroupError("The table has no figure for any pair. Fill some in.")
    ordered = {pair: values[pair] + 0.0 for pair in _in_order(list(values), table.study)}  # + 0.0 makes -0 plain 0
    is_percent = any(rating.number.percent for rating in ratings)
    return Reading(ordered, tuple(findings.notes), is_percent, respondents)


_SELF = "Figures set aside because a group rates itself"
_NOT_ASKED = "Figures set aside because their rater is only asked about in this study, or their target only rates"


def _ratings(
    cells: list[Entry], codes: dict[str, str], table: Table, is_survey: bool, findings: Findings
) -> list[Rating]:
    aside: Counter[str] = Counter()
    usable: list[tuple[Entry, Pair]] = []
    for entry in cells:
        if not entry.rater or not entry.target:
            if not is_survey:
                raise IntergroupError(f"Row {entry.line.number} has figures but no group. Name its group.")
            aside["Ratings set aside because the respondent gave no group"] += 1
        elif entry.rater in codes and entry.target in codes:
            pair = Pair(codes[entry.rater], codes[entry.target])
            if findings.choices.swap:
                pair = Pair(pair.target, pair.rater)
            reason = _reason_to_set_aside(entry, pair, table.study, is_survey)
            if reason is None:
                usable.append((entry, pair))
            elif reason:
                aside[reason] += 1
    if aside[_NOT_ASKED] and not usable:
        raise IntergroupError("The table's raters are only asked about in this study. Try swapping who rates whom.")
    aside["Errors or counts set aside from beside a figure"] = sum(has_margin(entry.cell) for entry, _ in usable)
    findings.notes += [f"{reason}: {count}." for reason, count in aside.items() if count]
    marks = figures.marks_for([entry.cell for entry in cells], table)
    return [Rating(entry.line, pair, figures.number_in(entry.line, entry.cell, marks)) for entry, pair in usable]


def _reason_to_set_aside(entry: Entry, pair: Pair, study: Study | None, is_survey: bool) -> str | None:
    """Empty for a blank diagonal, which needs no word."""
    if pair.rater == pair.target:
        return "" if is_blank(entry.cell) else _SELF
    if is_blank(entry.cell):
        return "Ratings left blank" if is_survey else "Pairs with no figure"
    if study and not study.may_ask(pair):
        return _NOT_ASKED
    return None


def _in_order(pairs: list[Pair], study: Study | None) -> list[Pair]:
    if not study:
        return pairs
    place = {group.code: at for at, group in enumerate(study.groups)}
    return sorted(pairs, key=lambda pair: (place[pair.rater], place[pair.target]))


def _describe(study: Study | None, pair: Pair) -> str:
    codes = " → ".join(pair)
    described = study.describe(pair) if study else codes
    return described if described == codes else f"{described} ({codes})"
