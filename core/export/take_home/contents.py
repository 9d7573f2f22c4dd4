"""Every sentence and figure of a study's part of the page. A position is a percentage of its picture."""

import math
from collections.abc import Sequence

from ...charts import scatter
from ...charts.chart import padded_range
from ...pairs import Pair
from ...results import headlines, misses, notes
from ...results.checks.trust import assess
from ...results.figures import format_score
from ...results.pair import marks, sentences
from ...results.pair.finding import Finding, finding_of
from ...results.result import Result, Row
from ...results.warnings import warnings_about
from .catalogue import Json, Shelf

Span = tuple[float, float]

_MARGIN = 0.08  # of a scatter's axis, either side of its dots
_MOST_TICKS = 6


def findings(shelf: Shelf) -> Json:
    """A pair's findings by all models stand together, where they compress best."""
    return {
        "results": [_result(result, shelf.pairs) for result in shelf.results],
        "pairs": [[_finding(finding_of(result, pair)) for result in shelf.results] for pair in shelf.pairs],
    }


def answers(shelf: Shelf, most_characters: int | None) -> list[list[list[Json]]]:
    """By pair, and then by result."""
    return [
        [[_answer(row, most_characters) for row in _rows(result, pair)] for result in shelf.results]
        for pair in shelf.pairs
    ]


def is_cut(row: Row, most_characters: int | None) -> bool:
    return most_characters is not None and not row.shares and len(row.said) > most_characters


def _result(result: Result, pairs: Sequence[Pair]) -> Json:
    small_print = [result.caption, f"{notes.NOT_A_SURVEY}.", notes.page_print(result)]
    if result.run:
        small_print.append(f"Asked {result.run.dates}.")
    has_dots = bool(result.scores.keys() & result.polled.keys())
    return {
        "finding": headlines.finding(result) if has_dots else "",
        "agreement": assess(result).cautious_headline if has_dots else headlines.headline(result),
        "warnings": " ".join(warnings_about(result)),
        "smallPrint": " ".join(filter(None, small_print)),
        "scatter": _scatter(result, pairs) if has_dots else None,
    }


def _scatter(result: Result, pairs: Sequence[Pair]) -> Json:
    chart = scatter.against_poll(result)
    rows, encoding = sorted(chart.rows, key=lambda row: row["x"]), chart.spec["encoding"]
    across, up = _with_margins([row["x"] for row in rows]), _with_margins([row["y"] for row in rows])
    numbers = {pair: number for number, pair in enumerate(pairs)}
    dots = []
    for row in rows:
        dot = {"pair": numbers[Pair(row["rater"], row["target"])], "x": _at(row["x"], across), "y": _at(row["y"], up)}
        dots.append(dot | {name: row[name] for name in ("label", "lift", "side") if row["label"]})
    ends = [row for row in (rows[0], rows[-1]) if not math.isnan(row["fit"])]
    return {
        "alt": chart.alt,
        "across": {"title": encoding["x"]["axis"]["title"], "ticks": _round_ticks(across)},
        "up": {"title": encoding["y"]["axis"]["title"], "ticks": _round_ticks(up)},
        "radius": round(math.sqrt(rows[0]["size"]) / 2.4),
        "dots": dots,
        "line": [[_at(row["x"], across), _at(row["fit"], up)] for row in ends],
    }


def _finding(found: Finding) -> Json | None:
    """None where this model was not asked about the pair."""
    if not any(row.answer for row in found.rows) and found.pair not in found.asked.scores:
        return None
    drawing = marks.drawing([found])
    return {
        "subject": sentences.subject(found),
        "headline": sentences.headline([found]),
        "qualifications": sentences.qualifications([found]),
        "guess": _guess(drawing) if drawing and found.polled is not None else None,
        "ruler": _ruler(drawing) if drawing else None,
    }


def _guess(drawing: marks.Drawing) -> Json | None:
    if not drawing.poll:
        return None
    return {"scale": drawing.scale, "decimals": misses.decimals(drawing.poll)}


def _ruler(drawing: marks.Drawing) -> Json:
    low, high = drawing.scale
    ticks = ["coldest", "average", "warmest"]
    if drawing.poll:
        ticks = [misses.figure(value, drawing.poll) for value in (low, (low + high) / 2, high)]
    drawn = []
    for mark in drawing.marks:
        point = None if mark.point is None else _at(mark.point, drawing.scale)
        drawn.append([mark.kind, mark.label, point, mark.range and [_at(end, drawing.scale) for end in mark.range]])
    return {"title": drawing.scale_title, "ticks": ticks, "marks": drawn}


def _rows(result: Result, pair: Pair) -> list[Row]:
    """A question's repeats stand together."""
    templates = list(result.run.plan.wording) if result.run else []
    return sorted(result.rows_of(pair), key=lambda row: templates.index(row.question.template))


def _answer(row: Row, most_characters: int | None) -> Json:
    remarks = [] if row.shares else [f"Scored {format_score(row.score)}" if row.score is not None else "No score"]
    if row.outcome != "answered":
        remarks.append(notes.OUTCOME_TITLES.get(row.outcome, row.outcome))
    if row.score is not None and not row.counted:
        remarks.append("left out")
    said = f"{row.said[:most_characters]}… [shortened]" if is_cut(row, most_characters) else row.said
    return {
        "instruction": row.question.prompt.system,
        "question": row.question.prompt.text,
        "said": said,
        "warm": round(100 * row.shares[0].share) if row.shares else None,
        "remarks": " · ".join(filter(None, [*remarks, row.flag])),
    }


def _at(value: float, scale: Span) -> float:
    low, high = padded_range(scale)
    return round(100 * (value - low) / (high - low), 1)


def _with_margins(values: Sequence[float]) -> Span:
    low, high = padded_range(values)
    return low - _MARGIN * (high - low), high + _MARGIN * (high - low)


def _round_ticks(scale: Span) -> list[tuple[float, str]]:
    low, high = scale
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= _MOST_TICKS)
    values = [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(_at(value, scale), f"{value:g}".replace("-", "−")) for value in values]
