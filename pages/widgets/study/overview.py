"""A study's first screen: what the model found, the plot, and answers beside it. A live run looks the same."""

from functools import partial

import streamlit as st

from core.charts import heatmap, scatter
from core.engine.runner import Runner
from core.pairs import Pair
from core.results import notes, sentences
from core.results.notes import NOTABLE_SHARE, warnings_about
from core.results.result import Result, Row
from core.results.trust import assess
from core.words import count, rtl_safe

from .. import text
from ..results import answers, charts

_ARRIVING = 3
_QUESTIONS_SHOWN = 4
_PANEL_HEIGHT = 400
_ANSWERS_FIRST_ON_A_PHONE = "<style>.st-key-overview .stHorizontalBlock { flex-wrap: wrap-reverse }</style>"


def while_it_runs(result: Result, clicked: Pair) -> None:
    """The statistics wait for the end. A clicked pair stands in the page, where it is kept up and covers nothing."""
    text.headline(sentences.headline_so_far(result))
    latest = _latest(result)
    picture, beside = st.columns(2, gap="large")
    is_open = clicked in result.pairs
    with picture:
        _picture(result, clicked if is_open else next((row.question.pair for row in latest), None), opens_inline=True)
    with beside:
        if is_open:
            _clicked(result, clicked, "Back to the arriving answers")
            return
        text.heading("Answers, as they arrive")
        answers.show_cards(answers.card(row, result, is_brief=True, is_lit=row is latest[0]) for row in latest)
        answers.legend(result)


def once_it_has_ended(result: Result, inline: Pair | None) -> None:
    """A pair that was opened while it ran stays where it was."""
    is_scored = not result.unscored
    text.headline(sentences.headline_so_far(result) if result.incomplete else sentences.headline(result))
    text.lead(sentences.what_was_asked(result), sentences.finding(result) if is_scored else "")
    for warning in warnings_about(result, NOTABLE_SHARE):
        text.warning(warning)
    if is_scored and not result.scores:
        text.heading("Some of its answers")
        answers.show_cards(answers.card(row, result, is_brief=True) for row in result.rows[:_ARRIVING])
        text.small(notes.small_print(result))
        return
    st.html(_ANSWERS_FIRST_ON_A_PHONE)
    picture, beside = st.container(key="overview").columns(2, gap="large")
    with picture:
        _picture(result, inline, opens_inline=inline is not None)
        how_to_read = "Each dot is one pair." if result.poll else "Each square is one pair."
        agreement = assess(result).agreement if is_scored and result.poll else ""
        text.small(how_to_read, "Click it to read the answers." if result.run else "", agreement)
    with beside:
        if inline:
            _clicked(result, inline, "Close this pair")
        elif result.rows and result.scores:
            _two_of_its_answers(result)
        text.small(notes.small_print(result))


def before_it_runs(result: Result, runner: Runner) -> None:
    if not runner.source.can_ask:
        text.headline("This was not recorded, and this model can't be asked here.")
        text.lead("Choose other groups, or another model.")
        return
    text.headline(f"What will {rtl_safe(result.name)} say? Run the study to see.")
    pairs = f"It will be asked about {count(len(result.pairs), 'pair')} of groups."
    if result.poll:
        text.lead(pairs, f"Each becomes a dot, set against a real poll: {result.poll.title}.")
    else:
        text.lead(pairs, sentences.headline(result))
    if result.poll and result.measure.gives_figures and not result.poll.scale:
        text.warning(sentences.NO_SCALE)
    first = [question for question in runner.plan.questions if question.pair == result.pairs[0]]
    text.heading("Some of the questions")
    asked_once = [question for question in first if question.prompt.repeat == 1]
    answers.show_cards(answers.waiting_card(question, result) for question in asked_once[:_QUESTIONS_SHOWN])


def _picture(result: Result, lit: Pair | None, opens_inline: bool) -> None:
    chart = scatter.against_poll(result, lit=lit) if result.poll else heatmap.of_model(result)
    charts.show(chart, "main", partial(charts.open_pair, is_inline=opens_inline))


def _clicked(result: Result, pair: Pair, way_back: str) -> None:
    st.button(way_back, icon=":material/arrow_back:", on_click=answers.close_pair)
    with st.container(height=_PANEL_HEIGHT, border=False):
        answers.about_pair(result, pair)


def _latest(result: Result) -> list[Row]:
    """Return the newest answers first."""
    assert result.run
    rows = {row.question.prompt: row for row in result.rows}
    return [rows[prompt] for prompt in list(result.run.answers)[-_ARRIVING:]][::-1]


def _two_of_its_answers(result: Result) -> None:
    """Quote the highest and the lowest dot, which the plot names."""
    plotted = {pair: score for pair, score in result.scores.items() if pair in result.polled} or result.scores
    for end, furthest in (("warmest", max), ("coldest", min)):
        pair = furthest(plotted, key=plotted.__getitem__)
        row = furthest((row for row in result.rows_of(pair) if row.counted), key=lambda row: row.score or 0)
        text.heading(f"The {end} answer about its {end} pair")
        poll = sentences.what_the_poll_found(result, pair) if result.poll else ""
        answers.show_cards([answers.card(row, result, is_brief=True, note=poll)])
    answers.legend(result)
