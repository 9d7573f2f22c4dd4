"""Splitting text into cells, in whichever way finds the most rows of figures."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ... import limits
from ...errors import IntergroupError
from . import printouts
from .numbers import is_number
from .sheets import Sheet, clean, clean_lines

_ROWS_TO_TRY = 200
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[^\r\n]*', re.IGNORECASE)  # Excel's
_FIGURE_AFTER_GAP = re.compile(r"\S {2,}[-+−]?\d")
_BOX_SIDES = str.maketrans("│┃║┆", "||||")


@dataclass(frozen=True)
class _Way:
    split: Callable[[str], Iterable[list[str]]]
    separator: str
    shows_gaps: bool = True


def read_text(text: str) -> Sheet:
    text = re.sub(r"\r\n?", "\n", text)
    if hint := _SEPARATOR_HINT.match(text):
        return Sheet(clean_lines(_split(text[hint.end() :], hint[1])), separator=hint[1])
    text = text.translate(_BOX_SIDES)
    way = _likeliest_way(text)
    return Sheet(clean_lines(way.split(text)), separator=way.separator, shows_gaps=way.shows_gaps)


def _likeliest_way(text: str) -> _Way:
    # The first wins a tie, so the comma comes after the other signs: it may be a decimal mark.
    ways = [_Way(partial(_split, separator=separator), separator) for separator in "\t;|,"]
    ways.append(_Way(printouts.split_by_position, " "))
    ways.append(_Way(printouts.split_at_gaps, " ", shows_gaps=False))
    opening = "\n".join(text.split("\n", _ROWS_TO_TRY)[:_ROWS_TO_TRY])
    counts = {way: _rows_of_figures(way, opening) for way in ways}
    best = max(ways, key=counts.__getitem__)
    if counts[best]:
        return best
    if separators := re.findall(r"[\t;|]|,(?=\D)", opening):
        separator = max(separators, key=separators.count)[0]
        return _Way(partial(_split, separator=separator), separator)
    return _Way(printouts.split_at_spaces, " ", shows_gaps=False)  # the last resort: spaces also part a name's words


def _rows_of_figures(way: _Way, text: str) -> int:
    count = 0
    try:
        for row in way.split(text):
            cells = list(islice(row, limits.POLL_NAMES))
            is_split = len(cells) >= 3 and not any(map(_FIGURE_AFTER_GAP.search, cells))
            if is_split and any(is_number(clean(cell)) for cell in cells):
                count += 1
    except IntergroupError:
        pass  # reported with its row if this way is chosen
    return count


def _split(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader((line[0] for line in re.finditer(r".*\n|.+", text)), delimiter=separator, skipinitialspace=True)
    has_odd_quote = text.count('"') % 2 == 1
    start = 1
    try:
        for row in reader:
            if has_odd_quote and any("\n" in cell and separator in cell for cell in row):
                raise csv.Error  # the cell has swallowed the rows beneath it
            yield [] if printouts.is_rule("".join(row)) else row
            start = reader.line_num + 1
    except csv.Error:
        raise IntergroupError(f"Row {start} has an unclosed quotation mark or an endless cell. Correct it.") from None
