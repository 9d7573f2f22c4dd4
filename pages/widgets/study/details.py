"""Study's tabs: every answer, the poll beside the model, where it is wrong, and whether that could be chance."""

import math
from collections.abc import Sequence

import streamlit as st

from core.charts import bars, heatmap
from core.results.gaps import ALLOWED_FOR, BACKWARDS, gaps_of
from core.results.result import Result, Row
from core.results.sentences import format_r, verdict_on
from core.results.trust import assess, breakdowns, finer_checks
from core.words import count

from .. import link, live, text
from ..asking.running import RunControls
from ..results import answers, charts
from . import filling
from .selection import Selection

_ON_A_PAGE = 20
_EVERY = ""
_ORDERS = {"asked": "As they were asked", "warmest": "The warmest first", "coldest": "The coldest first"}


def show(result: Result, chosen: Selection) -> list[RunControls]:
    """Return the runs whose progress and Stop stand in the open tab."""
    can_judge = bool(result.poll and result.scores and not result.unscored)
    tabs = {}
    if result.rows:
        tabs["answers"] = "Every answer"
    if result.poll:
        tabs["poll"] = "Beside the poll" if result.scores else "The poll"
    if can_judge:
        tabs["wrong"] = "Where it is wrong"
    if result.poll:
        tabs["fill"] = "Fill in the poll"
    if can_judge:
        tabs["chance"] = "Could it be chance?"
    if not tabs:
        return []
    tab = chosen.tab if chosen.tab in tabs else next(iter(tabs))
    with link.tabs("tab", tabs, tab), text.explained():
        if tab == "answers":
            _every_answer(result, chosen.filters)
        elif tab == "poll":
            _beside_the_poll(result)
        elif tab == "wrong":
            _where_it_is_wrong(result)
        elif tab == "chance":
            _could_it_be_chance(result)
        else:
            return [filling.show(result, chosen)]
    return []


def _every_answer(result: Result, filters: dict[str, str]) -> None:
    assert result.run
    study, measure = result.study, result.measure
    codes = {code for pair in result.pairs for code in pair}
    groups = {_EVERY: "Every group"} | {group.code: group.name for group in study.groups if group.code in codes}
    group = filters["group"] if filters["group"] in groups else _EVERY
    example = next((pair for pair in result.pairs if group in pair), result.pairs[0])
    questions = {_EVERY: "Every question"}
    questions |= {name: measure.question(study, asked, example) for name, asked in result.run.plan.wording.items()}
    question = filters["question"] if filters["question"] in questions else _EVERY
    order = filters["order"] if filters["order"] in _ORDERS else "asked"

    rows = [row for row in result.rows if group == _EVERY or group in row.question.pair]
    rows = _in_order([row for row in rows if question in (_EVERY, row.question.template)], order)
    pages = max(1, math.ceil(len(rows) / _ON_A_PAGE))
    page = link.whole_number("page", 1, pages)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        link.select("Group", "group", groups, group, link.setting("group", ["page"]))
        link.select("Questions like", "question", questions, question, link.setting("question", ["page"]))
        link.select("Order", "order", _ORDERS, order, link.setting("order", ["page"]))
        link.number(f"Page (1 to {pages})", "page", page, pages, width=130)
    first = (page - 1) * _ON_A_PAGE
    shown = rows[first : first + _ON_A_PAGE]
    text.small(f"These are {first + 1:,} to {first + len(shown):,} of {count(len(rows), 'answer')}." if rows else "")
    answers.show_cards(answers.card(row, result) for row in shown)


def _in_order(rows: Sequence[Row], order: str) -> list[Row]:
    if order == "asked":
        return list(rows)
    scored = sorted((row for row in rows if row.score is not None), key=lambda row: row.score or 0)
    if order == "warmest":
        scored.reverse()
    return [*scored, *(row for row in rows if row.score is None)]


def _beside_the_poll(result: Result) -> None:
    assert result.poll
    with st.grid(2, min_column_width=heatmap.least_width(result.pairs), gap="large"):
        if result.scores:
            charts.show(heatmap.of_model(result), "model", charts.open_pair)
        charts.show(heatmap.of_poll(result.study, result.pairs, result.poll), "poll", charts.open_pair)


def _where_it_is_wrong(result: Result) -> None:
    if not (gaps := gaps_of(result)):
        text.lead("The poll has too few groups or respondents to say where the model is wrong.")
        return
    with st.grid(2, min_column_width=heatmap.least_width(result.pairs), gap="large"):
        with st.container():
            text.lead(gaps.summary)
            text.bullets(gaps.leans[1:])
            text.small(ALLOWED_FOR)
            if backwards := gaps.backwards:
                text.heading("Pairs that it gets backwards")
                text.small(BACKWARDS)
                text.bullets(backwards)
        charts.show(heatmap.of_gaps(gaps), "gaps", charts.open_pair)


def _could_it_be_chance(result: Result) -> None:
    trust = assess(result)
    text.lead(trust.verdict)
    if trust.beats_chance and verdict_on(result.accuracy):
        st.text("Agreeing is easier than being close: it is not clearly closer to the poll than a blind guess is.")
    for column, check in zip(st.columns(3, border=True), trust.checks, strict=True):
        with column:
            text.heading(f"{check.label} {check.value}.")
            st.text(check.meaning)
    with (more := st.expander("More checks, for statisticians", key="more_checks", on_change="rerun")):
        if not more.open:
            return
        text.table(("Check", "Result", "What it means"), finer_checks(trust))
        left, right = st.columns(2, gap="large")
        with left:
            if trust.permutations:
                charts.show(bars.of_shuffles(trust.permutations), "chance")
        with right:
            for choice, rs in breakdowns(result, live.WAIT_LIMIT).items():
                text.table((choice, "r"), ((name, format_r(r)) for name, r in rs.items()))
