"""Finding a poll's table among titles and footnotes, in long form or as a matrix."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ...errors import IntergroupError
from ..study import fold
from .headings import hints_at_value, is_note, means
from .numbers import Cell, is_blank, is_number
from .sheets import Line

IsGroup = Callable[[str], bool]

_ROWS_ABOVE = 60
_NAME_COLUMNS = 'Head the three columns "from", "to" and "value".'


class Entry(NamedTuple):
    row: int
    rater: str
    target: str
    cell: Cell
    target_row: int  # a matrix names its targets in its header


@dataclass
class Table:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_table(lines: list[Line], is_group: IsGroup) -> Table | None:
    """`is_group` knows the study's groups, if there is a study."""
    for at, line in enumerate(lines[:_ROWS_ABOVE]):
        if (columns := _named_columns(line, lines[at + 1 :], is_group)) is not None:
            return _long(line, lines[at + 1 :], columns, is_group)
    for at, line in enumerate(lines[:_ROWS_ABOVE]):
        header, *body = _with_labels_first(line, lines[at + 1 :])
        if (labels := _label_column(header, body, is_group)) is not None:
            return _matrix(header, body, labels, is_group)
    return _headless(lines, is_group)


def short_codes(lines: list[Line]) -> IsGroup:
    """Where groups go by codes, NO, SE and DE are countries, not "number", "standard error" and "from"."""
    cells = ((at, cell) for line in lines for at, cell in enumerate(line.cells) if isinstance(cell, str))
    places = {(at, cell) for at, cell in cells if re.fullmatch("[A-Za-z]{1,2}", cell) and fold(cell) not in ("n", "to")}
    columns = Counter(cell for _, cell in places)
    on_both_sides = {cell for cell, number in columns.items() if number > 1 and not is_blank(cell)}
    return lambda text: text in on_both_sides or (len(on_both_sides) > 1 and text in columns and text.isupper())


def _with_labels_first(header: Line, body: list[Line]) -> list[Line]:
    """A matrix may have its raters' column among the figures. Any named column to its left must not be lost."""
    heads = {fold(header.text(at)) for at in range(len(header.cells))} - {""}
    for column in range(1, len(header.cells) + 1):  # its own heading may be blank, and last
        names = sum(fold(line.text(column)) in heads for line in body if not is_number(line.at(column)))
        if names > 1 and any(header.text(at) and _holds_figures(body, at) for at in range(column)):
            return [line.with_first(column) for line in (header, *body)]
    return [header, *body]


def _named_columns(header: Line, body: list[Line], is_group: IsGroup) -> tuple[int, int, int] | None:
    headings = {
        at: cell for at, cell in enumerate(header.cells) if isinstance(cell, str) and cell and not is_group(cell)
    }
    raters, targets = ([at for at, text in headings.items() if means(text, role)] for role in ("from", "to"))
    if len(header.cells) < 3 or not (raters or targets):
        return None
    others = [at for at in range(len(header.cells)) if at not in raters + targets]
    numeric = [at for at in others if _holds_figures(body, at)]
    if not (raters and targets):  # one name settles the other, if only one column can be meant
        named = [at for at in others if at in headings and at not in numeric and not means(headings[at], "extra")]
        if len(named) != 1 or not numeric or all(is_blank(line.at(named[0])) for line in body):
            return None
        if _holds_figures(body, (raters or targets)[0]):  # a cell such as "about 60" is no heading
            return None
        raters, targets = raters or named, targets or named
    values = (
        [at for at in others if fold(header.text(at)) == "value"]
        or [at for at in others if means(header.text(at), "value")]
        or [at for at in numeric if hints_at_value(header.text(at))]
        or [at for at in numeric if at in headings and not means(headings[at], "extra")]
    )
    for role, found in (("from", raters), ("to", targets), ("value", values)):
        if len(found) > 1 and len(exact := [at for at in found if fold(header.text(at)) == role]) == 1:
            found[:] = exact
        if len(found) != 1:
            rivals = " or ".join(f'"{header.text(at)}"' for at in found)
            cause = f'{rivals} could be the "{role}" column' if found else f'no column is the "{role}" column'
            raise IntergroupError(f"Row {header.number}: {cause}. {_NAME_COLUMNS}")
    return raters[0], targets[0], values[0]


def _long(header: Line | None, body: list[Line], columns: tuple[int, int, int], is_group: IsGroup) -> Table:
    rater, target, value = columns
    names = {fold(line.text(at)) for line in body if is_number(line.at(value)) for at in (rater, target)}
    table = Table()
    for line in _without_asides(header, body, table, is_group, names):
        if header and len(line.cells) > len(header.cells):
            _check_no_spill(line, value)
        if not (line.text(rater) or line.text(target)) and is_blank(line.at(value)):
            continue
        if not (line.text(rater) and line.text(target)):
            raise IntergroupError(f"Row {line.number} lacks a group's name. Name both groups on every row.")
        table.entries.append(Entry(line.number, line.text(rater), line.text(target), line.at(value), line.number))
    return table


def _label_column(header: Line, body: list[Line], is_group: IsGroup) -> int | None:
    """The column of row labels, if `header` heads a matrix: groups head columns of figures."""
    heads = {at: header.text(at) for at in range(1, len(header.cells)) if header.text(at)}
    figures = [at for at in heads if _holds_figures(body, at)]
    for column in range(len(header.cells) - 1):
        labels = {
            fold(line.text(column)) for line in body if any(is_number(line.at(at)) for at in figures if at > column)
        }
        right = [heads[at] for at in heads if at > column]
        if len(right) < 2 or not labels - {""} or any(is_number(text) and fold(text) not in labels for text in right):
            continue
        if any(fold(heads[at]) in labels for at in figures if at > column) or (
            sum(map(is_group, right)) >= 2 and any(map(is_group, labels))
        ):
            return column
        if not header.text(column) and all(at in figures for at in heads) and not all(map(is_number, labels)):
            return column  # raters and targets have no group in common
    return None


def _matrix(header: Line, body: list[Line], labels: int, is_group: IsGroup) -> Table:
    table, columns = Table(), []
    rows = {fold(line.text(labels)) for line in body if any(map(is_number, line.cells[labels + 1 :]))}
    for at in range(labels + 1, len(header.cells)):
        head = header.text(at)
        if is_group(head) or (head and not means(head, "extra") and (fold(head) in rows or _holds_figures(body, at))):
            columns.append(at)
        elif head:
            table.notes.append(f'The column "{head}" is not a group with figures, and was left out.')
        elif _holds_figures(body, at):
            raise IntergroupError(f"Row {header.number}: column {at + 1} has figures but no heading. Name its group.")
    transposed = means(re.split(r"[\\/|→↓]|->", header.text(labels))[0], "to")
    table.notes.append("Read as a matrix in which " + ("columns rate rows." if transposed else "rows rate columns."))
    for line in _without_asides(header, body, table, is_group, rows):
        if len(line.cells) > len(header.cells):
            _check_no_spill(line, len(header.cells) - 1)
        if not line.text(labels) and any(is_number(line.at(at)) for at in columns):
            raise IntergroupError(f"Row {line.number} has figures but no group. Name it in the first column.")
        for at in columns if line.text(labels) else ():
            rater, target = (header.text(at), line.text(labels))[:: 1 if transposed else -1]
            table.entries.append(
                Entry(line.number, rater, target, line.at(at), line.number if transposed else header.number)
            )
    return table


def _headless(lines: list[Line], is_group: IsGroup) -> Table | None:
    def is_pair(line: Line) -> bool:
        return len(line.cells) >= 3 and is_number(line.cells[-1]) and not any(map(is_number, line.cells[-3:-1]))

    above = list(takewhile(lambda line: not is_pair(line), lines))
    if not (body := lines[len(above) :]) or is_note(body[0].text(0)):
        return None
    last = len(body[0].cells) - 1
    while above and (is_group(above[-1].text(0)) or any(above[-1].text(0) in line.cells for line in body)):
        body.insert(0, above.pop())  # a first pair with a blank or a faulty figure
    if (above and len(above[-1].cells) > last) or any(body[0].cells[: last - 2]):
        row = above[-1] if above else body[0]
        raise IntergroupError(f"Row {row.number}: it is not clear who rates whom. {_NAME_COLUMNS}")
    for line in body:
        _check_no_spill(line, last)
    table = _long(None, body, (last - 2, last - 1, last), is_group)
    table.notes.append("There is no header, so the first column was read as rating the second.")
    return table


def _without_asides(
    header: Line | None, body: list[Line], table: Table, is_group: IsGroup, names: set[str]
) -> list[Line]:
    """Drop footnotes, totals and repeated headers, and say so."""

    def known(text: str) -> bool:
        return is_group(text) or (fold(text) in names and not means(text, "extra") and not is_note(text))

    kept, skipped = [], []
    last_figure = max(
        (line.number for line in body if any(known(line.text(at)) for at in range(len(line.cells)))), default=0
    )
    for line in body:
        texts = [line.text(at) for at, cell in enumerate(line.cells) if cell != ""]
        if len(texts) == 1 and len(parts := re.split(r"[;,|]", texts[0])) > 2 and known(parts[0].strip()):
            raise IntergroupError(f"Row {line.number} is not split into columns like the others. Use one separator.")
        if all(map(is_blank, texts)) or (header and line.cells == header.cells):
            continue
        is_total = any(means(text, "extra") for text in texts[:2]) and sum(map(known, texts)) < 2
        trailing = line.number > last_figure and not any(map(is_number, line.cells))
        # A row that only looks like a note, but has its figure and fills its columns, must be read or refused.
        is_data = len(texts) >= 3 and any(map(is_number, texts[1:])) and not means(texts[0].lstrip("*†#/ "), "extra")
        is_data = is_data and (any(map(known, texts[1:])) or all(map(is_number, texts[1:])))
        if not known(texts[0]) and (len(texts) == 1 or (is_note(texts[0]) and not is_data) or is_total or trailing):
            skipped.append(str(line.number))
        else:
            kept.append(line)
    if skipped:
        table.notes.append(f"Left out as notes or totals: row {', '.join(skipped[:10])}{'…' * (len(skipped) > 10)}.")
    return kept


def _check_no_spill(line: Line, last_figure: int) -> None:
    """A figure followed by bare digits, in a row too long for its header, is a decimal comma that split a cell."""
    if isinstance(spilt := line.at(last_figure + 1), str) and is_number(spilt):
        raise IntergroupError(
            f"Row {line.number} has more figures than the table has columns. If it has a decimal comma, write a point."
        )


def _holds_figures(body: list[Line], column: int) -> bool:
    filled = [cell for line in body if not is_blank(cell := line.at(column))]
    return bool(filled) and sum(map(is_number, filled)) >= len(filled) / 2
