"""Rows of clean cells, whatever kind of file they came from, and numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .. import limits
from ..errors import IntergroupError

INVISIBLE = dict.fromkeys(map(ord, "\x00\ufeff\u200b\u200e\u200f\u2060\xad\x1a"))

_ROOM_FOR_HEADINGS = 10
_GUARDED = re.compile(r"""^="(.*)"$|^'([-+=@].*)""")  # as spreadsheets keep text from becoming a formula
_BLANK = re.compile(
    r"[-‐‑‒–—−_.…:*x?\s]*|#?n[./ ]?a\.?|<na>|nan|null|none|missing|n\.?d\.?|k\.? ?a\.?|don['’]?t know"
    r"|.* \(declared missing\)",  # by an SPSS or Stata file
    re.IGNORECASE,
)
_SIGNS = str.maketrans("‐‑‒–—−﹣－％’．０１２３４５６７８９", "--------%'.0123456789")
_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_GROUPED = r"[1-9]\d{0,2}(?P<group>[., '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?"
_NUMBER = re.compile(rf"'?(?P<sign>[-+]?) ?(?:(?P<plain>{_DIGITS})|(?P<grouped>{_GROUPED})) ?%?")
_EMPHASIS = re.compile(r"^(\*\*|__)(.+)\1$")
_FOOTNOTE_MARKS = "*†‡¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ"
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
# What may follow a figure: 70 (1.2), 70 [68, 72], 70 ± 1.2, 70 (n=500).
MARGIN = re.compile(r"(?<=[\d%*]) ?(?:[(\[](?:[nN] ?= ?|± ?)?[-−]?[\d.][-−–\d.,;% ]*[)\]]|(?:±|\+/-) ?[\d.,]+%?)$")

Cell = str | float  # a workbook's numbers never pass through text


@dataclass(frozen=True)
class Line:
    number: int  # as a spreadsheet would show it
    cells: tuple[Cell, ...]

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    def text(self, column: int) -> str:
        return text_of(self.at(column))

    @cached_property
    def figures(self) -> frozenset[int]:
        """These are the columns in which it has a number."""
        return frozenset(column for column, cell in enumerate(self.cells) if is_number(cell))

    @cached_property
    def words(self) -> dict[int, str]:
        others = (column for column in range(len(self.cells)) if column not in self.figures)
        return {column: self.text(column) for column in others if not is_blank(self.at(column))}

    def with_gap_at(self, column: int) -> "Line":
        return Line(self.number, (*self.cells[:column], "", *self.cells[column:]))


@dataclass(frozen=True)
class Sheet:
    lines: list[Line]
    name: str = ""
    separator: str = ""  # a workbook has none
    shows_gaps: bool = True  # where only runs of spaces part the cells, an empty cell leaves no trace
    questions: Sequence[str] = ()  # the wording behind each heading, where a file keeps that apart
    encoding: str = ""  # a workbook has none to choose
    is_encoding_sure: bool = True
    hides_percent: bool = False  # 0.61 may be a cell that is shown as 61%


def clean_lines(rows: Iterable[Sequence[Cell]]) -> list[Line]:
    """Empty rows are left out, and so are the empty cells at a row's end."""
    lines = []
    shared = lru_cache(maxsize=65_536)(clean)  # a survey has few distinct cells, so each is cleaned and kept once
    fix = "Keep only the rows and columns that the poll needs."
    for number, row in enumerate(rows, start=1):
        cells = list(map(shared, row))
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            limits.check_count(number - _ROOM_FOR_HEADINGS, limits.RESPONDENTS, "rows or more", fix)
            limits.check_count(len(cells), limits.POLL_COLUMNS, "columns", fix)
            limits.check_count(number * len(cells), limits.POLL_CELLS, "cells or more", fix)
            lines.append(Line(number, tuple(cells)))
    return lines


def clean(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return cell
    text = " ".join(unicodedata.normalize("NFC", cell).translate(INVISIBLE).split())
    if guarded := _GUARDED.match(text):
        return guarded[1] or guarded[2] or ""
    return text


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.12g}"


def is_blank(cell: Cell) -> bool:
    """A mark that means "no figure" is blank too."""
    return isinstance(cell, str) and bool(_BLANK.fullmatch(cell))


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or _match(cell) is not None


def decimal_marks(cells: Iterable[Cell], separator: str) -> set[str]:
    """A mark counts if some cell can use it in no other way. With no such cell, it goes by the separator."""
    marks: set[str] = set()
    for cell in cells:
        match = _match(cell) if isinstance(cell, str) else None
        if match and match["plain"] and not _TWO_READINGS.fullmatch(match["plain"]):
            marks.update(mark for mark in ".," if mark in match["plain"])
    return marks or {"," if separator == ";" else "."}


def read_number(cell: Cell, marks: set[str] | None = None) -> float:
    """`marks` are the file's decimal marks, which alone can settle what 1,234 means."""
    if isinstance(cell, float):
        return cell
    match = _match(cell)
    if not match:
        raise IntergroupError(f'"{cell[:60]}" is not a number. Write one such as 61.5, or leave the cell blank.')
    digits = match["plain"] or match["grouped"].replace(match["group"], "")
    doubtful = _TWO_READINGS.fullmatch(match["plain"] or "")
    if doubtful and marks and marks != {doubtful[1]}:
        small, large = digits.replace(",", "."), digits.replace(doubtful[1], "")
        raise IntergroupError(f'"{cell}" could mean {small} or {large}. Write {small}0 or {large}.')
    value = float(match["sign"] + digits.replace(",", "."))
    if abs(value) > 1e15:
        raise IntergroupError(f'"{cell[:60]}" is too large for a poll figure. Check the cell.')
    return value


@lru_cache(maxsize=4096)  # a survey has few distinct cells, and each is looked at several times
def _match(text: str) -> re.Match[str] | None:
    if bare := _NUMBER.fullmatch(text):
        return bare
    text = _EMPHASIS.sub(r"\2", text.translate(_SIGNS))
    text = MARGIN.sub("", text).rstrip(_FOOTNOTE_MARKS)
    text = re.sub(r"^\((\d.*)\)$", r"-\1", text)  # a spreadsheet's accounting format
    return _NUMBER.fullmatch(text)
