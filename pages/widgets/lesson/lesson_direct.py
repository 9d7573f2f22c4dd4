"""The Lesson's steps on the direct question: why tone and opinion differ, and why only ranks count."""

from statistics import fmean

import streamlit as st

from core.charts.strips import Strip, strips
from core.classroom.rounds.ranking import rank
from core.classroom.visitor import Visitor
from core.measures.measures import QUICKEST_MEASURE as DIRECT
from core.pairs import Pair
from core.results import notes
from core.results.figures import format_r
from core.results.result import Result, Row

from .. import text
from ..results import answers, charts
from . import notebook
from .lesson_step import columns, pick_pair, place_of, recorded


def ask_it_directly(visitor: Visitor, tone: Result) -> None:
    direct, poll = recorded(DIRECT, tone.study.id), tone.study.polls[0].values
    words, picture = columns()
    with words:
        st.text("A model can give bad news in a friendly tone, so now we allow one word only and read its odds.")
        pair = pick_pair(direct, _most_flattered(tone, direct))
        rows = [("The poll", place_of(pair, poll), "")]
        for result in (tone, direct):
            rows.append((result.measure.title, place_of(pair, result.scores), format_r(result.correlation.r)))
        text.table(("1st is warmest", "This pair", "r, all pairs"), rows)
    with picture:
        answers.show(direct.of_pair(pair))
        text.small(f"{direct.label}. {notes.NOT_A_SURVEY}.")
        notebook.short_answer(visitor.notebook, "tone")


def only_ranks_count(visitor: Visitor, tone: Result) -> None:
    direct = recorded(DIRECT, tone.study.id)
    words, picture = columns()
    with words:
        st.text("Reword the question, and the odds of every pair move together. So one figure alone means little.")
        pair = pick_pair(direct)
    rows, dots = [], []
    for number, asked in enumerate(direct.of_pair(pair).rows, 1):
        odds = _warm_odds(direct, asked)
        if pair in odds:
            figures = (
                f"{asked.shares[0].word} {odds[pair]:.0f}%",
                f"{fmean(odds.values()):.0f}%",
                place_of(pair, odds),
            )
            rows.append((f"{number}. {asked.question.prompt.text}", *figures))
            dots.append(Strip(f"Wording {number}", list(odds.values()), {"This pair": odds[pair]}))
    with picture:
        titles = ("The same pairs under each wording", f"{direct.caption} {notes.NOT_A_SURVEY}.")
        charts.show(strips(dots, "A pair", "Odds of the warm word (%)", (0, 100), *titles), "lesson_ranks")
        text.table(("Wording", "This pair", "Mean of all", "Its place"), rows)
        st.text('Never read "over 50%" as "they like them". Ask where the pair stands among the others.')


def _warm_odds(direct: Result, asked: Row) -> dict[Pair, float]:
    """In per cent, for every pair under this row's wording."""
    alike = [row for row in direct.rows if row.question.template == asked.question.template and row.shares]
    return {row.question.pair: 100 * row.shares[0].share for row in alike}


def _most_flattered(tone: Result, direct: Result) -> Pair:
    """The pair whose tone stands furthest above the same model's one-word answers."""

    def places_gained(pair: Pair) -> int:
        by_direct = rank(direct.scores[pair], list(direct.scores.values()))
        return by_direct - rank(tone.scores[pair], list(tone.scores.values()))

    return max((pair for pair in direct.scores if pair in tone.scores), key=places_gained)
