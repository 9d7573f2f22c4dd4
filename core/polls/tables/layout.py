"""Finding a poll's table among titles and footnotes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ... import limits
from ...study.study import Study
from .. import headings, names
from ..files.numbers import is_number
from ..files.sheets import Line, Sheet
from . import roles
from .table import Table

_ROWS_ABOVE = 60
_FIGURE_ROWS_ABOVE = 5  # a title or a header may hold a number, but a run of such rows is the table itself
_YEAR = re.compile(r"(19|20)\d\d")


def find_table(sheet: Sheet, study: Study | None) -> Table | None:
    if any(len(line.cells) > limits.POLL_NAMES for line in sheet.lines):
        return None
    candidates = []
    for table in _candidates(sheet, study):
        if roles.is_evident(table):
            return table
        candidates.append(table)
    for table in candidates:
        if _has_likely_header(table):
            return table
    return _without_header(sheet, study)


def _candidates(sheet: Sheet, study: Study | None) -> Iterator[Table]:
    """The table that each of the first rows would head."""
    figure_rows = 0
    for at, line in enumerate(sheet.lines[:_ROWS_ABOVE]):
        body = sheet.lines[at + 1 :]
        if line.figures:
            figure_rows += 1
        if body and len(line.cells) >= 2 and not (line.figures and figure_rows > _FIGURE_ROWS_ABOVE):
            table = Table(sheet, line, body, study)
            if _lacks_corner(table):
                table = replace(table, header=line.with_gap_at(0), lacked_corner=True)
            if len(table.columns) >= 3:
                yield table


def _lacks_corner(table: Table) -> bool:
    """R writes no heading above its row names, and copying a table often loses the empty first cell."""
    first, second = table.columns[:2]
    if not first.heading or table.header.figures:
        return False
    is_one_short = len(table.columns) == len(table.header.cells) + 1
    if second.holds_words:
        numbers = [line.text(0) for line in table.rows]
        return is_one_short and all(map(str.isdigit, numbers)) and len(set(numbers)) == len(numbers)
    if not first.holds_words or len(table.name_columns) > 1:
        return False
    if table.is_name(first.heading) and not headings.means(first.heading, "from"):
        return True
    return is_one_short and table.sheet.separator == " " and not headings.asks_for_a_group(first.heading)


def _has_likely_header(table: Table) -> bool:
    """For a header that says nothing we know: it has words above the figures, and the figures start beneath it."""
    if not table.name_columns or not table.figure_columns:
        return False
    if any(table.is_name(column.heading) or is_number(column.heading) for column in table.name_columns):
        return False  # a row like the others, or a title with a year
    is_list = len(table.name_columns) > 1
    for column in table.figure_columns:
        is_year = is_list and _YEAR.fullmatch(column.heading)
        if column.heading and column.at not in table.header.words and not is_year:
            return False
        if column.at in table.body[0].words and not table.body[0].figures:
            return False  # the header is further down
    headed = [column for column in table.figure_columns if column.heading]
    if is_list and all(column.heading for column in table.name_columns):
        return True
    return len(headed) >= 2 or (is_list and bool(headed))


def _without_header(sheet: Sheet, study: Study | None) -> Table | None:
    pairs = [line for line in sheet.lines if len(line.words) >= 2 and line.figures]
    pairs = [line for line in pairs if not headings.is_note(line.text(0))]
    if not pairs:
        return None
    known = {names.key(text) for line in pairs for text in line.words.values()}
    start = sheet.lines.index(pairs[0])
    while start and names.key(sheet.lines[start - 1].text(0)) in known:
        start -= 1  # a first pair with a blank or a faulty figure
    table = Table(sheet, Line(0, ()), sheet.lines[start:], study)
    return table if len(table.name_columns) >= 2 and table.figure_columns else None
