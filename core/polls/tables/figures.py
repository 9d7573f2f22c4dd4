"""One figure for each pair, from a table of finished figures."""

from collections import Counter

from ...errors import IntergroupError
from ...pairs import Pair
from ...study.study import Study
from ..choices import Findings
from ..files.numbers import Number, has_margin, is_blank, marks_for, number_in
from ..reading import Reading, check_scale
from . import entries, roles
from .entries import Entry
from .groups import find_groups
from .table import Table

_NOT_ASKED = "Figures set aside because their rater is only asked about in this study, or their target only rates"


def read_table(table: Table, findings: Findings) -> Reading:
    sides = roles.choose_sides(table, findings)
    if sides.target:
        value = roles.choose_value(table, sides, findings)
        cells = entries.of_list(table, sides.rater, sides.target, value, findings)
    else:
        cells = entries.of_matrix(table, sides.rater, findings)
    pairs = _pairs(cells, find_groups(cells, table, bool(sides.target), findings), table.study, findings)
    marks = marks_for([entry.cell for entry in cells], table.sheet.separator)
    numbers = {entry: number_in(entry.cell, marks, lambda: entry.line.number) for entry in pairs}  # noqa: B023
    _check_one_unit(numbers)

    firsts: dict[Pair, Entry] = {}
    for entry, pair in pairs.items():
        first = firsts.setdefault(pair, entry)
        if numbers[first].value != numbers[entry].value:
            raise IntergroupError(
                f"Rows {first.line.number} and {entry.line.number} give {_describe(table.study, pair)} two figures, "
                f"{numbers[first].value:g} and {numbers[entry].value:g}. Keep one of them."
            )
    if repeats := len(pairs) - len(firsts):
        findings.notes.append(f"Pairs listed again with the same figure, and counted once: {repeats}.")
    values = {pair: numbers[entry].value for pair, entry in firsts.items()}
    is_percent = any(number.percent for number in numbers.values())
    return Reading(values, tuple(findings.notes), is_percent, _stated_scale(numbers, *findings.choices.scale))


def _pairs(cells: list[Entry], codes: dict[str, str], study: Study | None, findings: Findings) -> dict[Entry, Pair]:
    aside: Counter[str] = Counter()
    pairs = {}
    for entry in cells:
        if not entry.rater or not entry.target:
            raise IntergroupError(f"Row {entry.line.number} has figures but no group. Name its group.")
        if entry.rater not in codes or entry.target not in codes:
            continue
        rater, target = codes[entry.rater], codes[entry.target]
        pair = Pair(target, rater) if findings.choices.swap else Pair(rater, target)
        if rater == target:
            aside["Figures set aside because a group rates itself"] += not is_blank(entry.cell)
        elif is_blank(entry.cell):
            aside["Pairs with no figure"] += 1
        elif study and not study.may_ask(pair):
            aside[_NOT_ASKED] += 1
        else:
            pairs[entry] = pair
    if aside[_NOT_ASKED] and not pairs:
        raise IntergroupError("The table's raters are only asked about in this study. Try swapping who rates whom.")
    aside["Errors or counts set aside from beside a figure"] = sum(has_margin(entry.cell) for entry in pairs)
    findings.notes += [f"{reason}: {count}." for reason, count in aside.items() if count]
    return pairs


def _check_one_unit(numbers: dict[Entry, Number]) -> None:
    percents = [entry for entry, number in numbers.items() if number.percent]
    fractions = [entry for entry, number in numbers.items() if not number.percent and 0 < abs(number.value) < 1]
    if percents and fractions:
        raise IntergroupError(
            f"Row {percents[0].line.number} has a percentage, and row {fractions[0].line.number} what may be a "
            "fraction. Write all figures alike."
        )


def _stated_scale(numbers: dict[Entry, Number], low: float | None, high: float | None) -> tuple[float, float] | None:
    if low is None and high is None:
        return None
    if low is None or high is None:
        raise IntergroupError("The scale has only one end. Give both, or neither.")
    check_scale(low, high)
    for entry, number in numbers.items():
        if not low <= number.value <= high:
            where = f"Row {entry.line.number}: {number.value:g}"
            raise IntergroupError(f"{where} is outside the scale of {low:g} to {high:g}. Correct it, or the scale.")
    return low, high


def _describe(study: Study | None, pair: Pair) -> str:
    codes = " → ".join(pair)
    described = study.describe(pair) if study else codes
    return described if described == codes else f"{described} ({codes})"
