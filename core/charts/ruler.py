"""One pair on a scale, a line for each mark, each named where it stands."""

import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from ..results.pair.marks import Drawing, Mark
from .chart import BLUE, GREY, INK, ORANGE, Chart, Spec, bare_spec, patched

_LINE_HEIGHTS = 31, 42  # the least and the most
_PLOT_HEIGHT = 345
_HEADING_LINES = 0.8
_LABEL_CHARACTERS = 56  # fits a phone
_CHARACTER_WIDTH = 6.1  # on average, in pixels
NOTE_CHARACTERS = 116
_AROUND_THE_PLOT = 60
_TAKEN_BY_EXPORTS = 150


def on_a_page(drawing: Drawing, alt_text: str) -> Chart:
    rows, line = [], 0.0
    for mark in drawing.marks:
        line += _HEADING_LINES if mark.kind == "heading" else 1
        rows.append(_row(mark, line))
    if drawing.guide is not None:
        rows.append(_row(Mark("other", "", drawing.guide), 0) | {"kind": "guide"})
    title = drawing.poll.unit if drawing.poll and drawing.poll.unit else drawing.scale_title  # the text names the poll
    axis: Spec = {"title": textwrap.wrap(title, _LABEL_CHARACTERS), "tickCount": 5}
    if not drawing.poll:
        axis |= {"values": [0, 0.5, 1], "labelExpr": "['coldest', 'average', 'warmest'][2 * datum.value]"}
    encoding = {"x": {"scale": {"domain": drawing.scale}, "axis": axis}, "y": {"scale": {"domain": [line + 0.4, 0.2]}}}
    least, most = (line * each for each in _LINE_HEIGHTS)
    height = round(max(least, min(most, _PLOT_HEIGHT))) + _AROUND_THE_PLOT
    return Chart(rows, patched(_spec(), {"encoding": encoding, "height": height}), alt_text)


def for_publishing(drawing: Drawing, title: str, notes: Sequence[str]) -> Chart:
    """With the finding above it, and a line for each note below."""
    chart = on_a_page(drawing, title)
    heading = {"text": textwrap.wrap(title, 60), "anchor": "start", "fontSize": 17, "lineHeight": 22, "offset": 14}
    below = 52 + 16 * len(chart.spec["encoding"]["x"]["axis"]["title"])
    lines = [textwrap.shorten(note, NOTE_CHARACTERS, placeholder="…") for note in notes]
    footnotes = {
        "data": {"values": [{}]},
        "mark": {"type": "text", "text": lines, "align": "left", "dy": below, "fontSize": 10, "lineHeight": 14},
        "encoding": {"x": {"value": 0}, "y": {"value": "height"}},
    }
    height = chart.spec["height"] - _AROUND_THE_PLOT + _TAKEN_BY_EXPORTS
    return Chart(
        chart.rows, chart.spec | {"title": heading, "height": height, "layer": [*chart.spec["layer"], footnotes]}, title
    )


def _row(mark: Mark, line: float) -> dict[str, Any]:
    low, high = mark.range or (mark.point or 0.0, mark.point or 0.0)
    label = mark.label if len(mark.label) <= _LABEL_CHARACTERS else f"{mark.label[: _LABEL_CHARACTERS - 1]}…"
    return {
        "kind": mark.kind,
        "line": line,
        "label": label,
        "whole_label": mark.label,
        "at": float((low + high) / 2 if mark.point is None else mark.point),
        "has_point": mark.point is not None,
        "low": float(low),
        "high": float(high),
    }


@cache
def _spec() -> Spec:
    marks = alt.Chart().transform_filter("datum.kind != 'heading' && datum.kind != 'guide'")
    kinds = ["model", "poll", "other"]
    colour = alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[BLUE, ORANGE, GREY]), legend=None)
    shape = alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["circle", "diamond", "circle"]), legend=None)
    tooltip = alt.Tooltip("whole_label:N", title=" ")

    guide = alt.Chart().transform_filter("datum.kind == 'guide'").mark_rule(color=BLUE, opacity=0.5, aria=False)
    headings = alt.Chart().transform_filter("datum.kind == 'heading'")
    ranges = marks.transform_filter("datum.high > datum.low").mark_rule(strokeWidth=9, opacity=0.4, aria=False)
    points = marks.transform_filter("datum.has_point").mark_point(filled=True, size=130, opacity=1, aria=False)
    # Centred above its mark, as far as the picture's edges allow.
    half = f"length(datum.label) * {_CHARACTER_WIDTH / 2}"
    nudge = f"clamp(scale('x', datum.at), {half}, max({half}, width - {half})) - scale('x', datum.at)"
    labels = marks.mark_text(dx=alt.expr(nudge), dy=-14, fontSize=13, color=INK)
    layers = alt.layer(
        guide.encode(y=alt.value(0), y2=alt.value("height")),
        headings.mark_text(align="left", dy=-3, fontSize=14, fontWeight="bold", color=INK).encode(
            x=alt.value(0), text="label:N"
        ),
        ranges.encode(x="low:Q", x2="high:Q", color=colour),
        points.encode(color=colour, shape=shape, tooltip=tooltip),
        labels.encode(text="label:N", tooltip=tooltip, description="whole_label:N"),
    )
    scale = alt.Scale(nice=False, zero=False)
    lines: Spec = {"grid": True, "gridColor": GREY, "gridOpacity": 0.18, "domain": True, "domainColor": GREY}
    axis = alt.Axis(labelFlush=True, labelFlushOffset=-3, **lines)
    return bare_spec(layers.encode(x=alt.X("at:Q", scale=scale, axis=axis), y=alt.Y("line:Q", scale=scale, axis=None)))
