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

PLOT_WIDTH = 500


def main_charts(result: Result) -> dict[str, Chart]:
    """By name, the chief one first. Their notes must stand beside them."""
    if len(result.pairs) == 1 and result.run:
        return {"Scores by question": spread.by_template(result)}
    charts = {"Scatter": scatter.against_poll(result)} if result.poll else {}
    charts["Model heatmap"] = heatmap.of_model(result).with_footnotes([f"{notes.NOT_A_SURVEY}."])
    if result.poll:
        charts["Poll heatmap"] = heatmap.of_poll(result.study, result.pairs, result.poll)
    if gaps := gaps_of(result):
        charts["Heatmap of misses"] = heatmap.of_gaps(result, gaps).with_footnotes([f"{notes.NOT_A_SURVEY}."])
    return charts


def charts_of(result: Result) -> dict[str, Chart]:
    """A result's charts by name, each with the notes that must travel with it."""
    charts = main_charts(result)
    method = [notes.how_made(result), *warnings_about(result)]
    footnotes = dict.fromkeys(charts, method)
    if result.poll and "Scatter" in charts:
        source = f"Source: {notes.cite(result.poll)}"
        footnotes["Scatter"] = [finding(result), assess(result).cautious_headline, *method, source]
        footnotes["Poll heatmap"] = [source]
        if gaps := gaps_of(result):
            of_misses = [gaps.sentence, UNIT_NOTE, notes.wording_note(result), *method, source]
            footnotes["Heatmap of misses"] = of_misses
            for title, chart in ranking.of_gaps(result, gaps).items():
                charts[title], footnotes[title] = chart, [*of_misses, f"{notes.NOT_A_SURVEY}."]
    return {name: chart.with_footnotes(footnotes[name]) for name, chart in charts.items()}


def svg(chart: Chart, width: int = PLOT_WIDTH) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(_whole(chart, width), allowed_base_urls=[])


def png(chart: Chart) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(_whole(chart, PLOT_WIDTH), scale=2, allowed_base_urls=[])


def least_width(chart: Chart) -> int:
    """Of its plot. Any narrower, and a heatmap's column labels would run into each other."""
    return int(chart.spec.get("usermeta", {}).get("least_width", 0))


def _whole(chart: Chart, width: int) -> Any:
    size = {"width": max(width, least_width(chart)), "height": max(chart.spec["height"] - 150, 180)}
    return _drawable(chart.spec | size | {"background": "white", "padding": 16, "data": {"values": chart.rows}})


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
