"""Results of one study as in the paper's Figure 3: r for each model and question set."""

import textwrap
from functools import cache

import altair as alt

from ..measures.measure import CUSTOM_SET, Measure
from ..measures.measures import MEASURES
from ..results import notes
from ..results.comparing.overview import Scoreboard
from ..results.figures import format_p, format_r
from ..results.headlines import finding
from ..results.misses import figure
from ..results.result import Result
from ..words import isolated, unused
from .chart import INK, ORANGE, Chart, Spec, bare_spec, click, heading, patched
from .labels import short_names

Column = tuple[Measure, str]  # and the name of a question set

_NAME_CHARACTERS = 60
_LINE_CHARACTERS = 22
_LINE_HEIGHT = 14
_LEAST_ROW_HEIGHT = 40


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
    against = f"r with {board.poll.title}." if board.poll else "No poll, so no r."
    title = heading(board.study.title, against, *_how_scored(board, columns))
    row_height = max(_LEAST_ROW_HEIGHT, 8 + _LINE_HEIGHT * max(map(len, lines.values())))
    height = 64 + 16 * len(title["subtitle"]) + row_height * len(lines)
    described = f"Grid for {board.study.title}. {against} {'; '.join(str(row['described']) for row in rows)}"
    return Chart(rows, patched(_spec(), {"title": title, "height": height}), described)


def _cell(result: Result) -> Spec:
    r = result.correlation.r
    marks = ("*" if result.wording_chosen_here else "") + ("†" if result.run and notes.departures(result) else "")
    return {
        "id": result.id,
        "r": r or 0.0,
        "figure": "–" if r is None else format_r(r) + marks,
        "remark": "incomplete" if result.incomplete else _misses(result),
        "described": f"{isolated(result.name)} ({result.origin}), {result.asking}: r = {format_r(r)}",
        "method": f"{finding(result)} {notes.how_made(result)}".strip(),
        "p": format_p(result.correlation.p),
    }


def _misses(result: Result) -> str:
    accuracy, poll = result.accuracy, result.poll
    if not accuracy or not poll:
        return ""
    doubt = "?" if accuracy.is_unclear else ""
    return f"{figure(accuracy.model.miss, poll)} / {figure(accuracy.guess.miss, poll)}{doubt}"


def _columns(board: Scoreboard) -> dict[Column, str]:
    """Their titles, in order. Each measure has its own column for hand-picked questions."""
    present = {(result.measure, result.question_set) for result in board.results}
    every = [(measure, name) for measure in MEASURES.values() for name in (*measure.set_titles, CUSTOM_SET)]
    titles: dict[Column, str] = {}
    for measure, name in filter(present.__contains__, every):
        titles[measure, name] = unused(measure.set_title(name), titles.values(), "{} {}")
    return titles


def _lines(name: str, origin: str) -> list[str]:
    return textwrap.wrap(f"{name} ({origin})", _LINE_CHARACTERS, break_on_hyphens=False)


def _how_scored(board: Scoreboard, columns: dict[Column, str]) -> list[str]:
    notes_by_measure = []
    for measure in dict.fromkeys(measure for measure, _ in columns):
        titles = ", ".join(title for (owner, _), title in columns.items() if owner is measure)
        scorings = dict.fromkeys(result.scoring for result in board.results if result.measure is measure and result.run)
        scored = f", by {' or '.join(scorings)}" if scorings else ""
        notes_by_measure.append(f"{titles}: {measure.title.lower()}{scored}.")
    flattered = next((result for result in board.results if result.wording_chosen_here), None)
    if any(result.run and notes.departures(result) for result in board.results):
        notes_by_measure.append("† Departs from its method, such as in repeats.")
    if any(result.accuracy and result.accuracy.is_unclear for result in board.results):
        notes_by_measure.append("? Can't tell if it beats a guess.")
    return [*notes_by_measure, f"* {notes.wording_note(flattered)}" if flattered else ""]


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
    figures = base.mark_text(dy=alt.expr("datum.remark ? -6 : 0"), fontSize=13, fontWeight="bold", **text)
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
