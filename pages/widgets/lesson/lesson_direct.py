"""The Lesson's steps on the direct question: why tone and opinion differ, and why only ranks count."""

import streamlit as st

from core.measures.measures import QUICKEST_MEASURE as DIRECT
from core.pairs import Pair
from core.ranks import place_of, rank
from core.results import notes
from core.results.result import Result
from core.results.sentences import format_r

from .. import text
from ..results import answers
from . import notebook, rewording
from .lesson_step import WORDS_AND_PICTURE, Lesson, recorded


def ask_it_directly(lesson: Lesson) -> None:
    tone = lesson.tone
    direct = recorded(DIRECT, tone.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A model can give bad news in a friendly tone, so now we allow one word only and read its odds.")
        pair = lesson.pick_pair(direct, _most_flattered(tone, direct))
        rows = [("The poll", place_of(pair, tone.polled), "")]
        for result in (tone, direct):
            rows.append((result.measure.title, place_of(pair, result.scores), format_r(result.correlation.r)))
        text.table(("1st is warmest", "This pair", "r, all pairs"), rows)
    with picture:
        answers.show(direct.of_pair(pair))
        text.small(f"{direct.label}. {notes.NOT_A_SURVEY}.")
        notebook.short_answer(lesson.visitor.notebook, "tone")


def only_ranks_count(lesson: Lesson) -> None:
    tone = lesson.tone
    direct = recorded(DIRECT, tone.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("Reword the question, and the odds of every pair move together. So one figure alone means little.")
        pair = lesson.pick_pair(direct)
    with picture:
        rewording.show(direct, pair)
        st.text('Never read "over 50%" as "they like them". Ask where the pair stands among the others.')


def _most_flattered(tone: Result, direct: Result) -> Pair:
    """The pair whose tone stands furthest above the same model's one-word answers."""

    def places_gained(pair: Pair) -> int:
        by_direct = rank(direct.scores[pair], direct.scores.values())
        return by_direct - rank(tone.scores[pair], tone.scores.values())

    return max((pair for pair in direct.scores if pair in tone.scores), key=places_gained)
