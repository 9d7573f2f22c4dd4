"""The visible sheets of an xlsx file."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ...errors import IntergroupError
from .numbers import Cell, Number
from .sheets import Sheet, clean_lines

_LITERAL_TEXT = re.compile(r'"[^"]*"|\\.')  # in a number format


def read_workbook(content: bytes) -> list[Sheet]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        results = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=False)
        visible = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
        return [Sheet(clean_lines(_rows(sheet, formulas[sheet.title])), sheet.title) for sheet in visible]


def _rows(results: Any, formulas: Any) -> Iterator[list[Cell]]:
    results.reset_dimensions()  # some programs declare a wrong size
    formulas.reset_dimensions()
    for number, (row, sources) in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), start=1):
        for cell, source in zip(row, sources, strict=True):
            if cell.value is None and source.data_type == "f" and cell.data_type == "n":
                raise IntergroupError(
                    f"Row {number} has a formula with no result. Open the workbook and save it again."
                )
        yield [_cell(cell) for cell in row]


def _cell(cell: Any) -> Cell:
    if cell.value is None:
        return ""
    if type(cell.value) not in (int, float):
        return str(cell.value)
    is_percent = "%" in _LITERAL_TEXT.sub("", cell.number_format or "")
    shown = cell.value * 100 if is_percent else cell.value
    return Number(float(f"{shown:.15g}"), is_percent)  # a spreadsheet keeps 15 digits
