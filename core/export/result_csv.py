"""One result as spreadsheets: a row for each answer, or for each pair."""

from ..results import notes
from ..results.result import Result
from ..results.warnings import warnings_about
from ..statistics.correlation import standard_scores
from .spreadsheets import Value, for_excel, records_for_excel


def answers_csv(result: Result) -> bytes:
    names, provenance = result.study.by_code, _provenance(result)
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
            *provenance.values(),
        )
        for row in result.rows
    )
    return for_excel([*header, *provenance], rows)


def pairs_csv(result: Result) -> bytes:
    names, poll, provenance = result.study.by_code, result.poll, _provenance(result)
    model_places, poll_places = standard_scores(result.scores, result.polled)
    rows: list[dict[str, Value]] = [
        {
            "from": names[pair.rater].name,
            "to": names[pair.target].name,
            "score": result.scores.get(pair),
            "answers": result.tally(pair),
            "poll": result.polled.get(pair),
            "poll_unit": poll.unit if poll else None,
            "poll_source": notes.cite(poll) if poll else None,
            **provenance,
            # Last, so that the other columns stay where people's scripts expect them.
            "gap": model_places[pair] - poll_places[pair] if pair in model_places else None,
            "predicted": result.accuracy.model.held_out.get(pair) if result.accuracy else None,
            "respondents": poll.counts.get(pair) if poll else None,
        }
        for pair in result.pairs
    ]
    return records_for_excel(rows)


def _provenance(result: Result) -> dict[str, str]:
    """On every row, so that a row copied elsewhere still says what it is."""
    return {
        "model": result.label,
        "study": result.study.title,
        "scorer": result.scorer,
        "note": " ".join([f"{notes.NOT_A_SURVEY}.", notes.method_note(result), *warnings_about(result)]),
        "measure": result.measure.title,
    }
