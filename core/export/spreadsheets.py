"""CSV that Excel opens properly, and in which no text becomes a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..study.study import Pair, Study

if TYPE_CHECKING:
    from ..analysis.result import Result

Value = str | float | None


def answers_csv(result: "Result") -> bytes:
    names, wording = result.study.by_code, {template.id: template.text for template in result.study.templates}
    header = ["from", "to", "template", "repeat", "system_prompt", "question", "answer", "outcome", "score", "counted", "time"]
    rows = (
        (
            *(names[code].name for code in row.question.pair),
            wording[row.question.template],
            row.question.prompt.repeat,
            row.question.prompt.system,
            row.question.prompt.text,
            row.answer and row.answer.text,
            row.outcome,
            row.score,
            "yes" if row.counted else "no",
            row.answer and row.answer.time,
        )
        for row in result.rows
    )
    return _with_provenance(result, header, rows)


def pairs_csv(result: "Result") -> bytes:
    names, poll = result.study.by_code, result.poll
    rows = (
        (
            *(names[code].name for code in pair),
            result.scores.get(pair),
            result.tally(pair),
            poll and poll.values.get(pair),
            poll and poll.unit,
            poll and f"{poll.source or poll.title} {poll.credit}".strip(),
        )
        for pair in result.pairs
    )
    return _with_provenance(result, ["from", "to", "score", "answers", "poll", "poll_unit", "poll_source"], rows)


def poll_csv(values: Mapping[Pair, float]) -> str:
    return _csv([("from", "to", "value"), *((*pair, value) for pair, value in values.items())], "\n")


def blank_poll_csv(study: Study) -> bytes:
    rows = ((*(study.by_code[code].name for code in pair), None) for pair in study.pairs())
    return _for_excel([("from", "to", "value"), *rows])


def _with_provenance(result: "Result", header: list[str], rows: Iterable[Sequence[Value]]) -> bytes:
    """On every row, so that a row copied elsewhere still says what it is."""
    from ..analysis import notes  # `intergroup poll` uses this file too, and needs no statistics

    remark = " ".join([f"{notes.NOT_A_SURVEY}.", notes.method_note(result), *notes.warnings(result)])
    provenance = (result.label, result.study.title, result.scorer, remark)
    return _for_excel([(*header, "model", "study", "scorer", "note"), *((*row, *provenance) for row in rows)])


def _for_excel(rows: Iterable[Sequence[Value]]) -> bytes:
    return _csv(rows, "\r\n").encode("utf-8-sig")  # without the mark, Excel garbles accents


def _csv(rows: Iterable[Sequence[Value]], line_end: str) -> str:
    text = io.StringIO()
    # Excel in much of Europe splits on semicolons, so there only quotes keep "a;=1+1" from becoming a formula.
    quoting = csv.QUOTE_MINIMAL if line_end == "\n" else csv.QUOTE_NONNUMERIC
    csv.writer(text, lineterminator=line_end, quoting=quoting).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(value: Value) -> Value:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
