"""SPSS and Stata files, with their own labels. What they declare as missing is an empty cell."""

import io
import re
from collections.abc import Mapping
from typing import Any

from ... import limits
from ...errors import IntergroupError
from .numbers import Cell, Number
from .sheets import SAVE_AGAIN, Line, Sheet, check_extent, clean

SPSS = (b"$FL2", b"$FL3")
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # older versions open with their number and byte order


def read_labelled(content: bytes) -> Sheet:
    import pyreadstat

    read: Any = pyreadstat.read_sav if content.startswith(SPSS) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        width = len(about.column_names)
        check_extent(about.number_rows or 0, width)
        too_many = limits.POLL_CELLS // max(width, 1) + 1  # not every file declares its length
        data, _ = read(io.BytesIO(content), output_format="dict", row_limit=too_many, disable_datetime_conversion=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError):
        raise IntergroupError(f"This SPSS or Stata file is damaged. {SAVE_AGAIN}") from None
    columns = []
    for name in about.column_names:
        values = data.pop(name)
        check_extent(len(values), width)
        cells = {value: _cell(value, about.variable_value_labels.get(name, {})) for value in set(values)}
        columns.append([clean(name), *map(cells.__getitem__, values)])
    lines = [Line(number, row) for number, row in enumerate(zip(*columns, strict=True))]
    return Sheet(lines, questions=tuple(str(clean(label or "")) for label in about.column_labels))


def _cell(value: str | float | None, labels: Mapping[str | float, str]) -> Cell:
    """A labelled code is written with both: a rating needs the number, and a group the words."""
    if value is None or isinstance(value, str):
        return clean(labels.get(value or "", value or ""))
    return clean(f"{value:g} = {labels[value]}") if labels.get(value, "").strip() else Number(float(value))
