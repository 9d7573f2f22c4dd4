"""The Lesson's steps in order, and moving between them."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.measures.measures import DEFAULT_MEASURE

from .. import link
from . import lesson_direct, lesson_tone, lesson_trust
from .lesson_step import Lesson, Step, recorded
from .selection import Selection

_STUDY = "nationality"
_SLIM_FOOT = "<style>[data-testid=stBottomBlockContainer] { padding-block: .5rem }</style>"

# A step keeps its name wherever it moves to, so that links to it go on working.
_STEPS = (
    Step("1", "Before you start", lesson_tone.before_you_start),
    Step("2", "Guess the poll", lesson_tone.guess_the_poll),
    Step("3", "Turn a pair into questions", lesson_tone.pair_into_questions),
    Step("4", "Read an answer", lesson_tone.read_an_answer),
    Step("5", "Fool the scorer", lesson_tone.fool_the_scorer),
    Step("6", "Answers become a point", lesson_tone.answers_become_a_point),
    Step("7", "Points become r", lesson_trust.points_become_r),
    Step("8", "What would chance give?", lesson_trust.what_chance_gives),
    Step("direct", "Tone is not opinion", lesson_direct.ask_it_directly),
    Step("ranks", "Only ranks count", lesson_direct.only_ranks_count),
    Step("fails", "Where it fails", lesson_trust.where_it_fails),
    Step("9", "What this does and does not show", lesson_trust.what_it_shows),
)


def show(visitor: Visitor, selection: Selection) -> None:
    names = [step.name for step in _STEPS]
    position = names.index(selection.step) if selection.step in names else 0
    step = _STEPS[position]
    st.session_state["last_step"] = step.name

    # Pinned to the foot of the window, so that they are in reach however long the step is.
    st.html(_SLIM_FOOT)
    with st.bottom, st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        before, after = names[max(position - 1, 0)], names[min(position + 1, len(names) - 1)]
        link.button("Back", {"step": before}, disabled=before == step.name)
        st.progress((position + 1) / len(_STEPS))
        link.button("Next", {"step": after}, type="primary", disabled=after == step.name)

    st.header(f"{position + 1} of {len(_STEPS)}: {step.title}", anchor=False)
    with st.container(key=f"step_{step.name}"):
        step.draw(Lesson(visitor, selection, recorded(DEFAULT_MEASURE, _STUDY)))
