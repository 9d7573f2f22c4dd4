"""One pair's place among others, in both directions: a line for each model, and one for the poll."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import altair as alt

from ..pairs import Pair
from ..results import notes
from ..results.pair.yardstick import Place, Yardstick
from ..study.study import Study
from .chart import BLUE, GREY, INK, ORANGE, Chart, Spec, bare_spec, heading, patched

_MOST_TICKS = 60
_LINE_HEIGHT = 88


def of_pair(yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> Chart:
    """`yardsticks` are those that have other pairs."""
    result = yardsticks[0].result
    study = result.study
    lines = []
    for yardstick in yardsticks:
        if yardstick.usual and yardstick.usual.place(directions[0]):
            lines.append((f"{yardstick.result.model}, this question", yardstick.scores, "+.2f"))
            lines.append((f"{yardstick.result.model}, the usual questions", yardstick.usual.scores, "+.2f"))
        else:
            lines.append((yardstick.result.label, yardstick.scores, "+.2f"))
    polled = next((yardstick for yardstick in yardsticks if any(map(yardstick.poll_place, directions))), None)
    if polled and result.poll:
        lines.append((f"Poll: {result.poll.title}", polled.poll_values, "g"))
    rows = [row for at, line in enumerate(lines) for row in _marks(at, *line, study, directions)]

    title = heading("Warmer than how many other pairs?", f"{result.measure.title}. {notes.NOT_A_SURVEY}.")
    spec = patched(_spec(), {"title": title, "height": 130 + _LINE_HEIGHT * len(lines)})
    drawn = [(study.describe(pair), at) for at, pair in enumerate(directions) if any(pair in line[1] for line in lines)]
    names = [name for name, _ in drawn]
    scales = {
        "color": {"scale": {"domain": names, "range": [(BLUE, ORANGE)[at] for _, at in drawn]}},
        "shape": {"scale": {"domain": names, "range": [("triangle-down", "triangle-up")[at] for _, at in drawn]}},
    }
    *under, points = spec["layer"]
    spec |= {"layer": [*under, patched(points, {"encoding": scales})]}
    return Chart(rows, spec, " ".join(yardstick.sentence(directions[0]) for yardstick in yardsticks))


def for_publishing(chart: Chart, title: str, small_print: Sequence[str]) -> Chart:
    """With all that must travel with it, in type that is still legible when the picture is as wide as a phone."""
    words = {
        "text": textwrap.wrap(title, 44),
        "subtitle": [line for note in small_print for line in textwrap.wrap(note, 64)],
        "fontSize": 21,
        "subtitleFontSize": 15,
        "subtitlePadding": 8,
        "offset": 18,
    }
    larger = {
        "axis": {"labelFontSize": 16, "titleFontSize": 16},
        "legend": {"labelFontSize": 17, "padding": 10},
        "text": {"fontSize": 17},
    }
    return Chart(chart.rows, patched(chart.spec, {"title": words, "config": larger}), chart.alt)


def _marks(
    line: int, label: str, values: Mapping[Pair, float], style: str, study: Study, directions: Sequence[Pair]
) -> list[dict[str, Any]]:
    blank = {"line": line, "share": 0.0, "text": "", "pair": "", "value": "", "side": 0}
    marks = [blank | {"kind": "label", "text": textwrap.shorten(label, 48, placeholder="…")}]
    rising = sorted(values, key=values.__getitem__)
    ticked = rising[:: len(rising) // _MOST_TICKS + 1]
    for pair in dict.fromkeys([*ticked, *(pair for pair in directions if pair in values)]):
        place = Place.of(pair, values)
        mark = blank | {"share": place.share, "pair": study.describe(pair), "value": format(values[pair], style)}
        marks.append(mark | {"kind": "other"})
        if pair in directions:
            side = -1 if pair == directions[0] else 1  # above the line or below it, so that neither hides the other
            marks.append(mark | {"kind": "ours", "side": side, "text": f"{place.above} of {place.others}"})
    return marks


@cache
def _spec() -> Spec:
    tooltip = [alt.Tooltip("pair:N", title="Pair"), alt.Tooltip("value:N", title="Score or poll figure")]
    labels, others, ours = (
        alt.Chart().transform_filter(f"datum.kind == '{kind}'") for kind in ("label", "other", "ours")
    )
    names = labels.mark_text(align="left", dy=-33, fontWeight="bold", color=INK).encode(text="text:N")
    ticks = others.mark_tick(color=GREY, size=10, thickness=2, opacity=1, aria=False).encode(tooltip=tooltip)
    counts = ours.mark_text(
        align=alt.expr("datum.share > 0.5 ? 'right' : 'left'"),
        dx=alt.expr("datum.share > 0.5 ? -13 : 13"),
        dy=alt.expr("datum.side * 15"),
        color=INK,
        aria=False,
    ).encode(text="text:N")
    legend = alt.Legend(title=None, orient="bottom", columns=1, offset=4, labelLimit=340, symbolSize=160)
    points = ours.mark_point(filled=True, size=300, opacity=1, yOffset=alt.expr("datum.side * 14")).encode(
        color=alt.Color("pair:N", legend=legend),
        shape=alt.Shape("pair:N", legend=legend),
        tooltip=tooltip,
        description="pair:N",
    )
    ends = alt.Axis(values=[0, 1], labelExpr="datum.value ? 'warmest' : 'coldest'", grid=False, labelFlush=True)
    spec = bare_spec(
        alt.layer(names, ticks, counts, points).encode(
            x=alt.X("share:Q", scale=alt.Scale(domain=[0, 1], padding=10), axis=ends, title=None),
            y=alt.Y("line:O", axis=None, scale=alt.Scale(type="point", padding=0.6)),
        )
    )
    return patched(spec, {"config": {"text": {"fontSize": 13}}})
