"""Results of one study as in the paper's Figure 3: r for each model and question set."""

import textwrap
from functools import cache

import altair as alt

from ..measures.measure import CUSTOM_SET
from ..measures.measures import MEASURES
from ..results import notes
from ..results.comparing.overview import Score, Scoreboard
from ..results.figures import format_p, format_r
from .chart import INK, ORANGE, Chart, Spec, bare_spec, click, heading, patched
from .labels import short_names

_NAME_CHARACTERS = 60
_LINE_CHARACTERS = 22
_LINE_HEIGHT = 14
_LEAST_ROW_HEIGHT = 40


def of_study(board: Scoreboard) -> Chart:
    short = short_names((score.name for score in board.scores), _NAME_CHARACTERS)
    lines = {score.row: _lines(short[score.name], score.origin) for score in board.scores}
    row_order, column_order = list(lines), _columns(board)
    rows = [
        {
            "id": score.result_id,
            "row": row_order.index(score.row),
            "name": "\n".join(lines[score.row]),
            "lift": (1 - len(lines[score.row])) * _LINE_HEIGHT / 2,
            "set": _column(score),
            "column": column_order.index(_column(score)),
            "r": score.r or 0.0,
            "figure": "–" if score.r is None else format_r(score.r),
            "remark": score.remark,
            "described": _describe(score),
            "method": score.method,
            "p": format_p(score.p),
        }
        for score in board.scores
    ]
    against = f"r with {board.poll.title}." if board.poll else "No poll, so no r."
    title = heading(board.study.title, against, *_measures_by_column(board), f"{notes.NOT_A_SURVEY}.")
    row_height = max(_LEAST_ROW_HEIGHT, 8 + _LINE_HEIGHT * max(map(len, lines.values())))
    height = 64 + 16 * len(title["subtitle"]) + row_height * len(lines)
    described = f"Grid for {board.study.title}. {against} {'; '.join(map(_describe, board.scores))}"
    return Chart(rows, patched(_spec(), {"title": title, "height": height}), described)


def _column(score: Score) -> str:
    return score.measure.set_title(score.question_set)


def _columns(board: Scoreboard) -> list[str]:
    every = [title for measure in MEASURES.values() for title in measure.set_titles.values()]
    chosen = [_column(score) for score in board.scores if score.question_set == CUSTOM_SET]
    return list(dict.fromkeys([*every, *chosen]))


def _lines(name: str, origin: str) -> list[str]:
    return textwrap.wrap(f"{name} ({origin})", _LINE_CHARACTERS, break_on_hyphens=False)


def _describe(score: Score) -> str:
    return f"{score.row}, {score.asking}: r = {format_r(score.r)}"


def _measures_by_column(board: Scoreboard) -> list[str]:
    columns: dict[str, list[str]] = {}
    for column in _columns(board):
        for title in dict.fromkeys(score.measure.title for score in board.scores if _column(score) == column):
            columns.setdefault(title, []).append(column)
    if len(columns) == 1:
        return [f"{title}." for title in columns]
    return [f"{', '.join(sets)}: {title.lower()}." for title, sets in columns.items()]


@cache
def _spec() -> Spec:
    columns = alt.X(
        "set:N",
        sort=alt.EncodingSortField("column", "min"),
        scale=alt.Scale(paddingInner=0.1),
        axis=alt.Axis(orient="top", labelAngle=0, labelOverlap=False, title=None, ticks=False, domain=False),
    )
    tooltip = [
        alt.Tooltip("described:N", title="Result"),
        alt.Tooltip("method:N", title="Method"),
        alt.Tooltip("p:N", title="Ordinary p"),
    ]
    base, pointer = alt.Chart().encode(x=columns, tooltip=tooltip), alt.expr("datum.id ? 'pointer' : 'default'")
    squares = base.mark_rect(stroke=ORANGE, cursor=pointer).encode(
        color=alt.Color("r:Q", scale=alt.Scale(scheme="blueorange", domain=[-1, 1], reverse=True), legend=None),
        strokeWidth=alt.when("datum.id").then(alt.value(2)).otherwise(alt.value(0)),
        description="described:N",
    )
    text: Spec = {"color": alt.expr("abs(datum.r) > 0.7 ? 'white' : 'black'"), "aria": False, "cursor": pointer}
    figures = base.mark_text(dy=alt.expr("datum.remark ? -6 : 0"), fontSize=14, fontWeight="bold", **text)
    remarks = base.mark_text(dy=9, fontSize=10, **text)
    # Marks, not an axis: an axis would cut long names, and can't centre several lines.
    once_a_row = alt.Chart().transform_aggregate(groupby=["row", "name", "lift"], squares="count()")
    names = once_a_row.mark_text(
        x=-6, dy=alt.expr("datum.lift"), align="right", lineBreak="\n", lineHeight=_LINE_HEIGHT, fontSize=12, color=INK
    )
    layers = alt.layer(
        squares.add_params(click("id")),
        figures.encode(text="figure:N"),
        remarks.encode(text="remark:N"),
        names.encode(text="name:N", description="name:N"),
    )
    return bare_spec(layers.encode(y=alt.Y("row:O", scale=alt.Scale(paddingInner=0.1), axis=None)))
