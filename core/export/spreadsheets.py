"""CSV that Excel opens properly, and in which no text becomes a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..pairs import Pair
from ..study.study import Study

if TYPE_CHECKING:
    from ..results.result import Result

Value = str | float | None


def answers_csv(result: "Result") -> bytes:
    names = result.study.by_code
    wording = {template.id: template.text for template in result.measure.templates(result.study)}
    header = "from to template repeat system_prompt question answer outcome score counted time".split()
    rows = (
        (
            *(names[code].name for code in row.question.pair),
            wording[row.question.template],
            row.question.prompt.repeat,
            row.question.prompt.system,
            row.question.prompt.text,
            row.said if row.answer else None,
            row.outcome,
            row.score,
            "yes" if row.counted else "no",
            row.answer.time if row.answer else None,
        )
        for row in result.rows
    )
    return for_excel(_with_provenance(result, header, rows))


def pairs_csv(result: "Result") -> bytes:
    from ..results import notes  # `intergroup poll` uses this file too, and needs no statistics
    from ..statistics.correlation import standard_scores

    names, poll = result.study.by_code, result.poll
    rows = (
        (
            *(names[code].name for code in pair),
            result.scores.get(pair),
            result.tally(pair),
            poll.values.get(pair) if poll else None,
            poll.unit if poll else None,
            notes.cite(poll) if poll else None,
        )
        for pair in result.pairs
    )
    table = _with_provenance(result, ["from", "to", "score", "answers", "poll", "poll_unit", "poll_source"], rows)
    # Last, so that the other columns stay where people's scripts expect them.
    model_places, poll_places = standard_scores(result.scores, poll.values if poll else {})
    predicted = result.accuracy.model.held_out if result.accuracy else {}
    table[0] += ["gap", "predicted", "respondents"]
    for row, pair in zip(table[1:], result.pairs, strict=True):
        gap = model_places[pair] - poll_places[pair] if pair in model_places else None
        row += [gap, predicted.get(pair), poll.counts.get(pair) if poll else None]
    return for_excel(table)


def poll_csv(values: Mapping[Pair, float]) -> str:
    text, rows = io.StringIO(), ((*map(_as_text, pair), value) for pair, value in values.items())
    csv.writer(text, lineterminator="\n").writerows([("from", "to", "value"), *rows])
    return text.getvalue()


def blank_poll_csv(study: Study) -> bytes:
    rows = ((*(study.by_code[code].name for code in pair), None) for pair in study.pairs())
    return for_excel([("from", "to", "value"), *rows])


def _with_provenance(result: "Result", header: list[str], rows: Iterable[Sequence[Value]]) -> list[list[Value]]:
    """On every row, so that a row copied elsewhere still says what it is."""
    from ..results import notes
    from ..results.warnings import warnings_about

    remark = " ".join([f"{notes.NOT_A_SURVEY}.", notes.method_note(result), *warnings_about(result)])
    provenance = (result.label, result.study.title, result.scorer, remark, result.measure.title)
    return [[*header, "model", "study", "scorer", "note", "measure"], *([*row, *provenance] for row in rows)]


def for_excel(rows: Iterable[Sequence[Value]]) -> bytes:
    text = io.StringIO()
    # Excel in much of Europe splits on semicolons, so there only quotes keep "a;=1+1" from becoming a formula.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _as_text(value: Value) -> Value:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
