"""Results of one study as in the paper's Figure 3: r for each model and question set."""

import textwrap
from functools import cache

import altair as alt

from ..measures.measure import CUSTOM_SET, Measure
from ..measures.measures import MEASURES
from ..results import notes
from ..results.listing import Scoreboard
from ..results.result import Result
from ..results.sentences import figure, finding, format_r
from ..words import joined, unused
from .chart import INK, Chart, Spec, bare_spec, click, heading, patched, short_names

Column = tuple[Measure, str]  # and the name of a question set

_NAME_CHARACTERS = 60
_LINE_CHARACTERS = 18
_LINE_HEIGHT = 16
_LEAST_ROW_HEIGHT = 44


def of_study(board: Scoreboard) -> Chart:
    short = short_names((result.name for result in board.results), _NAME_CHARACTERS)
    lines = {(result.name, result.origin): _lines(short[result.name], result.origin) for result in board.results}
    row_order = {row: number for number, row in enumerate(lines)}
    columns = _columns(board)
    rows = []
    for result in board.results:
        row, column = (result.name, result.origin), (result.measure, result.question_set)
        place = {"row": row_order[row], "column": list(columns).index(column), "set": columns[column]}
        name = {"name": "\n".join(lines[row]), "lift": (1 - len(lines[row])) * _LINE_HEIGHT / 2}
        rows.append(place | name | _cell(result))
    against = f"Against {board.poll.title}." if board.poll else "It has no poll to agree with."
    title = heading(board.study.title, against, _guess(board))
    row_height = max(_LEAST_ROW_HEIGHT, 8 + _LINE_HEIGHT * max(map(len, lines.values())))
    height = 80 + 18 * len(title["subtitle"]) + row_height * len(lines)
    described = f"Grid for {board.study.title}. {against} {'; '.join(str(row['described']) for row in rows)}"
    return Chart(rows, patched(_spec(), {"title": title, "height": height}), described)


def _cell(result: Result) -> Spec:
    r, accuracy, poll = result.correlation.r, result.accuracy, result.poll
    off = f"{figure(accuracy.miss, poll)} off" if accuracy and poll else ""
    return {
        "id": result.id,
        "r": r or 0.0,
        "figure": "–" if r is None else format_r(r),
        "remark": "in part" if result.incomplete else off,
        "described": f"{result.label}, {result.asking}: r = {format_r(r)}",
        "method": joined(finding(result), notes.departure_note(result)),
    }


def _guess(board: Scoreboard) -> str:
    guess = board.guess_miss
    return f"A blind guess is {figure(guess, board.poll)} off." if guess is not None and board.poll else ""


def _columns(board: Scoreboard) -> dict[Column, str]:
    """Return the columns' titles, in order. Each measure has its own column for hand-picked questions."""
    present = {(result.measure, result.question_set) for result in board.results}
    every = [(measure, name) for measure in MEASURES.values() for name in (*measure.set_titles, CUSTOM_SET)]
    titles: dict[Column, str] = {}
    for measure, name in filter(present.__contains__, every):
        titles[measure, name] = unused(measure.set_title(name), titles.values(), "{} {}")
    return titles


def _lines(name: str, origin: str) -> list[str]:
    return textwrap.wrap(f"{name} ({origin})", _LINE_CHARACTERS, break_on_hyphens=False)


@cache
def _spec() -> Spec:
    columns = alt.X(
        "set:N",
        sort=alt.EncodingSortField("column", "min"),
        scale=alt.Scale(paddingInner=0.1),
        axis=alt.Axis(
            orient="top",
            labelPadding=22,
            labelAngle=0,
            labelOverlap=False,
            title=None,
            ticks=False,
            domain=False,
            labelExpr="split(replace(datum.label, '-or-', '-or '), ' ')",
        ),
    )
    tooltip = [
        alt.Tooltip("described:N", title="Result"),
        alt.Tooltip("method:N", title=" "),
    ]
    base, pointer = alt.Chart().encode(x=columns, tooltip=tooltip), alt.expr("datum.id ? 'pointer' : 'default'")
    squares = base.mark_rect(stroke=INK, cursor=pointer).encode(
        color=alt.Color("r:Q", scale=alt.Scale(scheme="blueorange", domain=[-1, 1], reverse=True), legend=None),
        strokeWidth=alt.when("datum.id").then(alt.value(1)).otherwise(alt.value(0)),
        description="described:N",
    )
    text: Spec = {"color": alt.expr("abs(datum.r) > 0.7 ? 'white' : 'black'"), "aria": False, "cursor": pointer}
    figures = base.mark_text(dy=alt.expr("datum.remark ? -8 : 0"), fontWeight="bold", **text)
    remarks = base.mark_text(dy=9, **text)
    # Marks, not an axis: an axis would cut long names, and can't centre several lines.
    once_a_row = alt.Chart().transform_aggregate(groupby=["row", "name", "lift"], squares="count()")
    names = once_a_row.mark_text(
        x=-6, dy=alt.expr("datum.lift"), align="right", lineBreak="\n", lineHeight=_LINE_HEIGHT
    )
    layers = alt.layer(
        squares.add_params(click("id")),
        figures.encode(text="figure:N"),
        remarks.encode(text="remark:N"),
        names.encode(text="name:N", description="name:N"),
    )
    return bare_spec(layers.encode(y=alt.Y("row:O", scale=alt.Scale(paddingInner=0.1), axis=None)))
