"""A table's cells, each with who rates whom. Notes and the like are set aside."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...errors import IntergroupError
from .. import headings, names
from ..choices import Findings
from ..columns import Column
from ..files.numbers import Cell, is_blank
from ..files.sheets import Line
from .table import Table

_IN_BRACKETS = re.compile(r"[(\[].*[)\]]|(±|\+/-).*")


@dataclass(frozen=True, eq=False)
class Entry:
    line: Line
    rater: str
    target: str
    cell: Cell


def of_list(table: Table, rater: Column, target: Column, value: Column, findings: Findings) -> list[Entry]:
    """One row a pair."""
    filled = [line for line in table.body if value.at in line.figures]
    known = {names.key(line.text(column.at)) for line in filled for column in (rater, target)}
    lines = _without_asides(table, rater, known, findings)
    raters = [line.text(rater.at) for line in lines if line.text(rater.at)]
    names_each_rater_once = len(raters) == len(set(raters))  # as merged cells and pandas' groupby do
    entries: list[Entry] = []
    for line in lines:
        _check_width(table, line, value.at)
        rater_name, target_name, cell = line.text(rater.at), line.text(target.at), line.at(value.at)
        if not rater_name and not target_name and is_blank(cell):
            continue
        if headings.is_total(rater_name + target_name) and not (rater_name and target_name):
            _note_once(findings, f"Set aside as a total: row {line.number}.")
            continue
        if not rater_name and entries and names_each_rater_once:
            rater_name = entries[-1].rater
            _note_once(findings, "A row that names no rater was given the one above.")
        if not rater_name or not target_name:
            raise IntergroupError(f"Row {line.number} lacks a group's name. Name both groups on every row.")
        entries.append(Entry(line, rater_name, target_name, cell))
    if not table.header.cells and not findings.choices.rater:
        findings.notes.append("There is no header, so the first column was read as rating the second.")
    _note_columns([column for column in table.columns if column not in (rater, target, value)], findings)
    return entries


def of_matrix(table: Table, rater: Column, findings: Findings) -> list[Entry]:
    """One row a group or a respondent, and one column for each group that is rated."""
    rated = _rated_columns(table, rater)
    _note_columns([column for column in table.columns if column is not rater and column not in rated], findings)
    known = table.labels(rater) | {names.key(name) for name in rated.values()}
    lines = _without_asides(table, rater, known, findings)
    if table.sheet.separator == " " or table.lacked_corner:
        lines = _with_diagonal(table, lines, rater, rated, findings)
    columns_rate = _columns_rate_rows(table, rater)
    entries = []
    for line in lines:
        _check_width(table, line, len(table.header.cells) - 1)
        label = line.text(rater.at)
        if not label and not line.figures and any(map(table.is_name, line.words.values())):
            raise IntergroupError(
                f"Row {line.number} starts a second table. Keep one, with all its columns side by side."
            )
        for column, name in rated.items():
            if label or column.at in line.figures:
                sides = (name, label) if columns_rate else (label, name)
                entries.append(Entry(line, *sides, line.at(column.at)))
    direction = "columns rate rows" if columns_rate != findings.choices.swap else "rows rate columns"
    findings.notes.append(f"Read as a matrix in which {direction}.")
    if columns_rate == findings.choices.swap and _sizes_stand_with_columns(table, rater):
        findings.notes.append("Its sample sizes stand with the columns. If those are the groups that rate, swap them.")
    return entries


def _note_columns(columns: Iterable[Column], findings: Findings) -> None:
    if titles := [f'"{one.heading[:60]}"' for one in columns if one.heading and one.answers]:
        findings.notes.append(f"Columns set aside: {names.listed(titles)}.")


def _rated_columns(table: Table, rater: Column) -> dict[Column, str]:
    for column in table.columns[rater.at + 1 : len(table.header.cells)]:
        if column.holds_figures and not column.heading:
            raise IntergroupError(
                f"Row {table.header.number}: column {column.at + 1} has figures but no heading. Name its group."
            )
    if not table.sheet.shows_gaps and rater.heading and not _is_plainly_a_corner(table, rater):
        raise IntergroupError(
            f"Row {table.header.number}: only spaces part the headings, so it is not clear which figures each heads. "
            "Put commas between the cells."
        )
    rated = {}
    for column, name in table.rated_names(rater).items():
        if column.holds_figures or names.key(name) in table.labels(rater) or table.is_study_group(name):
            rated[column] = name
    return rated


def _is_plainly_a_corner(table: Table, rater: Column) -> bool:
    return headings.asks_for_a_group(rater.heading) or any(table.is_name(column.heading) for column in table.columns)


def _with_diagonal(
    table: Table, lines: list[Line], rater: Column, rated: dict[Column, str], findings: Findings
) -> list[Line]:
    """Text copied from a PDF loses the empty cell where a group meets itself, and the rest of the row slides left."""
    own_column = {names.key(name): column.at for column, name in rated.items()}
    labelled = [line for line in lines if names.key(line.text(rater.at)) in own_column]
    width = len(table.header.cells)
    all_one_short = all(len(line.cells) == width - 1 and len(line.figures) == width - 2 for line in labelled)
    if len(labelled) < 2 or not all_one_short:
        return lines
    for column in table.columns[rater.at + 1 :]:
        if not table.is_name(column.heading) and not column.is_extra:
            raise _short_row(labelled[0])
    findings.notes.append("Each row is one figure short, so the cell where a group meets itself was taken as empty.")
    mended = {line: line.with_gap_at(own_column[names.key(line.text(rater.at))]) for line in labelled}
    return [mended.get(line, line) for line in lines]


def _columns_rate_rows(table: Table, rater: Column) -> bool:
    """Whether the words around the table call its rows the targets, or its columns the raters."""
    beneath = table.body[0]
    if len(beneath.words) == 1 and not beneath.figures:  # pandas and Stata name the rows on a line of their own
        [title] = beneath.words.values()
        if headings.means(title, "from") or headings.means(title, "to"):
            return headings.means(title, "to") and not table.is_name(title)
    above = [line for line in table.sheet.lines if line.number == table.header.number - 1]
    spanning = [text for line in above for at, text in line.words.items() if at > rater.at]
    if len(spanning) == 1 and headings.means(spanning[0], "from") and not headings.asks_for_a_group(rater.heading):
        return True
    corner = rater.heading
    if corner.endswith("→") and headings.means(corner, "from"):
        return True
    if pointing_down := re.search(r"([^\\/|,→]*)↓([^\\/|,→]*)", corner):
        corner = pointing_down[1].strip() or pointing_down[2]
    return headings.means(re.split(r"[\\/|→]|->", corner)[0], "to")


def _sizes_stand_with_columns(table: Table, rater: Column) -> bool:
    def has_size(texts: Iterable[str]) -> bool:
        return any(headings.is_sample_size(text) or names.SAMPLE_SIZE.search(text) for text in texts)

    top = [column.heading for column in table.columns]
    in_headings = any(names.SAMPLE_SIZE.search(text) for text in top)
    if in_headings:
        return not has_size(rater.words)
    return any(map(headings.is_sample_size, rater.words)) and not has_size(top)


def _without_asides(table: Table, rater: Column, known: set[str], findings: Findings) -> list[Line]:
    """Drop titles, footnotes, errors in brackets and repeated headers, and say so."""

    def is_group(text: str) -> bool:
        return table.is_study_group(text) or (names.key(text) in known and not headings.is_note(names.tidy(text)))

    lines = [line for line in table.body if (line.words or line.figures) and line.cells != table.header.cells]
    with_groups = [line.number for line in lines if any(map(is_group, line.words.values()))]
    last_with_group = max(with_groups, default=0)
    above = [line for line in table.sheet.lines if line.number < (table.header.number or table.body[0].number)]
    kept, notes, errors = [], [str(line.number) for line in above], []
    for line in lines:
        texts = [line.text(at) for at in sorted([*line.words, *line.figures])]
        parts = re.split(r"[;,|\t]", texts[0])
        if len(texts) == 1 and len(parts) > 2 and is_group(parts[0].strip()):
            raise IntergroupError(f"Row {line.number} is not split into columns like the others. Use one separator.")
        is_trailing = line.number > last_with_group and not line.figures
        if all(map(_IN_BRACKETS.fullmatch, texts)):
            errors.append(str(line.number))
        elif is_group(line.text(rater.at) or texts[0]) or not (_is_note(line, texts, is_group) or is_trailing):
            kept.append(line)
        else:
            notes.append(str(line.number))
    if notes:
        findings.notes.append(f"Set aside as titles or notes: row {names.listed(notes)}.")
    if errors:
        findings.notes.append(f"Set aside as figures in brackets: row {names.listed(errors)}.")
    return kept


def _is_note(line: Line, texts: list[str], is_group: Callable[[str], bool]) -> bool:
    if len(texts) == 1:
        return not line.figures or 0 in line.figures
    # A row that only opens like a note, and goes on like the others, must be read or refused.
    goes_on_like_data = len(line.words) == 1 or any(map(is_group, texts[1:]))
    return headings.is_note(texts[0]) and not (len(texts) >= 3 and line.figures and goes_on_like_data)


def _check_width(table: Table, line: Line, last_figure: int) -> None:
    width = len(table.header.cells)
    if last_figure < width < len(line.cells) and last_figure + 1 in line.figures:
        raise IntergroupError(
            f"Row {line.number} has more figures than the table has columns. If it has a decimal comma, write a point."
        )
    needed = max([last_figure, *(column.at for column in table.figure_columns if column.heading)]) + 1
    if not table.sheet.shows_gaps and line.figures and len(line.cells) < needed:
        raise _short_row(line)


def _short_row(line: Line) -> IntergroupError:
    return IntergroupError(
        f"Row {line.number} is at least one figure short, and only spaces part its cells. Put a dash in each empty one."
    )


def _note_once(findings: Findings, note: str) -> None:
    if note not in findings.notes:
        findings.notes.append(note)
