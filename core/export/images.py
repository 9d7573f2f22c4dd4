"""Charts as PNG and SVG, each carrying its source and its departures from the method."""

import math
import re
from typing import Any

from ..charts import heatmap, ranking, scatter, spread
from ..charts.chart import Chart
from ..results import notes
from ..results.checks.gaps import UNIT_NOTE, gaps_of
from ..results.checks.trust import assess
from ..results.headlines import finding
from ..results.result import Result
from ..results.warnings import warnings_about

_WIDTH = 620


def charts_of(result: Result) -> dict[str, Chart]:
    """A result's charts by name, each with the notes that must travel with it."""
    poll = result.poll
    method = [notes.how_made(result), *warnings_about(result)]
    if len(result.pairs) == 1 and result.run:
        return {"Scores by question": spread.by_template(result).with_footnotes(method)}
    model_heatmap = heatmap.of_model(result).with_footnotes([*method, f"{notes.NOT_A_SURVEY}."])
    if not poll:
        return {"Model heatmap": model_heatmap}
    source = f"Source: {notes.cite(poll)}"
    charts = {
        "Scatter": scatter.against_poll(result).with_footnotes(
            [finding(result), assess(result).cautious_headline, *method, source]
        ),
        "Model heatmap": model_heatmap,
        "Poll heatmap": heatmap.of_poll(result.study, result.pairs, poll).with_footnotes([source]),
    }
    if gaps := gaps_of(result):
        footnotes = [gaps.sentence, UNIT_NOTE, notes.wording_note(result), *method, source, f"{notes.NOT_A_SURVEY}."]
        charts["Heatmap of misses"] = heatmap.of_gaps(result, gaps).with_footnotes(footnotes)
        for title, chart in ranking.of_gaps(result, gaps).items():
            charts[title] = chart.with_footnotes(footnotes)
    return charts


def svg(chart: Chart) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(_whole(chart), allowed_base_urls=[])


def png(chart: Chart) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(_whole(chart), scale=2, allowed_base_urls=[])


def _whole(chart: Chart) -> Any:
    size = {"width": _WIDTH - 120, "height": max(chart.spec["height"] - 150, 180), "background": "white", "padding": 16}
    return _drawable(chart.spec | size | {"data": {"values": chart.rows}})


def _drawable(value: Any) -> Any:
    """JSON has no NaN, and XML no control characters."""
    if isinstance(value, dict):
        return {key: _drawable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_drawable(item) for item in value]
    if isinstance(value, str):
        return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", "\ufffd", value)
    if isinstance(value, float) and math.isnan(value):
        return None
    return value
