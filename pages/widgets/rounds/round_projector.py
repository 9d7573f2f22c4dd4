"""The host's view of a round, for the projector. It shows nothing that a student typed until it is approved."""

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.rounds import class_guesses
from core.classroom.rounds.rounds import Round, Stage
from core.classroom.rounds.standings import Standings
from core.classroom.visitor import Visitor
from core.words import count

from .. import text
from ..lesson import suggesting
from ..results import charts
from . import join_details, round_form, round_results

_REVEALS = {
    Stage.CLASS: "Show the class's guesses",
    Stage.MODEL: "Show the model",
    Stage.POLL: "Show the poll",
    Stage.VERDICT: "Who was closer?",
}


def show(visitor: Visitor, room: Classroom) -> None:
    playing = room.records.rounds.current
    if playing and playing.stage > Stage.GUESSING:
        _revealed(room, playing)
    else:
        joining, game = st.columns([2, 3], gap="large")
        with joining:
            join_details.show(room)
        with game:
            if playing:
                _guessing(room, playing)
            else:
                round_form.show(visitor, room)
    _suggestions(room, playing)


def _guessing(room: Classroom, playing: Round) -> None:
    st.header("What did the poll find?", anchor=False)
    text.small(f"{playing.poll_title}: {playing.unit}. Guess what people told the pollsters, not what you feel.")
    for pair in playing.pairs:
        text.lead(pair.question)
    _count_guesses(room, playing)


@st.fragment(run_every=0.5)
@text.explained()
def _count_guesses(room: Classroom, playing: Round) -> None:
    guessed = len(room.records.rounds.guesses_in(playing))
    st.metric("Have guessed", f"{guessed} of {room.guests}")
    _controls(room, playing, can_reveal=guessed > 0)


def _revealed(room: Classroom, playing: Round) -> None:
    standings = Standings(playing, room.records.rounds.guesses_in(playing))
    with st.container(horizontal=True, vertical_alignment="center"):
        round_results.heading(playing.stage)
        _controls(room, playing)
    picture, figures = st.columns(2, gap="large")
    with picture:
        if playing.stage == Stage.VERDICT:
            round_results.verdict(standings)
        else:
            charts.show(class_guesses.spread(standings), "round")
    with figures:
        round_results.table(standings)
    round_results.poll_footnote(standings)
    text.small(f"To join: {room.rules.address}, code {room.rules.code}.")


def _controls(room: Classroom, playing: Round, can_reveal: bool = True) -> None:
    rounds = room.records.rounds
    following = Stage(min(playing.stage + 1, Stage.VERDICT))
    with st.container(horizontal=True, width="content"):
        if st.button(_REVEALS[following], type="primary", disabled=not can_reveal or following == playing.stage):
            rounds.reveal(following)
            st.rerun()
        if st.button("End the round"):
            rounds.end()
            st.rerun()


@st.fragment(run_every=2)
@text.explained()
def _suggestions(room: Classroom, playing: Round | None) -> None:
    if classroom.current() is not room or room.records.rounds.current != playing:  # the host's other tab moved on
        st.rerun()
    suggesting.approved(room, with_links=True)
    if waiting := len(room.records.suggestions.waiting):
        text.small(f"{count(waiting, 'suggestion')} to read in Setup → Class.")
    if room.records.problem:
        text.problem("This class is not being saved. Setup → Class says why.")
