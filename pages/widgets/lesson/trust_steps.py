"""The Lesson's steps on how far to trust the chart."""

from dataclasses import replace

import streamlit as st

from core.charts import bars, scatter
from core.classroom.visitor import Visitor
from core.results import notes
from core.results.recorded import on_the_paper
from core.results.sentences import R_EXPLAINED, agreement, finding, format_r, headline, wording_note
from core.results.trust import assess
from core.statistics.permutation import shuffled

from .. import confirm, link, live, shell, text
from ..results import charts
from . import notebook
from .selection import WORDS_AND_PICTURE, Lesson, best_and_worst, recorded_measures

_SHUFFLES_LISTED = 12


def dots_follow_the_poll(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text(f"One number, called r, says how closely the dots follow a rising line: {R_EXPLAINED}.")
        shown = st.slider("Add pairs. How many does it take for r to settle?", 3, len(result.scores), 4)
        some = replace(result, scores=dict(list(result.scores.items())[:shown]))
        text.lead(agreement(some))
    with picture:
        charts.show(scatter.against_poll(some), "lesson")
        charts.poll_footnote(result)


def what_chance_gives(lesson: Lesson) -> None:
    result = lesson.tone
    shuffles, tried = assess(result).permutations, st.session_state.setdefault("shuffles", [])
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("Suppose that we mix up the groups' names in the model's answers. Any agreement that is left is luck.")
        if st.button("Shuffle the names", icon=":material/shuffle:"):
            tried.append(replace(result, scores=shuffled(result.scores, seed=len(tried))))
        text.lead(f"With the real names, r = {format_r(result.correlation.r)} ({R_EXPLAINED}).")
        if tried:
            rs = [format_r(shuffle.correlation.r) for shuffle in tried[-_SHUFFLES_LISTED:]]
            st.text(f"Your shuffles gave: {', '.join(rs)}")
        everything = st.toggle("Try every possible shuffle")
    with picture:
        if everything and shuffles:
            charts.show(bars.of_shuffles(shuffles), "lesson_chance")
            st.text(
                "Each grey bar counts the shuffles that gave that r, so the heap is what luck looks like. The orange "
                f"line is the real r: {shuffles.as_strong:,} of {len(shuffles.rs):,} shuffles gave a link as strong."
            )
        elif tried:
            charts.show(scatter.against_poll(tried[-1], "With the names shuffled"), "lesson")
        else:
            charts.show(scatter.against_poll(result, "With the real names"), "lesson")


def where_it_fails(lesson: Lesson) -> None:
    st.text(
        "Here is the same model, asked the same way, on the poll where it does best and the one where it does worst."
    )
    titles = {name: measure.title for name, measure in recorded_measures().items()}
    link.switch("How it was asked", "asked", titles, lesson.selection.measure.name, label_visibility="collapsed")
    for column, case in zip(st.columns(2, gap="large"), best_and_worst(lesson.selection.measure), strict=True):
        with column:
            text.heading(case.study.title)
            st.text(f"{headline(case)} {assess(case).agreement}")
            charts.show(scatter.against_poll(case), f"lesson_{case.study.id}")
            text.small(wording_note(case), notes.whose(case))
            charts.poll_footnote(case)
    notebook.short_answer(lesson.visitor, "fails")


def what_it_shows(lesson: Lesson) -> None:
    result = lesson.tone
    trust = assess(result)
    claims = {
        "The model's answers carry some trace of real opinion": f"We tested that on nationalities. {trust.verdict}",
        "The paper's findings hold for other models": on_the_paper(live.WAIT_LIMIT) or "The answers are being scored.",
        "The model knows what is special about each pair": f"{trust.checks[1].value}. {trust.checks[1].meaning}",
        "A model could replace a poll": f"No. {finding(result)} We know even that only from a poll.",
        "A low score shows that one group dislikes another": "No. A score describes the model's words, not people.",
    }
    to_judge, to_write = st.columns(2, gap="large")
    with to_judge:
        st.text("Decide whether each claim holds, then open it to see our answer.")
        for claim, reply in claims.items():
            st.expander(claim).text(reply)
        st.page_link(shell.CHATBOT, label="Test your own chatbot", icon=":material/forum:")
        st.page_link(shell.STUDY, label="Try another study", icon=":material/scatter_plot:")
    with to_write:
        for name in ("supports", "overreach"):
            notebook.short_answer(lesson.visitor, name)
        notebook.hand_in_button(lesson.visitor)
        if st.button("Erase my Lesson notes", type="tertiary"):
            confirm.deletion("Your guesses, sentence and short answers will be gone.", lambda: _erase(lesson.visitor))


def _erase(visitor: Visitor) -> None:
    visitor.notebook.erase()
    link.put({"step": "1"})
