"""The host's view of a round, for the projector. It shows nothing that a guest typed."""

from contextlib import suppress
from typing import Literal

import streamlit as st

from core import classroom
from core.classroom import Classroom, class_poll
from core.classroom.round import FEWEST_RATERS, PollRound, Round, Stage
from core.classroom.rounds import Rounds
from core.classroom.visitor import Visitor
from core.errors import IntergroupError
from core.models.names import model_title
from core.words import count, rtl_safe

from .. import live, qr_code, text
from ..asking.running import RunControls
from ..results import charts
from . import new_round, revealed


def show(visitor: Visitor, room: Classroom, playing: Round | None) -> None:
    rounds = room.records.rounds
    ready = bool(playing and rounds.can_reveal(playing))
    if playing:
        _controls(rounds, playing, ready)
    if playing and playing.stage > Stage.GUESSING:
        _models_progress(visitor, playing)
        _revealed(room, playing)
    else:
        joining, game = st.columns([2, 3], gap="large")
        with joining:
            qr_code.to_join(room)
        with game:
            if playing:
                _waiting_for_phones(room, playing, ready)
                _models_progress(visitor, playing)
            else:
                new_round.show(visitor, room)
    _news(room, playing)


def _controls(rounds: Rounds, playing: Round, ready: bool) -> None:
    """Every stage keeps its button and its place, so the second half of a double click finds one that is spent."""
    row = st.container(horizontal=True)
    with st.container():  # always there, so that a message shifts nothing that is being drawn
        for stage, label in playing.reveals.items():
            is_next = stage == playing.next_stage
            kind: Literal["primary", "secondary"] = "primary" if is_next else "secondary"
            if row.button(label, f"reveal_{playing.number}_{stage}", type=kind, disabled=not (is_next and ready)):
                with text.explained():
                    rounds.reveal(playing.number, stage)
                    st.rerun()
        row.button("End the round", f"end_{playing.number}", on_click=rounds.end, args=(playing.number,))


def _waiting_for_phones(room: Classroom, playing: Round, ready: bool) -> None:
    if isinstance(playing, PollRound) and playing.stage == Stage.RATING:
        text.headline("How do we feel about each other?")
        st.text(f"Choose your group, and rate the others. It is anonymous, and a group needs {FEWEST_RATERS} people.")
        lines, counted = [" · ".join(rtl_safe(group.name) for group in playing.groups)], "Have answered"
    else:
        text.headline(playing.question)
        st.text(f"{playing.instruction} Your phone can ask your own chatbot too.")
        lines, counted = playing.to_guess, "Have guessed"
    for line in lines:
        text.lead(line)

    rounds = room.records.rounds

    def draw_count() -> None:
        with st.container(horizontal=True):
            st.metric(counted, f"{rounds.answered(playing)} of {room.guests}")
            if pastes := rounds.pastes_in(playing):
                st.metric("Chatbots' replies", len(pastes))

    live.watch(draw_count, lambda: rounds.can_reveal(playing) == ready, seconds=0.5)


def _models_progress(visitor: Visitor, playing: Round) -> None:
    if not isinstance(playing, PollRound) or not playing.model or playing.stage == Stage.VERDICT:
        return
    controls = RunControls(visitor, [class_poll.runner_of(playing)], listed=False)
    name = model_title(playing.model)
    if controls.active:
        text.small(f"Meanwhile, {name} is asked about the same groups.")
        live.watch(controls.progress, lambda: controls.active)
        controls.button()
    elif controls.to_ask:
        text.warning(f"{name} has {count(controls.to_ask, 'question')} still to answer.")
        controls.button()
        with st.expander("Why, for your eyes only"):  # a fault names the server's address
            controls.status()
    else:
        text.small(f"{name} has answered, without seeing any rating.")


def _revealed(room: Classroom, playing: Round) -> None:
    standings = room.records.rounds.standings(playing)
    text.headline(standings.heading)
    picture, figures = st.columns(2, gap="large")
    with picture:
        if chart := standings.chart:
            charts.show(chart, "round")
        else:
            revealed.findings(standings)
    with figures:
        if chart:
            revealed.findings(standings)
        revealed.study_link(playing)
    with picture if chart and playing.stage == Stage.VERDICT else figures:  # the last chart is short
        revealed.table(standings)
    text.small(f"To join: {room.rules.address}, code {room.rules.code}.")


@live.every(2)
def _news(room: Classroom, playing: Round | None) -> None:
    records = room.records
    with suppress(IntergroupError):  # Setup says why
        records.rounds.save_studies()
    if classroom.current() is not room or records.rounds.current != playing:  # the host's other tab moved on
        st.rerun()
    if records.unsaved or records.rounds.unsaved_polls:
        text.problem("This class is not being saved. Setup → Class says why.")
    elif records.unread:
        text.problem("Some of this class's records can't be read. Setup → Class says why.")
