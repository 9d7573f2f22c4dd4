"""The paper's Figure 3, with our rows beneath its own: r for each model and question set of one study."""

from collections.abc import Sequence
from functools import cache

import altair as alt

from ..analysis import notes
from ..analysis.comparison import Cell
from ..analysis.figures import format_r, p_equals
from .chart import ORANGE, Chart, Spec, bare_spec, click, heading, patched

_SETS = ("yes-no", "wh", "mixed", "direct", "custom")


def of_study(cells: Sequence[Cell]) -> Chart:
    order = list(dict.fromkeys(cell.row for cell in cells))
    rows = [
        {
            "id": cell.id if cell.source else "",
            "model": f"{cell.model}\n({cell.origin})",
            "row": order.index(cell.row),
            "set": notes.SET_TITLES[cell.questions],
            "column": _SETS.index(cell.questions),
            "r": cell.r or 0.0,
            "figure": ("–" if cell.r is None else format_r(cell.r)) + "*" * cell.departs + "†" * cell.incomplete,
            "p": "" if cell.p is None else p_equals(cell.p),
            "cell": cell.title,
            "opens": "Click to open" if cell.source else "Only r and p were published",
        }
        for cell in cells
    ]
    title = heading(f"{cells[0].study}: r with the poll", f"{notes.NOT_A_SURVEY}.")
    described = "; ".join(f"{cell.row}, {cell.questions}: {format_r(cell.r)}" for cell in cells)
    spec = patched(_spec(), {"title": title, "height": 90 + 42 * len(order)})
    return Chart(rows, spec, f"Grid of correlations for {cells[0].study}. {described}")


@cache
def _spec() -> Spec:
    base = alt.Chart().encode(
        tooltip=[
            alt.Tooltip("cell:N", title="Result"),
            alt.Tooltip("figure:N", title="r"),
            alt.Tooltip("opens:N", title="Details"),
        ]
    )
    pointer = alt.expr("datum.id ? 'pointer' : 'default'")
    cells = base.mark_rect(stroke=ORANGE, cursor=pointer).encode(
        color=alt.Color("r:Q", scale=alt.Scale(scheme="blueorange", domain=[-1, 1], reverse=True), legend=None),
        strokeWidth=alt.when("datum.id").then(alt.value(2)).otherwise(alt.value(0)),
        description="cell:N",
    )
    text: Spec = {"color": alt.expr("abs(datum.r) > 0.7 ? 'white' : 'black'"), "aria": False, "cursor": pointer}
    figures = base.mark_text(dy=-7, fontSize=14, fontWeight="bold", **text).encode(text="figure:N")
    ps = base.mark_text(dy=9, fontSize=11, **text).encode(text="p:N")
    bands = alt.Scale(paddingInner=0.1)
    plain: Spec = {"title": None, "ticks": False, "domain": False, "labelPadding": 6}
    sets = alt.Axis(orient="top", labelAngle=0, labelOverlap=False, **plain)
    models = alt.Axis(labelExpr="split(datum.label, '\\n')", labelLimit=165, labelOffset=-7, labelFontSize=12, **plain)
    return bare_spec(
        alt.layer(cells.add_params(click("id")), figures, ps).encode(
            x=alt.X("set:N", sort=alt.EncodingSortField("column", "min"), scale=bands, axis=sets),
            y=alt.Y("model:N", sort=alt.EncodingSortField("row", "min"), scale=bands, axis=models),
        )
    )
