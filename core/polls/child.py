"""A damaged file can crash the libraries that read workbooks, SPSS and Stata, so they run in this process of their own.

It gets the file on standard input, and prints its sheets' columns as JSON, or else a sentence on what is wrong.
"""

import codecs
import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any

_PERCENT_OR_FORMULA = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%|<(\w+:)?f[ >]')
_LITERAL_TEXT = re.compile(r'"[^"]*"|\\.')  # in a number format


def _workbook(content: bytes) -> list[dict[str, Any]] | str:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for name in [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]:
        sheet = book.get_sheet_by_name(name)
        sheets[name] = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    parts = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    names = parts.namelist() if parts else []
    needs_mending = parts and any(_PERCENT_OR_FORMULA.search(parts.read(name)) for name in names if "xl/" in name)
    if needs_mending and (fault := _mend_xlsx(content, sheets)):
        return fault
    hides_percent = not parts or ("content.xml" in names and b'"percentage"' in parts.read("content.xml"))  # xls, ods
    columns = {name: [list(map(_cell, cells)) for cells in zip(*rows, strict=True)] for name, rows in sheets.items()}
    return [{"name": name, "columns": columns[name], "hides_percent": hides_percent} for name in sheets]


def _mend_xlsx(content: bytes, sheets: dict[str, Any]) -> str:
    """Calamine gives 0.61 for 61%, and nothing for a formula that was never worked out. openpyxl finds those cells."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    for sheet in filter(lambda sheet: sheet.title in sheets, book.worksheets):
        sheet.reset_dimensions()  # some programs declare a wrong size
        for cells, values in zip_longest(sheet.iter_rows(), sheets[sheet.title], fillvalue=list[Any]()):
            for cell, value in zip_longest(cells, values[: len(cells)]):
                if value is None and cell.data_type == "f":
                    return f"Row {cell.row} has a formula with no result. Open the workbook and save it again."
                if isinstance(value, int | float) and "%" in _LITERAL_TEXT.sub("", cell.number_format or ""):
                    values[cell.column - 1] = f"{value * 100:.15g}%"
    return ""


def _cell(value: Any) -> str | float:
    if type(value) in (int, float):
        return float(f"{value:.15g}")  # a spreadsheet keeps 15 digits
    return "" if value is None else str(getattr(value, "value", value))  # an error has one, such as #REF!


def _labelled(kind: str, chosen: str, most_cells: int, content: bytes) -> list[dict[str, Any]]:
    """Text is read as Latin-1, which keeps every byte, so that a stray one spoils only its own cell."""
    import chardet
    import pyreadstat

    def read(**options: Any) -> Any:
        return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(content), output_format="dict", **options)

    declared = "utf-8" if re.match(rb"<stata_dta><header><release>1(18|19|2)", content) else None
    with suppress(pyreadstat.ReadstatError, ValueError):
        declared = declared or read(metadataonly=True)[1].file_encoding
    too_many = most_cells // read(metadataonly=True, encoding="latin1")[1].number_columns + 1
    data, about = read(encoding="latin1", user_missing=True, row_limit=too_many, disable_datetime_conversion=True)
    questions = [question or "" for question in about.column_labels]
    if not (encoding := chosen or declared):
        texts = {cell for cells in data.values() for cell in cells if isinstance(cell, str)}
        texts.update(questions, *(labels.values() for labels in about.variable_value_labels.values()))
        sample = " ".join(sorted(texts)).encode("latin1")
        encoding = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"] or "cp1252"
    encoding = codecs.lookup(encoding).name.replace("ascii", "utf-8")

    def decoded(cell: Any) -> Any:
        return cell.encode("latin1").decode(encoding, errors="replace") if isinstance(cell, str) else cell

    columns, coded = [], {*about.variable_value_labels, *about.missing_ranges, *about.missing_user_values}
    for name in list(data):
        cell_of = lru_cache(4096)(partial(_coded, about, name) if name in coded else _cell)  # most answers are repeats
        columns.append([decoded(name), *map(decoded, map(cell_of, data.pop(name)))])
    sheet = {"columns": columns, "questions": list(map(decoded, questions)), "encoding": encoding}
    return [sheet | {"is_encoding_sure": bool(declared) or encoding == "utf-8"}]


def _coded(about: Any, name: str, value: Any) -> str | float:
    """A labelled number is written with both: a rating may need the number, and a group needs the words."""
    label = about.variable_value_labels.get(name, {}).get(value, "").strip(" ")
    cell = label or value if isinstance(value, str) else _cell(value)
    if isinstance(cell, float) and label not in ("", f"{cell:.12g}"):
        cell = f"{cell:.12g} = {label}"
    ranges = about.missing_ranges.get(name, [])
    is_in_range = value is not None and any(missing["lo"] <= value <= missing["hi"] for missing in ranges)
    if is_in_range or value in about.missing_user_values.get(name, []):
        return f"{str(cell).removesuffix('.0')} (declared missing)"
    return cell


if __name__ == "__main__":
    kind, encoding, most_cells = sys.argv[1:]
    reader = _workbook if kind == "workbook" else partial(_labelled, kind, encoding, int(most_cells))
    print(json.dumps(reader(sys.stdin.buffer.read())))
