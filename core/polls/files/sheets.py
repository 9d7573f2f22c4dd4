"""Rows of clean cells, whatever kind of file they came from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ... import limits
from .numbers import Cell, Number, is_blank, is_number

INVISIBLE = dict.fromkeys(map(ord, "\x00\ufeff\u200b\u200e\u200f\u2060\xad\x1a"))
SAVE_AGAIN = "Save it as CSV UTF-8 or as .xlsx, with no password, and try again."

_ROOM_FOR_HEADINGS = 10
# Spreadsheets write ="text" and '-text to keep a cell from becoming a formula.
_GUARDED = re.compile(r"""^="(.*)"$|^'([-+=@].*)""")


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
        """The columns in which it has a number."""
        return frozenset(column for column, cell in enumerate(self.cells) if is_number(cell))

    @cached_property
    def words(self) -> dict[int, str]:
        """The cells that are neither a number nor a mark for "no figure", by column."""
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
    questions: tuple[str, ...] = ()  # the wording behind each heading, where a file keeps that apart


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell.value:g}"


def clean_lines(rows: Iterable[Sequence[Cell]]) -> list[Line]:
    """The rows that hold something, without their trailing empty cells."""
    lines = []
    shared = lru_cache(maxsize=65_536)(clean)  # a survey has few distinct cells, so each is cleaned and kept once
    for number, row in enumerate(rows, start=1):
        cells = list(map(shared, row))
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            check_extent(number, len(cells))
            lines.append(Line(number, tuple(cells)))
    return lines


def check_extent(rows: int, columns: int) -> None:
    fix = "Keep only the rows and columns that the poll needs."
    limits.check_count(rows - _ROOM_FOR_HEADINGS, limits.RESPONDENTS, "rows or more", fix)
    limits.check_count(columns, limits.POLL_COLUMNS, "columns", fix)
    limits.check_count(rows * columns, limits.POLL_CELLS, "cells or more", fix)


def clean(cell: Cell) -> Cell:
    if isinstance(cell, Number) or not cell:
        return cell
    text = " ".join(unicodedata.normalize("NFC", cell).translate(INVISIBLE).split())
    if guarded := _GUARDED.match(text):
        return guarded[1] or guarded[2] or ""
    return text
