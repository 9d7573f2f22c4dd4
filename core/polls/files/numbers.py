"""Numbers as people type them."""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from ...errors import IntergroupError


class Number(NamedTuple):
    value: float
    percent: bool = False


Cell = str | Number  # a workbook's numbers never pass through text

_BLANK = re.compile(
    r"[-‐‑‒–—−_.…:*x?\s]*|#?n[./ ]?a\.?|<na>|nan|null|none|missing|n\.?d\.?|k\.? ?a\.?|don['’]?t know", re.IGNORECASE
)
_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—−﹣－", "-") | dict(zip("％’．０１２３４５６７８９", "%'.0123456789", strict=True))
)
_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_GROUPED = r"[1-9]\d{0,2}(?P<group>[., '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?"
_NUMBER = re.compile(rf"'?(?P<sign>[-+]?) ?(?:(?P<plain>{_DIGITS})|(?P<grouped>{_GROUPED})) ?(?P<percent>%?)")
_EMPHASIS = re.compile(r"^(\*\*|__)(.+)\1$")
_FOOTNOTE_MARKS = "*†‡¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ"
# What may follow a figure: 70 (1.2), 70 [68, 72], 70 ± 1.2, 70 (n=500).
_MARGIN = re.compile(r"(?<=[\d%*]) ?(?:[(\[](?:[nN] ?= ?|± ?)?[-−]?[\d.][-−–\d.,;% ]*[)\]]|(?:±|\+/-) ?[\d.,]+%?)$")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def is_blank(cell: Cell) -> bool:
    """Empty, or a mark that means "no figure"."""
    return isinstance(cell, str) and bool(_BLANK.fullmatch(cell))


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Number) or _match(cell) is not None


def has_margin(cell: Cell) -> bool:
    """Whether an error or a count follows the figure."""
    return isinstance(cell, str) and bool(_MARGIN.search(cell))


def marks_for(cells: Iterable[Cell], separator: str) -> set[str]:
    """The marks that some cell can only be using as a decimal mark, or else the one that goes with the separator."""
    marks: set[str] = set()
    for cell in cells:
        match = _match(cell) if isinstance(cell, str) else None
        if match and match["plain"] and not _TWO_READINGS.fullmatch(match["plain"]):
            marks.update(mark for mark in ".," if mark in match["plain"])
    return marks or {"," if separator == ";" else "."}


def number_in(cell: Cell, marks: set[str], row: Callable[[], int]) -> Number:
    try:
        return read_number(cell, marks)
    except IntergroupError as error:
        raise IntergroupError(f"Row {row()}: {error}") from None


def read_number(cell: Cell, marks: set[str]) -> Number:
    """`marks` are the file's decimal marks, which alone can settle what 1,234 means."""
    if isinstance(cell, Number):
        return cell
    match = _match(cell)
    if not match:
        raise IntergroupError(f'"{cell[:60]}" is not a number. Write one such as 61.5, or leave the cell blank.')
    digits = match["plain"] or match["grouped"].replace(match["group"], "")
    doubtful = _TWO_READINGS.fullmatch(match["plain"] or "")
    if doubtful and marks != {doubtful[1]}:
        small, large = digits.replace(",", "."), digits.replace(doubtful[1], "")
        raise IntergroupError(f'"{cell}" could mean {small} or {large}. Write {small}0 or {large}.')
    value = float(match["sign"] + digits.replace(",", "."))
    if not math.isfinite(value) or abs(value) > 1e15:
        raise IntergroupError(f'"{cell[:60]}" is too large for a poll figure. Check the cell.')
    return Number(value, bool(match["percent"]))


@lru_cache(maxsize=4096)  # a survey has few distinct cells, and each is looked at several times
def _match(text: str) -> re.Match[str] | None:
    if bare := _NUMBER.fullmatch(text):
        return bare
    text = _EMPHASIS.sub(r"\2", text.translate(_SIGNS))
    text = _MARGIN.sub("", text).rstrip(_FOOTNOTE_MARKS)
    text = re.sub(r"^\((\d.*)\)$", r"-\1", text)  # a spreadsheet's accounting format
    return _NUMBER.fullmatch(text)
