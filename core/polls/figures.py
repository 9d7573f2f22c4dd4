"""One figure for each pair, from a table of finished figures. Its notes, totals and errors are set aside."""

import re
from collections import Counter
from typing import NamedTuple

from ..errors import IntergroupError
from ..pairs import Pair
from ..words import listed
from . import layout, words
from .cells import MARGIN, Cell, Line, is_blank, text_of
from .choices import Findings, Reading, checked_scale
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
    rater, target = layout.choose_sides(table, findings)
    entries = _of_list(table, rater, target, findings) if target else _of_matrix(table, rater, findings)
    pairs = _pairs(table, entries, bool(target), findings)
    numbers = table.figures(entry.cell for entry in pairs)
    scale = None if findings.choices.scale == (None, None) else checked_scale(*findings.choices.scale)
    percents = [entry.row for entry in pairs if "%" in text_of(entry.cell)]
    firsts: dict[Pair, Entry] = {}
    for entry, pair in pairs.items():
        first, number = firsts.setdefault(pair, entry), numbers[entry.cell]
        if numbers[first.cell] != number:
            described = f"{table.study.describe(pair)} ({' → '.join(pair)})" if table.study else " → ".join(pair)
            figures = f"two figures, {numbers[first.cell]:g} and {number:g}"
            raise IntergroupError(f"Rows {first.row} and {entry.row} give {described} {figures}. Keep one of them.")
        if percents and "%" not in text_of(entry.cell) and 0 < abs(number) < 1:
            mixture = f"Row {percents[0]} has a percentage, and row {entry.row} what may be a fraction."
            raise IntergroupError(f"{mixture} Write all figures alike.")
        if scale and not scale[0] <= number <= scale[1]:
            fault = f"Row {entry.row}: {number:g} is outside the scale of {scale[0]:g} to {scale[1]:g}."
            raise IntergroupError(f"{fault} Correct it, or the scale.")
    if repeats := len(pairs) - len(firsts):
        findings.notes.append(f"Pairs listed again with the same figure, and counted once: {repeats}.")
    values = {pair: numbers[entry.cell] for pair, entry in firsts.items()}
    return Reading(values, tuple(dict.fromkeys(findings.notes)), bool(percents), scale)


def _pairs(table: Table, entries: list[Entry], is_list: bool, findings: Findings) -> dict[Entry, Pair]:
    if nameless := [entry.row for entry in entries if not entry.rater or not entry.target]:
        raise IntergroupError(f"Row {nameless[0]} lacks a group's name. Name the groups of every figure.")
    groups = Groups(table, {(entry.rater, entry.target): entry.cell for entry in entries}, is_list, findings)
    aside: Counter[str] = Counter()
    pairs = {}
    for entry in entries:
        pair = groups.pair(entry.rater, entry.target)
        if isinstance(pair, Pair) and is_blank(entry.cell):
            aside["Pairs with no figure"] += 1
        elif isinstance(pair, Pair):
            pairs[entry] = pair
            aside["Errors or counts set aside from beside a figure"] += bool(MARGIN.search(text_of(entry.cell)))
        elif not is_blank(entry.cell) and entry.rater in groups.codes and entry.target in groups.codes:
            aside[f"Figures set aside because {pair}"] += 1
    if not pairs and any(NOT_ASKED in reason for reason in aside):
        raise IntergroupError("The table's raters are only asked about in this study. Try swapping who rates whom.")
    findings.notes += [f"{reason}: {count}." for reason, count in aside.items() if count]
    return pairs


def _of_list(table: Table, rater: Column, target: Column, findings: Findings) -> list[Entry]:
    value = layout.choose_value(table, (rater, target), findings)
    filled = [line for line in table.body if value.at in line.figures]
    known = {words.key(line.text(column.at)) for line in filled for column in (rater, target)}
    lines = _without_asides(table, rater, known, findings)
    table.check_widths(lines, value.at)
    raters = [line.text(rater.at) for line in lines if line.text(rater.at)]
    names_each_rater_once = len(raters) == len(set(raters))  # as merged cells and pandas' groupby do
    entries: list[Entry] = []
    for line in lines:
        entry = Entry(line.number, line.text(rater.at), line.text(target.at), line.at(value.at))
        if words.is_total(entry.rater + entry.target) and not (entry.rater and entry.target):
            findings.notes.append(f"Set aside as a total: row {line.number}.")
        elif entry.target and not entry.rater and entries and names_each_rater_once:
            entries.append(entry._replace(rater=entries[-1].rater))
            findings.notes.append("A row that names no rater was given the one above.")
        elif entry.rater or entry.target or not is_blank(entry.cell):
            entries.append(entry)
    if not table.header.cells and not findings.choices.rater:
        findings.notes.append("There is no header, so the first column was read as rating the second.")
    findings.notes += table.note_on_columns(beside=[rater, target, value])
    return entries


def _of_matrix(table: Table, rater: Column, findings: Findings) -> list[Entry]:
    for column in table.columns[rater.at + 1 : table.width]:
        if column.holds_figures and not column.heading:
            raise IntergroupError(f"Column {column.at + 1} has figures but no heading. Name its group.")
    rated = {one: name for one, name in table.rated_names(rater).items() if one.holds_figures or table.is_name(name)}
    is_corner = words.asks_for_a_group(rater.heading) or any(map(table.is_name, rated.values()))
    if not table.sheet.shows_gaps and rater.heading and not is_corner:
        raise IntergroupError("Only spaces part the headings, so they can't be told apart. Put commas between cells.")
    lines = _without_asides(table, rater, rater.keys | set(map(words.key, rated.values())), findings)
    if table.sheet.separator == " " or table.lacked_corner:
        lines = _with_diagonal(table, lines, rater, rated, findings)
    table.check_widths(lines, table.width - 1)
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
    findings.notes += [*table.note_on_columns(beside=[rater, *rated]), f"Read as a matrix in which {direction}."]
    return entries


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
    corner, beneath = rater.heading, table.body[0]
    title = "" if beneath.figures else " ".join(beneath.words.values())
    if words.means(title, "from") or words.means(title, "to"):  # pandas and Stata name the rows on a line of their own
        return words.means(title, "to") and not table.is_name(title)
    above = [line for line in table.sheet.lines if line.number == table.header.number - 1]
    spanning = " ".join(text for line in above for at, text in line.words.items() if at > rater.at)
    if words.means(spanning, "from") and not words.asks_for_a_group(corner):
        return True
    if pointing_down := re.search(r"([^\\/|,→]*)↓([^\\/|,→]*)", corner):
        return words.means(pointing_down[1].strip() or pointing_down[2], "to")
    return words.means(re.split(r"[\\/|→]|->", corner)[0], "from" if corner.endswith("→") else "to")


def _without_asides(table: Table, rater: Column, known: set[str], findings: Findings) -> list[Line]:
    """Drop titles, footnotes, errors in brackets and repeated headers, and say so."""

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
        findings.notes.append(f"Set aside as titles or notes: row {listed(notes)}.")
    if errors:
        findings.notes.append(f"Set aside as figures in brackets: row {listed(errors)}.")
    return kept
