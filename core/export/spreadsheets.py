"""Results as CSV that Excel opens properly, and in which no text becomes a formula.

What a figure is, and whose, stands on every row, so that a row copied elsewhere still says so.
"""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from ..pairs import Pair
from ..results import notes
from ..results.comparison import Comparison
from ..results.filling import Filling
from ..results.listing import Scoreboard
from ..results.notes import warnings_about
from ..results.result import Result
from ..results.sentences import wording_note
from ..statistics.correlation import standard_scores
from ..study.study import Study
from ..words import joined

Value = str | float | None
Record = dict[str, Value]


def answers_csv(result: Result) -> bytes:
    wording = {template.id: template.text for template in result.measure.templates(result.study)}
    provenance = _provenance(result)
    return _records_for_excel(
        {
            **_names(result.study, row.question.pair),
            "template": None if result.origin == "pasted" else wording[row.question.template],
            "repeat": row.question.prompt.repeat,
            "system_prompt": result.as_sent(row.question).system,
            "question": result.as_sent(row.question).text,
            "answer": row.said if row.answer else None,
            "outcome": row.outcome,
            "score": row.score,
            "counted": "yes" if row.counted else "no",
            "time": row.answer.time if row.answer else None,
            **provenance,
        }
        for row in result.rows
    )


def pairs_csv(result: Result) -> bytes:
    poll, provenance = result.poll, _provenance(result)
    model_places, poll_places = standard_scores(result.scores, result.polled)
    return _records_for_excel(
        {
            **_names(result.study, pair),
            "score": result.scores.get(pair),
            "answers": result.tally(pair),
            "poll": result.polled.get(pair),
            "poll_unit": poll.unit if poll else None,
            "poll_source": notes.cite(poll) if poll else None,
            **provenance,
            "gap": model_places[pair] - poll_places[pair] if pair in model_places else None,
            "predicted": result.accuracy.figures.get(pair) if result.accuracy else None,
            "respondents": poll.counts.get(pair) if poll else None,
        }
        for pair in result.pairs
    )


def comparison_csv(comparison: Comparison) -> bytes:
    study, poll, difference = comparison.first.study, comparison.poll, comparison.difference
    first, second = comparison.on_shared_pairs
    first_places, second_places = comparison.standard_scores
    low, high = difference.interval if difference and difference.interval else (None, None)
    overall: Record = {
        "first": comparison.first_name,
        "second": comparison.second_name,
        "first_r": first.correlation.r,
        "second_r": second.correlation.r,
        "difference_in_r": difference.value if difference else None,
        "interval_low": low,
        "interval_high": high,
        "r_with_each_other": comparison.r_between,
        "study": study.title,
        "poll_title": poll.title if poll else None,
        "poll_source": notes.cite(poll) if poll else None,
        "note": joined(comparison.basis, *comparison.methods),
        "first_miss": comparison.misses[0],
        "second_miss": comparison.misses[1],
    }
    return _records_for_excel(
        {
            **_names(study, pair),
            "first_score": first.scores[pair],
            "second_score": second.scores[pair],
            "first_standardised": first_places.get(pair),
            "second_standardised": second_places.get(pair),
            "warmer_in": comparison.warmer_side(pair),
            "poll": first.polled.get(pair),
            **overall,
        }
        for pair in comparison.shared
    )


def scoreboards_csv(boards: Sequence[Scoreboard]) -> bytes:
    return _records_for_excel(
        {
            "study": board.study.title,
            "poll": board.poll.title if board.poll else None,
            "name": result.name,
            "origin": result.origin,
            "measure": result.measure.title,
            "questions": result.question_set,
            "r": result.correlation.r,
            "ordinary_p": result.correlation.p,
            "complete": "no" if result.incomplete else "yes",
            "note": joined(_note(result), wording_note(result)),
            "poll_source": notes.cite(board.poll) if board.poll else None,
            "scoring": result.scorer,
            "miss": result.accuracy.miss if result.accuracy else None,
            "guess_miss": result.accuracy.guess_miss if result.accuracy else None,
        }
        for board in boards
        for result in board.results
    )


def filling_csv(filling: Filling) -> bytes:
    """The poll reader sets aside the rows whose kind is "forecast"."""
    poll, reference = filling.poll, filling.reference
    by_model = joined(notes.whose(reference), notes.departure_note(reference)) if reference else ""
    caveat, records = filling.caveat, list[Record]()
    for pair, value in poll.values.items():
        figures: Record = {"kind": "polled", "value": value, "low": None, "high": None}
        records.append(_names(filling.study, pair) | figures | {"note": notes.cite(poll)})
    for pair, forecast in filling.forecasts.items():
        figures = {"kind": "forecast", "value": forecast.value, "low": forecast.low, "high": forecast.high}
        note = joined(filling.describe(pair), caveat, by_model if pair in filling.with_model else "")
        records.append(_names(filling.study, pair) | figures | {"note": note})
    return _records_for_excel(records)


def poll_csv(values: Mapping[Pair, float]) -> str:
    text, rows = io.StringIO(), ((*map(_as_text, pair), value) for pair, value in values.items())
    csv.writer(text, lineterminator="\n").writerows([("from", "to", "value"), *rows])
    return text.getvalue()


def blank_poll_csv(study: Study) -> bytes:
    return _records_for_excel(_names(study, pair) | {"value": None} for pair in study.pairs())


def for_excel(header: Iterable[str], rows: Iterable[Iterable[Value]]) -> bytes:
    text = io.StringIO()
    # Excel in much of Europe splits on semicolons, so there only quotes keep "a;=1+1" from becoming a formula.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in (header, *rows))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _records_for_excel(records: Iterable[Record]) -> bytes:
    rows = list(records)
    return for_excel(rows[0] if rows else ("from", "to"), (row.values() for row in rows))


def _names(study: Study, pair: Pair) -> Record:
    return {"from": study.by_code[pair.rater].name, "to": study.by_code[pair.target].name}


def _provenance(result: Result) -> Record:
    return {
        "model": result.label,
        "study": result.study.title,
        "scorer": result.scorer,
        "note": _note(result),
        "measure": result.measure.title,
    }


def _note(result: Result) -> str:
    recalled = "The model has probably read this poll." if result.seems_recalled else ""
    return joined(notes.whose(result), notes.departure_note(result), result.caveat, recalled, *warnings_about(result))


def _as_text(value: Value) -> Value:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
