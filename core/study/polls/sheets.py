"""From the bytes of a CSV, TSV or xlsx file to rows of cells."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ... import limits
from ...errors import IntergroupError
from .numbers import Cell, Number, is_number

_SEPARATORS = "\t;|,"  # the comma last: it may be a decimal mark
_ROWS_TO_SNIFF = 200
_MARKS = (("utf-32", b"\xff\xfe\0\0"), ("utf-32", b"\0\0\xfe\xff"), ("utf-16", b"\xff\xfe"), ("utf-16", b"\xfe\xff"))
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad\x1a"))
_SAVE_AGAIN = "Save it as CSV UTF-8 or as .xlsx, with no password, and try again."


class Line(NamedTuple):
    number: int  # as a spreadsheet would show it
    cells: list[Cell]

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    def text(self, column: int) -> str:
        cell = self.at(column)
        return cell if isinstance(cell, str) else f"{cell.value:g}"

    def with_first(self, column: int) -> "Line":
        return Line(self.number, [self.at(column), *self.cells[:column], *self.cells[column + 1 :]])


class Sheet(NamedTuple):
    name: str
    lines: list[Line]
    separator: str = ""


def read_sheets(content: bytes) -> list[Sheet]:
    limits.check_size(
        len(content), limits.POLL_BYTES, "poll file", "Keep one figure for each pair, not each respondent."
    )
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")):
        raise IntergroupError(f"This is an old .xls, a locked workbook or another kind of file. {_SAVE_AGAIN}")
    return [_delimited(_decode(content))]


def _decode(content: bytes) -> str:
    encoding = next((name for name, mark in _MARKS if content.startswith(mark)), "utf-8")
    if encoding == "utf-8" and content[:200].count(0) > len(content[:200]) / 4:
        encoding = "utf-16-le" if content[1:200:2].count(0) > content[:200:2].count(0) else "utf-16-be"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = "\0" if encoding != "utf-8" else _decode_legacy(content.removeprefix(codecs.BOM_UTF8))
    if "\0" in text.rstrip("\0") or text == "\0":
        raise IntergroupError(f"This is not a text file or a workbook. {_SAVE_AGAIN}")
    return text.rstrip("\0").translate(_INVISIBLE)


def _decode_legacy(content: bytes) -> str:
    """Western Windows, unless the bytes read better another way: detection is poor when there are few accents."""
    from charset_normalizer import from_bytes

    western = content.decode("cp1252", errors="replace")
    if not re.search(r"[À-ÿ]{3}|\ufffd|[a-z][ƒ„†‡ˆ‰Š‹ŒŽ˜™Ÿ³¹¿][a-z]|[\x80-\U0001ffff]{4}", western):
        return western
    others = ["cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949"]
    best = from_bytes(content, cp_isolation=others).best()
    return str(best) if best else western


def _delimited(text: str) -> Sheet:
    if hint := re.match(r'"?sep=(.)"?[^\r\n]*', text, re.IGNORECASE):
        return Sheet("", _lines(_split(text[hint.end() :], hint[1])), hint[1])
    in_columns = re.sub(r"[ \t]{2,}", "\t", text)  # lined up with spaces
    readings = [*((text, separator) for separator in _SEPARATORS), (in_columns, "\t"), (text, " ")]
    text, separator = max(readings, key=lambda reading: _rows_of_figures(*reading))
    return Sheet("", _lines(_split(text, separator)), separator)


def _rows_of_figures(text: str, separator: str) -> int:
    try:
        rows = [row for row in islice(_split(text, separator), _ROWS_TO_SNIFF) if len(row) >= 3]
    except IntergroupError:
        return 0
    if separator == " ":  # a last resort, since spaces also split titles and names
        return len(rows) > 1 and not re.search("[\t;|]|,\\D", text)
    return sum(any(is_number(_clean(cell)) for cell in row[: limits.POLL_COLUMNS]) for row in rows)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if sum(cell.count("\n") * (separator in cell) for cell in row) and text.count('"') % 2:
                raise csv.Error
            yield row
            start = reader.line_num + 1
    except csv.Error:
        raise IntergroupError(f"Row {start} has an unclosed quotation mark or an endless cell. Correct it.") from None


def _workbook(content: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())  # zipfile reads no more than is declared
        limits.check_size(size, limits.POLL_UNPACKED_BYTES, "workbook, unpacked,", "Copy the poll into a new one.")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            visible = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            return [Sheet(sheet.title, _lines(_rows(sheet, formulas[sheet.title]))) for sheet in visible]
    except IntergroupError:
        raise
    except Exception:  # a damaged workbook can fail in the zip, XML or openpyxl layers, each in its own way
        raise IntergroupError(f"This workbook is damaged, or is not an .xlsx file. {_SAVE_AGAIN}") from None


def _rows(values: Any, formulas: Any) -> Iterator[list[Cell]]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs declare a wrong size
    for number, (row, sources) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), start=1):
        for cell, source in zip(row, sources, strict=True):
            if cell.value is None and source.data_type == "f" and cell.data_type == "n":
                raise IntergroupError(
                    f"Row {number} has a formula with no result. Open the workbook and save it again."
                )
        yield [_workbook_cell(cell) for cell in row]


def _workbook_cell(cell: Any) -> Cell:
    if type(cell.value) not in (int, float):
        return "" if cell.value is None else str(cell.value)
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    return Number(float(f"{cell.value * (100 if percent else 1):.15g}"), percent)


def _lines(rows: Iterable[Sequence[Cell]]) -> list[Line]:
    lines, fix = [], "Keep only the poll's own table."
    for number, row in enumerate(rows, start=1):
        if filled := [at for at, cell in enumerate(row) if cell != "" and _clean(cell) != ""]:
            limits.check_count(number, limits.POLL_ROWS, "rows or more", fix)
            limits.check_count(filled[-1] + 1, limits.POLL_COLUMNS, "columns", fix)
            lines.append(Line(number, [_clean(cell) for cell in row[: filled[-1] + 1]]))
    return lines


def _clean(cell: Cell) -> Cell:
    if isinstance(cell, Number):
        return cell
    text = " ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split())
    return re.sub(r"""^="(.*)"$|^'([-+=@].*)""", lambda guarded: guarded[1] or guarded[2] or "", text)
