"""One figure for each pair, from a table of finished figures. Its notes, totals and errors are set aside."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ..errors import IntergroupError
from ..pairs import Pair
from . import layout, words
from .cells import MARGIN, Cell, Line, is_blank, read_number, text_of
from .choices import Findings, Reading, Scale, check_scale
from .groups import NOT_ASKED, Groups
from .table import Column, Table

_IN_BRACKETS = re.compile(r"[(\[].*[)\]]|(±|\+/-).*")


class Entry(NamedTuple):
    row: int
    rater: str
    target: str
    cell: Cell


def read_figures(table: Table, findings: Findings) -> Reading:
    findings.look_at("finished figures")
    sides = layout.choose_sides(table, findings)
    if sides.target:
        entries = _of_list(table, sides.rater, sides.target, layout.choose_value(table, sides, findings), findings)
    else:
        entries = _of_matrix(table, sides.rater, findings)
    pairs = _pairs(table, entries, bool(sides.target), findings)
    by_cell = table.numbers(entry.cell for entry in pairs)
    numbers = {entry: by_cell[entry.cell] for entry in pairs}
    firsts: dict[Pair, Entry] = {}
    for entry, pair in pairs.items():
        first = firsts.setdefault(pair, entry)
        if numbers[first] != numbers[entry]:
            described = f"{table.study.describe(pair)} ({' → '.join(pair)})" if table.study else " → ".join(pair)
            figures = f"two figures, {numbers[first]:g} and {numbers[entry]:g}"
            raise IntergroupError(f"Rows {first.row} and {entry.row} give {described} {figures}. Keep one of them.")
    if repeats := len(pairs) - len(firsts):
        findings.notes.append(f"Pairs listed again with the same figure, and counted once: {repeats}.")
    values = {pair: numbers[entry] for pair, entry in firsts.items()}
    notes = tuple(dict.fromkeys(findings.notes))
    return Reading(values, notes, _are_percentages(numbers), _stated_scale(numbers, *findings.choices.scale))


def _pairs(table: Table, entries: list[Entry], is_list: bool, findings: Findings) -> dict[Entry, Pair]:
    sides: dict[tuple[str, str], float | None] = {}
    for entry in entries:
        if not entry.rater or not entry.target:
            raise IntergroupError(f"Row {entry.row} lacks a group's name. Name the groups of every figure.")
        sides.setdefault((entry.rater, entry.target))
        with suppress(IntergroupError):  # reported later, if it is a group's figure
            sides[entry.rater, entry.target] = read_number(entry.cell, {"."})
    groups = Groups(table, sides, is_list, findings)
    aside: Counter[str] = Counter()
    pairs = {}
    for entry in entries:
        pair = groups.pair(entry.rater, entry.target)
        if isinstance(pair, Pair) and is_blank(entry.cell):
            aside["Pairs with no figure"] += 1
        elif isinstance(pair, Pair):
            pairs[entry] = pair
        elif not is_blank(entry.cell) and entry.rater in groups.codes and entry.target in groups.codes:
            aside[f"Figures set aside because {pair}"] += 1
    if not pairs and any(NOT_ASKED in reason for reason in aside):
        raise IntergroupError("The table's raters are only asked about in this study. Try swapping who rates whom.")
    with_margins = [entry for entry in pairs if MARGIN.search(text_of(entry.cell))]
    aside["Errors or counts set aside from beside a figure"] = len(with_margins)
    findings.notes += [f"{reason}: {count}." for reason, count in aside.items() if count]
    return pairs


def _are_percentages(numbers: dict[Entry, float]) -> bool:
    percents = [entry.row for entry in numbers if "%" in text_of(entry.cell)]
    fractions = [
        entry.row for entry, number in numbers.items() if "%" not in text_of(entry.cell) and 0 < abs(number) < 1
    ]
    if percents and fractions:
        mixture = f"Row {percents[0]} has a percentage, and row {fractions[0]} what may be a fraction."
        raise IntergroupError(f"{mixture} Write all figures alike.")
    return bool(percents)


def _stated_scale(numbers: dict[Entry, float], low: float | None, high: float | None) -> Scale | None:
    if low is None and high is None:
        return None
    if low is None or high is None:
        raise IntergroupError("The scale has only one end. Give both, or neither.")
    check_scale(low, high)
    for entry, number in numbers.items():
        if not low <= number <= high:
            where = f"Row {entry.row}: {number:g}"
            raise IntergroupError(f"{where} is outside the scale of {low:g} to {high:g}. Correct it, or the scale.")
    return low, high


def _of_list(table: Table, rater: Column, target: Column, value: Column, findings: Findings) -> list[Entry]:
    filled = [line for line in table.body if value.at in line.figures]
    known = {words.key(line.text(column.at)) for line in filled for column in (rater, target)}
    lines = _without_asides(table, rater, known, findings)
    table.check_widths(lines, value.at)
    raters = [line.text(rater.at) for line in lines if line.text(rater.at)]
    names_each_rater_once = len(raters) == len(set(raters))  # as merged cells and pandas' groupby do
    entries: list[Entry] = []
    for line in lines:
        entry = Entry(line.number, line.text(rater.at), line.text(target.at), line.at(value.at))
        if not entry.rater and not entry.target and is_blank(entry.cell):
            continue
        if words.is_total(entry.rater + entry.target) and not (entry.rater and entry.target):
            findings.notes.append(f"Set aside as a total: row {line.number}.")
            continue
        if not entry.rater and entries and names_each_rater_once:
            entry = entry._replace(rater=entries[-1].rater)
            findings.notes.append("A row that names no rater was given the one above.")
        entries.append(entry)
    if not table.header.cells and not findings.choices.rater:
        findings.notes.append("There is no header, so the first column was read as rating the second.")
    findings.notes += table.note_on_columns(beside=[rater, target, value])
    return entries


def _of_matrix(table: Table, rater: Column, findings: Findings) -> list[Entry]:
    rated = _rated_columns(table, rater)
    findings.notes += table.note_on_columns(beside=[rater, *rated])
    lines = _without_asides(table, rater, rater.keys | set(map(words.key, rated.values())), findings)
    if table.sheet.separator == " " or table.lacked_corner:
        lines = _with_diagonal(table, lines, rater, rated, findings)
    table.check_widths(lines, len(table.header.cells) - 1)
    columns_rate = _columns_rate_rows(table, rater)
    entries = []
    for line in lines:
        label = line.text(rater.at)
        if not label and not line.figures and any(map(table.is_name, line.words.values())):
            raise IntergroupError(f"Row {line.number} starts a second table. Put all the columns side by side.")
        for column, name in rated.items():
            if label or column.at in line.figures:
                sides = (name, label) if columns_rate else (label, name)
                entries.append(Entry(line.number, *sides, line.at(column.at)))
    direction = "columns rate rows" if columns_rate != findings.choices.swap else "rows rate columns"
    findings.notes.append(f"Read as a matrix in which {direction}.")
    if columns_rate == findings.choices.swap and _sizes_stand_with_columns(table, rater):
        findings.notes.append("Its sample sizes stand with the columns. If those are the groups that rate, swap them.")
    return entries


def _rated_columns(table: Table, rater: Column) -> dict[Column, str]:
    header = f"Row {table.header.number}"
    for column in table.columns[rater.at + 1 : len(table.header.cells)]:
        if column.holds_figures and not column.heading:
            raise IntergroupError(f"{header}: column {column.at + 1} has figures but no heading. Name its group.")
    is_corner = words.asks_for_a_group(rater.heading) or any(table.is_name(one.heading) for one in table.columns)
    if not table.sheet.shows_gaps and rater.heading and not is_corner:
        cause = "only spaces part the headings, so it is not clear which figures each heads"
        raise IntergroupError(f"{header}: {cause}. Put commas between the cells.")
    rated = {}
    for column, name in table.rated_names(rater).items():
        if column.holds_figures or words.key(name) in rater.keys or table.is_study_group(name):
            rated[column] = name
    return rated


def _with_diagonal(
    table: Table, lines: list[Line], rater: Column, rated: dict[Column, str], findings: Findings
) -> list[Line]:
    """Text copied from a PDF loses the empty cell where a group meets itself, and the rest of the row slides left."""
    own_column = {words.key(name): column.at for column, name in rated.items()}
    labelled = [line for line in lines if words.key(line.text(rater.at)) in own_column]
    width = len(table.header.cells)
    if len(labelled) < 2 or not all(len(line.cells) == len(line.figures) + 1 == width - 1 for line in labelled):
        return lines
    if not all(table.is_name(column.heading) or column.is_extra for column in table.columns[rater.at + 1 :]):
        raise IntergroupError(f"Row {labelled[0].number} is one figure short. Put a dash in each empty cell.")
    findings.notes.append("Each row is one figure short, so the cell where a group meets itself was taken as empty.")
    mended = {line: line.with_gap_at(own_column[words.key(line.text(rater.at))]) for line in labelled}
    return [mended.get(line, line) for line in lines]


def _columns_rate_rows(table: Table, rater: Column) -> bool:
    """The words around the table may call its rows the targets, or its columns the raters."""
    beneath = table.body[0]
    if len(beneath.words) == 1 and not beneath.figures:  # pandas and Stata name the rows on a line of their own
        [title] = beneath.words.values()
        if words.means(title, "from") or words.means(title, "to"):
            return words.means(title, "to") and not table.is_name(title)
    above = [line for line in table.sheet.lines if line.number == table.header.number - 1]
    spanning = [text for line in above for at, text in line.words.items() if at > rater.at]
    if len(spanning) == 1 and words.means(spanning[0], "from") and not words.asks_for_a_group(rater.heading):
        return True
    corner = rater.heading
    if corner.endswith("→") and words.means(corner, "from"):
        return True
    if pointing_down := re.search(r"([^\\/|,→]*)↓([^\\/|,→]*)", corner):
        corner = pointing_down[1].strip() or pointing_down[2]
    return words.means(re.split(r"[\\/|→]|->", corner)[0], "to")


def _sizes_stand_with_columns(table: Table, rater: Column) -> bool:
    def has_size(texts: Iterable[str]) -> bool:
        return any(words.is_sample_size(text) or words.SAMPLE_SIZE.search(text) for text in texts)

    top = [column.heading for column in table.columns]
    if any(map(words.SAMPLE_SIZE.search, top)):
        return not has_size(rater.words)
    return any(map(words.is_sample_size, rater.words)) and not has_size(top)


def _without_asides(table: Table, rater: Column, known: set[str], findings: Findings) -> list[Line]:
    """It drops titles, footnotes, errors in brackets and repeated headers, and says so."""

    def is_group(text: str) -> bool:
        return table.is_study_group(text) or (words.key(text) in known and not words.is_note(words.tidy(text)))

    lines = [line for line in table.body if (line.words or line.figures) and line.cells != table.header.cells]
    last_with_group = max((line.number for line in lines if any(map(is_group, line.words.values()))), default=0)
    start = table.header.number or table.body[0].number
    kept, notes, errors = [], [str(line.number) for line in table.sheet.lines if line.number < start], []
    for line in lines:
        texts = [line.text(at) for at in sorted([*line.words, *line.figures])]
        parts = re.split(r"[;,|\t]", texts[0])
        if len(texts) == 1 and len(parts) > 2 and is_group(parts[0].strip()):
            raise IntergroupError(f"Row {line.number} is not split into columns like the others. Use one separator.")
        # A row that only opens like a note, and goes on like the others, must be read or refused.
        goes_on_like_data = len(texts) >= 3 and line.figures and (len(line.words) == 1 or any(map(is_group, texts[1:])))
        is_note = words.is_note(texts[0]) and not goes_on_like_data
        if len(texts) == 1:
            is_note = not line.figures or 0 in line.figures
        is_trailing = line.number > last_with_group and not line.figures
        if all(map(_IN_BRACKETS.fullmatch, texts)):
            errors.append(str(line.number))
        elif is_group(line.text(rater.at) or texts[0]) or not (is_note or is_trailing):
            kept.append(line)
        else:
            notes.append(str(line.number))
    if notes:
        findings.notes.append(f"Set aside as titles or notes: row {words.listed(notes)}.")
    if errors:
        findings.notes.append(f"Set aside as figures in brackets: row {words.listed(errors)}.")
    return kept
