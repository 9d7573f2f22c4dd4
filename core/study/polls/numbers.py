"""Numbers as people type them."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from ...errors import IntergroupError


class Number(NamedTuple):
    value: float
    percent: bool = False


Cell = str | Number  # a workbook's numbers never pass through text

_BLANK = re.compile(r"[-‐‑‒–—−_.…:*x?\s]*|#?n[./ ]?a\.?|nan|null|none|missing|n\.?d\.?|k\.? ?a\.?", re.IGNORECASE)
_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—−﹣－", "-") | dict(zip("％’．０１２３４５６７８９", "%'.0123456789", strict=True))
)
_DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_GROUPED = r"[1-9]\d{0,2}(?P<group>[., '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?"
_NUMBER = re.compile(rf"'?(?P<sign>[-+]?) ?(?:(?P<plain>{_DIGITS})|(?P<grouped>{_GROUPED})) ?(?P<percent>%?)[*†]*")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def is_blank(cell: Cell) -> bool:
    """Empty, or a mark that means "no figure"."""
    return isinstance(cell, str) and bool(_BLANK.fullmatch(cell))


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Number) or _match(cell) is not None


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The marks that some cell can only be using as a decimal mark."""
    plain = (match["plain"] for cell in cells if isinstance(cell, str) and (match := _match(cell)))
    return {
        mark for digits in plain if digits and not _TWO_READINGS.fullmatch(digits) for mark in ".," if mark in digits
    }


def read_number(cell: Cell, marks: set[str]) -> Number:
    """`marks` are the file's decimal marks, which alone can settle what 1,234 means."""
    if isinstance(cell, Number):
        return cell
    if not (match := _match(cell)):
        raise IntergroupError(f'"{cell[:60]}" is not a number. Write one such as 61.5, or leave the cell blank.')
    digits = match["plain"] or match["grouped"].replace(match["group"], "")
    if (doubtful := _TWO_READINGS.fullmatch(match["plain"] or "")) and marks != {doubtful[1]}:
        small, large = digits.replace(",", "."), digits.replace(doubtful[1], "")
        raise IntergroupError(f'"{cell}" could mean {small} or {large}. Write {small}0 or {large}.')
    if not math.isfinite(value := float(match["sign"] + digits.replace(",", "."))) or abs(value) > 1e15:
        raise IntergroupError(f'"{cell[:60]}" is too large for a poll figure. Check the cell.')
    return Number(value, bool(match["percent"]))


def _match(text: str) -> re.Match[str] | None:
    text = re.sub(r"^\((\d.*)\)$", r"-\1", text.translate(_SIGNS))  # a spreadsheet's accounting format
    return _NUMBER.fullmatch(text)
