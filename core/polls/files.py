"""From a file's bytes to its sheets. Text is split at a separator, or at spaces, as in a printout or a PDF."""

import codecs
import csv
import io
import json
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, takewhile, zip_longest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

import chardet
import psutil

from .. import limits
from ..errors import IntergroupError
from .cells import INVISIBLE, Sheet, clean, clean_lines, is_blank, is_number
from .words import YEAR, is_note

_SAVE_AGAIN = "Save it as CSV UTF-8 or as .xlsx, with no password, and try again."
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .xls, and any workbook with a password
_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # older versions open with their number and byte order
_DATA_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".sav", ".zsav", ".dta")

_ROWS_TO_TRY = 200
_HEADERS_TO_TRY = 30
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[^\r\n]*', re.IGNORECASE)  # Excel's
_FIGURE_AFTER_GAP = re.compile(r"\S {2,}[-+−]?\d")
_BOX_SIDES = str.maketrans("│┃║┆", "||||")
_GAP = re.compile(r"\s{2,}|\t")
_RULE = re.compile(r"(?=.*[-=─━═]{3})[-=+|:\s\u2500-\u257f]+")  # a line drawn across a table
_COLUMN_TYPES = re.compile(r"(\s*<(chr|char|fct|fctr|ord|dbl|num|int|lgl)>)+\s*")  # under a tibble's header
_TWO_CELLS = re.compile(r"\s{2}|(^| )[-+−]?[\d.,]+%? [-+−]?[\d.,]+%?$")


def read_sheets(content: bytes, encoding: str = "") -> list[Sheet]:
    limits.check_size(len(content), limits.POLL_BYTES, "poll file", "Keep only the columns that the poll needs.")
    if content.startswith(_ZIP):
        content = _unzipped(content)
    if content.startswith((_ZIP, _OLD_OFFICE)):
        return _read_in_child(content, "workbook", encoding)
    if content.startswith(_SPSS) or _STATA.match(content):
        return _read_in_child(content, "sav" if content.startswith(_SPSS) else "dta", encoding)
    detected = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=limits.POLL_BYTES)
    if not detected["encoding"] or content.startswith(b"%PDF"):
        raise IntergroupError(f"This is not a text file or a workbook. {_SAVE_AGAIN}")
    encoding = encoding or codecs.lookup(detected["encoding"]).name.replace("ascii", "utf-8")
    return [replace(_read_text(content.decode(encoding, errors="replace").translate(INVISIBLE)), encoding=encoding)]


def _unzipped(content: bytes) -> bytes:
    """A workbook is a zip too, and stays as it is."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())  # zipfile reads no more than is declared
        limits.check_size(size, limits.POLL_UNPACKED_BYTES, "file, unpacked,", "Copy the poll into a new one.")
        if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
            return content
        names = [name for name in archive.namelist() if name[-1] != "/" and PurePosixPath(name).name[0] != "."]
        data = [name for name in names if name.lower().endswith(_DATA_ENDINGS)] or names
        if len(data) != 1:
            raise IntergroupError(f"This zip holds {len(data)} files that could be the poll. Unzip it, and choose one.")
        return archive.read(data[0])
    except IntergroupError:
        raise
    except Exception:  # each way of packing fails in a way of its own
        raise IntergroupError(f"This workbook or zip is damaged or locked. {_SAVE_AGAIN}") from None


def _read_in_child(content: bytes, kind: str, encoding: str) -> list[Sheet]:
    noun = "workbook" if kind == "workbook" else "SPSS or Stata file"
    command = [sys.executable, "-P", str(Path(__file__).with_name("child.py")), kind, encoding, str(limits.POLL_CELLS)]
    with TemporaryFile() as given, TemporaryFile() as printed:
        given.write(content)
        given.seek(0)
        child = psutil.Popen(command, stdin=given, stdout=printed, stderr=subprocess.DEVNULL)
        _wait_within_limits(child, noun)
        if child.returncode:
            raise IntergroupError(f"This {noun} is damaged or locked. {_SAVE_AGAIN}")
        printed.seek(0)
        sheets = json.load(printed, parse_float=lru_cache(4096)(float))  # equal answers share their memory
    if isinstance(sheets, str):
        raise IntergroupError(sheets)
    return [Sheet(clean_lines(zip(*sheet.pop("columns"), strict=True)), **sheet) for sheet in sheets]


def _wait_within_limits(child: psutil.Popen, noun: str) -> None:
    deadline = time.monotonic() + limits.POLL_SECONDS
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [child, *child.children()]  # on Windows, Python starts through a launcher
            if time.monotonic() > deadline or sum(one.memory_info().rss for one in family) > limits.POLL_MEMORY_BYTES:
                child.kill()
                child.wait()
                raise IntergroupError(f"This {noun} takes too much time or memory, and may be damaged. {_SAVE_AGAIN}")
        time.sleep(0.1)


def _read_text(text: str) -> Sheet:
    text = re.sub(r"\r\n?", "\n", text).translate(_BOX_SIDES)
    if hint := _SEPARATOR_HINT.match(text):
        return Sheet(clean_lines(_split(text[hint.end() :], hint[1])), separator=hint[1])
    opening = "\n".join(text.split("\n", _ROWS_TO_TRY)[:_ROWS_TO_TRY])
    # The first wins a tie, so the comma comes after the other signs: it may be a decimal mark.
    counts = {sign: _rows_of_figures(_split(opening, sign)) for sign in "\t;|,"}
    lined_up, with_gaps = _rows_of_figures(_split_by_position(opening)), _rows_of_figures(_split_at_gaps(opening))
    if max(lined_up, with_gaps) > 2 * max(counts.values()):  # spaces only if no sign parts even half of the rows
        split = _split_by_position if lined_up >= with_gaps else _split_at_gaps
        return Sheet(clean_lines(split(text)), separator=" ", shows_gaps=lined_up >= with_gaps)
    if signs := [sign for sign in counts if counts[sign]] or re.findall(r"[\t;|]|,(?=\D)", opening):
        separator = max(signs, key=lambda sign: (counts[sign], signs.count(sign)))
        return Sheet(clean_lines(_split(text, separator)), separator=separator)
    return Sheet(clean_lines(_split_at_spaces(text)), separator=" ", shows_gaps=False)


def _rows_of_figures(rows: Iterable[list[str]]) -> int:
    count = 0
    with suppress(IntergroupError):  # reported with its row if this way is chosen
        for row in rows:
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


def _split_by_position(text: str) -> list[list[str]]:
    """Cut where every row has a space, so that an empty cell keeps its place."""
    lines, written = _with_one_header([line.expandtabs() for line in _without_borders(text)]), text.split("\n")
    with_figures = [at for at, line in enumerate(lines) if _has_figures(line) and '" "' not in line]
    for at, header in enumerate(lines[:_HEADERS_TO_TRY]):
        below = [row for row in with_figures if row > at]
        if not below or (at in with_figures and any(_label(header) in above for above in lines[:at] if above)):
            break  # its group is named in a header that didn't line up
        if not header or (not written[at + 1].strip() and not _GAP.search(header.strip())):
            continue  # a title, whose words may fall above the columns by chance
        rows, between = [lines[row] for row in below], lines[at + 1 : below[0]]
        for columns in _possible_columns(header, rows):
            if _is_table(columns, header, rows) and all(len(line) < columns[1].stop for line in between):
                return [_cut(line, columns) for line in lines]
        if at in with_figures and sum(map(is_number, header.split())) > 1:
            break  # the table has begun
    return []


def _possible_columns(header: str, rows: list[str]) -> Iterator[list[slice]]:
    """Most programs leave two spaces between columns. R leaves one, and then only the headings show where they end."""
    ink = "".join("x" if "".join(letters).strip() else " " for letters in zip_longest(header, *rows, fillvalue=" "))
    yield [slice(*found.span()) for found in re.finditer("x+(?: x+)*", ink)]
    headings = list(re.finditer(r"\S+", header))
    row_ends = {word.end() for row in rows for word in re.finditer(r"\S+", row)}
    ends = [word.end() for word in headings if word.end() in row_ends]  # if the columns are set right
    label_end = ink.find(" ", ink.index("x") + max(len(_label(row) or row.split()[0]) for row in rows))
    starts = [ink.rfind(" ", 0, word.start()) + 1 for word in headings]  # or left
    for cuts in ([min([label_end, *ends]), *ends], [*starts, len(ink)]):
        yield [slice(*both) for both in pairwise(sorted({0, *cuts}))]


def _is_table(columns: list[slice], header: str, rows: list[str]) -> bool:
    lines = [_cut(line, columns) for line in (header, *rows)]
    if any(len(cells) < 3 or any(map(_TWO_CELLS.search, cells)) for cells in lines):
        return False
    _, *others = zip(*lines, strict=True)
    with_figures = [column for column in others if any(map(is_number, column[1:]))]
    if any(" " in cell and not is_number(cell) for column in with_figures for cell in column[1:]):
        return False
    headed = others[:-1] if len(with_figures) == 1 else others  # pandas gives a lone column no heading
    return bool(with_figures) and all(column[0] for column in headed)


def _cut(line: str, columns: list[slice]) -> list[str]:
    """A line that doesn't keep to the columns, such as a title, stays one cell."""
    cells = [line[column].strip() for column in columns]
    return cells if " ".join(cells).split() == line.split() and not _is_prose(line) else [line]


def _split_at_gaps(text: str) -> list[list[str]]:
    return [_GAP.split(line.strip()) for line in _without_borders(text)]


def _split_at_spaces(text: str) -> list[list[str]]:
    """This is the last resort. A name stays whole if it is quoted, or opens a row and heads a column."""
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
    for at, (upper, lower) in enumerate(pairwise(lines[:_HEADERS_TO_TRY])):
        is_beside = len(lower.split()) > 1 and upper and not upper[: len(lower) + 1].strip()
        if is_beside and not _has_figures(upper) and not _has_figures(lower):
            return [*lines[:at], "", lower + upper[len(lower) :], *lines[at + 2 :]]
    return lines


def _is_prose(line: str) -> bool:
    text = line.strip()
    if _GAP.search(text) or text.startswith("**"):
        return False
    return is_note(text) or (bool(YEAR.search(text)) and sum(map(is_number, text.split())) == 1)


def _has_figures(line: str) -> bool:
    words = line.split()
    return len(words) > 1 and any(map(is_number, words)) and not _is_prose(line)


def _label(row: str) -> str:
    return " ".join(takewhile(lambda word: not is_number(word) and not is_blank(word), row.split()))
