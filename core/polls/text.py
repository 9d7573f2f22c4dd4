"""Splitting text into cells: at a separator, or at spaces, as in what R, pandas or Stata print, or a PDF holds."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError
from .cells import Sheet, clean, clean_lines, is_blank, is_number
from .words import is_note

_ROWS_TO_TRY = 200
_HEADERS_TO_TRY = 30
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[^\r\n]*', re.IGNORECASE)  # Excel's
_FIGURE_AFTER_GAP = re.compile(r"\S {2,}[-+−]?\d")
_BOX_SIDES = str.maketrans("│┃║┆", "||||")
_GAP = re.compile(r"\s{2,}|\t")
_RULE = re.compile(r"(?=.*[-=─━═]{3})[-=+|:\s\u2500-\u257f]+")  # a line drawn across a table
_COLUMN_TYPES = re.compile(r"(\s*<(chr|char|fct|fctr|ord|dbl|num|int|lgl)>)+\s*")  # under a tibble's header
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_TWO_FIGURES = re.compile(r"(^| )[-+−]?[\d.,]+%? [-+−]?[\d.,]+%?$")
_ROW_NUMBER = re.compile(r"\d+[.:]?")


class _Way(NamedTuple):
    split: Callable[[str], Iterable[list[str]]]
    separator: str
    shows_gaps: bool = True


def read_text(text: str) -> Sheet:
    text = re.sub(r"\r\n?", "\n", text)
    if hint := _SEPARATOR_HINT.match(text):
        return Sheet(clean_lines(_split(text[hint.end() :], hint[1])), separator=hint[1])
    text = text.translate(_BOX_SIDES)
    way = _likeliest_way("\n".join(text.split("\n", _ROWS_TO_TRY)[:_ROWS_TO_TRY]))
    return Sheet(clean_lines(way.split(text)), separator=way.separator, shows_gaps=way.shows_gaps)


def _likeliest_way(opening: str) -> _Way:
    # The first wins a tie, so the comma comes after the other signs: it may be a decimal mark.
    ways = [_Way(partial(_split, separator=separator), separator) for separator in "\t;|,"]
    ways += [_Way(_split_by_position, " "), _Way(_split_at_gaps, " ", shows_gaps=False)]
    counts = {way: _rows_of_figures(way, opening) for way in ways}
    best = max(ways, key=counts.__getitem__)
    if counts[best]:
        return best
    if separators := re.findall(r"[\t;|]|,(?=\D)", opening):
        separator = max(separators, key=separators.count)
        return _Way(partial(_split, separator=separator), separator)
    return _Way(_split_at_spaces, " ", shows_gaps=False)  # the last resort: spaces also part a name's words


def _rows_of_figures(way: _Way, text: str) -> int:
    count = 0
    with suppress(IntergroupError):  # reported with its row if this way is chosen
        for row in way.split(text):
            cells = row[: limits.POLL_NAMES]
            is_split = len(cells) >= 3 and not any(map(_FIGURE_AFTER_GAP.search, cells))
            if is_split and any(is_number(clean(cell)) for cell in cells):
                count += 1
    return count


def _split(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader((line[0] for line in re.finditer(r".*\n|.+", text)), delimiter=separator, skipinitialspace=True)
    has_odd_quote = text.count('"') % 2 == 1
    start = 1
    try:
        for row in reader:
            if has_odd_quote and any("\n" in cell and separator in cell for cell in row):
                raise csv.Error  # the cell has swallowed the rows beneath it
            yield [] if _RULE.fullmatch("".join(row)) else row
            start = reader.line_num + 1
    except csv.Error:
        raise IntergroupError(f"Row {start} has an unclosed quotation mark or an endless cell. Correct it.") from None


@dataclass(frozen=True)
class _Strip:
    """It covers a range of character positions in the header and the rows."""

    start: int
    end: int
    header: str
    rows: list[str]

    @property
    def heading(self) -> str:
        return self.header[self.start : self.end].strip()

    @property
    def cells(self) -> list[str]:
        texts = (row[self.start : self.end].strip() for row in self.rows)
        return [text for text in texts if text]

    @property
    def holds_figures(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def numbers_the_rows(self) -> bool:
        return not self.heading and all(map(_ROW_NUMBER.fullmatch, self.cells))

    @property
    def heading_is_set_left(self) -> bool:
        return self.header[self.start :].startswith(self.heading) and len(self.heading) < self.end - self.start


def _split_by_position(text: str) -> list[list[str]]:
    """It cuts where every row has a space, so that an empty cell keeps its place."""
    if text.count('" "') > 1:  # quoted cells, which are never lined up
        return []
    lines = _with_one_header([line.expandtabs() for line in _without_borders(text)])
    written = text.split("\n")
    with_figures = [at for at, line in enumerate(lines) if _has_figures(line)]
    headers = [at for at, line in enumerate(lines) if line.strip()]
    for header in headers[:_HEADERS_TO_TRY]:
        below = [at for at in with_figures if at > header]
        if not below:
            break
        if header in with_figures and any(_label(lines[header]) in above for above in lines[:header] if above):
            break  # its group is named in a header that didn't line up
        if not written[header + 1].strip() and not _GAP.search(lines[header].strip()):
            continue  # a title, whose words may fall above the columns by chance
        columns = _columns(lines[header], [lines[at] for at in below])
        between = lines[header + 1 : below[0]]
        if columns and all(len(line) < columns[1].start for line in between):
            return [_cut(line, columns) for line in lines]
        if header in with_figures and sum(map(is_number, lines[header].split())) > 1:
            break  # the table has begun
    return []


def _split_at_gaps(text: str) -> list[list[str]]:
    return [_GAP.split(line.strip()) for line in _without_borders(text)]


def _split_at_spaces(text: str) -> list[list[str]]:
    """A name of several words stays whole if it is quoted, or if it opens a row and also heads a column."""
    lines = _without_borders(text)
    headers = [line for line in lines[:_HEADERS_TO_TRY] if not _has_figures(line)]
    labels = {_label(line) for line in lines if _has_figures(line)}
    long_names = [label for label in labels if " " in label and any(label in header for header in headers)]
    names = [re.escape(name) + r"(?!\S)" for name in sorted(long_names, key=len, reverse=True)]
    cell = re.compile("|".join(['"[^"]*"', *names, r"\S+(?: %(?!\S))?(?: \([\d.,]+\))?"]))
    return [[line] if _is_prose(line) else [found.strip('"') for found in cell.findall(line)] for line in lines]


def _without_borders(text: str) -> list[str]:
    lines = []
    for line in text.split("\n"):
        is_border = _RULE.fullmatch(line) or _COLUMN_TYPES.fullmatch(line)
        lines.append("" if is_border else line.replace("|", " ").replace("\xa0", " ").rstrip())
    return lines


def _with_one_header(lines: list[str]) -> list[str]:
    """pandas prints the headings of grouped figures a line above those of the groups."""
    for at in range(1, min(len(lines), _HEADERS_TO_TRY)):
        upper, lower = lines[at - 1], lines[at]
        if len(lower.split()) > 1 and upper and not upper[: len(lower) + 1].strip() and not _has_figures(lower):
            return [*lines[: at - 1], "", lower + upper[len(lower) :], *lines[at + 1 :]]
    return lines


def _is_prose(line: str) -> bool:
    text = line.strip()
    if _GAP.search(text) or text.startswith("**"):
        return False
    return is_note(text) or (bool(_YEAR.search(text)) and sum(map(is_number, text.split())) == 1)


def _has_figures(line: str) -> bool:
    words = line.split()
    return len(words) > 1 and any(map(is_number, words)) and not _is_prose(line)


def _label(row: str) -> str:
    return " ".join(takewhile(lambda word: not is_number(word) and not is_blank(word), row.split()))


def _columns(header: str, rows: list[str]) -> list[_Strip]:
    """Most programs leave two spaces between columns. R leaves one, as there is between a name's words."""
    inked = [" "] * max(map(len, [header, *rows]))
    for line in (header, *rows):
        for word in re.finditer(r"\S+", line):
            inked[word.start() : word.end()] = "x" * len(word[0])
    ink = "".join(inked)
    wide = [_Strip(*found.span(), header, rows) for found in re.finditer("x+(?: x+)*", ink)]
    if _is_table(wide):
        return wide
    narrow = _join_words([_Strip(*found.span(), header, rows) for found in re.finditer("x+", ink)])
    return narrow if _is_table(narrow) else []


def _is_table(columns: list[_Strip]) -> bool:
    if len(columns) < 3:
        return False
    for column in columns:
        texts = [column.heading, *column.cells]
        if any(map(_GAP.search, texts)) or any(map(_TWO_FIGURES.search, texts)):
            return False
    with_figures = [column for column in columns[1:] if column.holds_figures]
    for column in with_figures:
        if any(" " in cell and not is_number(cell) for cell in column.cells):
            return False
    if len(with_figures) == 1:  # pandas gives a lone column no heading
        return all(column.heading and column.cells for column in columns[1:-1])
    return bool(with_figures) and all(column.heading for column in with_figures)


def _join_words(strips: list[_Strip]) -> list[_Strip]:
    """A whole column has a heading and cells. A strip that lacks either is a word of its neighbour."""
    names = list(takewhile(lambda strip: not (strip.heading and strip.holds_figures), strips[:-1]))
    headed = [strip for strip in names if strip.heading and strip.cells]
    is_set_left = bool(headed) and (not names[-1].heading or any(strip.heading_is_set_left for strip in headed))
    columns = strips[:1]
    for at in range(1, len(strips)):
        follows_row_numbers = at == 1 and strips[0].numbers_the_rows
        if not follows_row_numbers and _belong_together(columns[-1], strips[at], strips[at + 1 :], is_set_left):
            columns[-1] = replace(columns[-1], end=strips[at].end)
        else:
            columns.append(strips[at])
    return columns


def _belong_together(left: _Strip, right: _Strip, further: list[_Strip], is_set_left: bool) -> bool:
    if right.start - left.end > 1:
        return False
    if not left.cells:
        return left.heading not in map(_label, left.rows)
    if not right.cells:
        ends_a_heading = not further or further[0].start - right.end > 1
        return ends_a_heading and right.heading not in map(_label, right.rows)
    if right.heading:
        return not left.heading and not right.holds_figures
    return not left.heading or (is_set_left and bool(further))


def _cut(line: str, columns: list[_Strip]) -> list[str]:
    """A line that doesn't keep to the columns, such as a title, stays one cell."""
    cells = [line[column.start : column.end].strip() for column in columns]
    if " ".join(cells).split() != line.split() or _is_prose(line):
        return [line]
    if columns[0].numbers_the_rows and not columns[1].holds_figures:
        return cells[1:]
    return cells
