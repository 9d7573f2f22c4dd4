"""Rows of dots on one scale, with a few of them picked out: a class's guesses, or every pair's odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import altair as alt

from .chart import BLUE, GREY, INK, ORANGE, Chart, Spec, bare_spec, heading, patched

_COLOURS, _SHAPES = (GREY, BLUE, ORANGE, INK), ("circle", "triangle-up", "square", "diamond")
_LANES = (0, 1, -1, 2, -2)  # so that equal values don't hide each other


@dataclass(frozen=True)
class Strip:
    label: str
    dots: Sequence[float]
    marks: Mapping[str, float]  # at most three, by their names in the legend


def strips(rows: Sequence[Strip], dot_name: str, axis: str, domain: Sequence[float], *titles: str) -> Chart:
    points = []
    for row in rows:
        for number, value in enumerate(sorted(row.dots)):
            lane = _LANES[number % len(_LANES)]
            points.append({"row": row.label, "value": value, "kind": dot_name, "lane": lane, "size": 90})
        for name, value in row.marks.items():
            points.append({"row": row.label, "value": value, "kind": name, "lane": 0, "size": 380})
    kinds = list(dict.fromkeys([dot_name, *(name for row in rows for name in row.marks)]))
    changes = {
        "title": heading(*titles),
        "height": 190 + 46 * len(rows),
        "encoding": {
            "x": {"axis": {"title": axis}, "scale": {"domain": list(domain)}},
            "y": {"scale": {"domain": [row.label for row in rows]}},
            "color": {"scale": {"domain": kinds, "range": _COLOURS[: len(kinds)]}},
            "shape": {"scale": {"domain": kinds, "range": _SHAPES[: len(kinds)]}},
        },
    }
    return Chart(points, patched(_spec(), changes), f"{titles[0]}. Dot plot with {len(rows)} rows: {', '.join(kinds)}.")


@cache
def _spec() -> Spec:
    legend = alt.Legend(title=None, orient="bottom")
    label_width = alt.expr("containerSize()[0] * 0.4 || 260")
    two_lines = "split(replace(datum.label, ' → ', ' →\\n'), '\\n')"
    points = alt.Chart().mark_point(filled=True, opacity=0.85)
    return bare_spec(
        alt.layer(points).encode(
            x=alt.X("value:Q", scale=alt.Scale(padding=14, nice=False), axis=alt.Axis(tickCount=5)),
            y=alt.Y("row:N", axis=alt.Axis(title=None, grid=True, labelLimit=label_width, labelExpr=two_lines)),
            yOffset=alt.YOffset("lane:Q", scale=alt.Scale(domain=[-4, 4])),
            size=alt.Size("size:Q", scale=None),
            color=alt.Color("kind:N", legend=legend),
            shape=alt.Shape("kind:N", legend=legend),
            tooltip=[alt.Tooltip("kind:N", title="What"), alt.Tooltip("value:Q", title="Value", format=".3~g")],
        )
    )
