"""CSV that Excel opens properly, and in which no text becomes a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from ..pairs import Pair
from ..study.study import Study

Value = str | float | None


def poll_csv(values: Mapping[Pair, float]) -> str:
    text, rows = io.StringIO(), ((*map(_as_text, pair), value) for pair, value in values.items())
    csv.writer(text, lineterminator="\n").writerows([("from", "to", "value"), *rows])
    return text.getvalue()


def blank_poll_csv(study: Study) -> bytes:
    rows = ((*(study.by_code[code].name for code in pair), None) for pair in study.pairs())
    return for_excel(("from", "to", "value"), rows)


def records_for_excel(rows: Sequence[Mapping[str, Value]]) -> bytes:
    return for_excel(rows[0], [row.values() for row in rows])


def for_excel(header: Iterable[str], rows: Iterable[Iterable[Value]]) -> bytes:
    text = io.StringIO()
    # Excel in much of Europe splits on semicolons, so there only quotes keep "a;=1+1" from becoming a formula.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in (header, *rows))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _as_text(value: Value) -> Value:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
