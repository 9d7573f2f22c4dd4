"""Charts as PNG and SVG, each carrying its source and its departures from the method."""

import re
from typing import Any

from ..analysis import notes
from ..analysis.headlines import headline
from ..analysis.result import Result
from ..analysis.warnings import warnings_about
from ..charts import heatmap, scatter, spread
from ..charts.chart import Chart

_WIDTH = 620


def charts_of(result: Result) -> dict[str, Chart]:
    """A result's charts by name, each with the notes that must travel with it."""
    poll = result.poll
    method = [notes.how_made(result), *warnings_about(result)]
    source = [f"Source: {poll.source or poll.title} {poll.credit}"] if poll else []
    if len(result.pairs) == 1 and result.run:
        return {"Scores by question": spread.by_template(result).with_footnotes(method)}
    charts = {"Model heatmap": heatmap.of_model(result).with_footnotes(method)}
    if poll:
        charts = {
            "Scatter": scatter.against_poll(result).with_footnotes([headline(result), *method, *source]),
            **charts,
            "Poll heatmap": heatmap.of_poll(result.study, result.pairs, poll).with_footnotes(source),
        }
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
    return None if value != value else value
