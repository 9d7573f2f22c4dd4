"""The host's view of a round, for the projector. It shows nothing that a guest typed until it is approved."""

from contextlib import suppress
from typing import Literal

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.rounds import class_poll
from core.classroom.rounds.poll_standings import standings_of
from core.classroom.rounds.round import FEWEST_RATERS, PollRound, Round, Stage
from core.classroom.rounds.rounds import Rounds
from core.classroom.visitor import Visitor
from core.errors import IntergroupError
from core.models.names import model_title
from core.words import count, isolated

from .. import link, live, text
from ..asking.running import RunControls
from ..lesson import suggesting
from ..results import charts
from . import guess_form, join_details, poll_form, round_results

_KINDS = {"guess": "Guess the poll", "poll": "Poll this class"}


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
            join_details.show(room)
        with game:
            if playing:
                _waiting_for_phones(room, playing, ready)
                _models_progress(visitor, playing)
            else:
                _choosing(visitor, room)
    _news(room, playing)


def _choosing(visitor: Visitor, room: Classroom) -> None:
    rounds = room.records.rounds
    kind, change = link.one_of("kind", _KINDS, "guess"), link.setting("kind", ["source", "asked"])
    link.switch("Kind of round", "kind", _KINDS, kind, change, label_visibility="collapsed")
    (poll_form if kind == "poll" else guess_form).show(visitor, room)
    if ended := rounds.latest:
        label = f"Go back to round {ended.number}"
        st.button(label, type="tertiary", icon=":material/undo:", on_click=rounds.end, args=(ended.number, False))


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
        st.header("How do we feel about each other?", anchor=False)
        text.small(f"Choose your group, and rate the others. It is anonymous, and takes {FEWEST_RATERS} in a group.")
        lines, counted = [" · ".join(isolated(group.name) for group in playing.groups)], "Have answered"
    else:
        st.header(playing.question, anchor=False)
        text.small(playing.instruction)
        lines, counted = playing.to_guess, "Have guessed"
    for line in lines:
        text.lead(line)

    rounds = room.records.rounds

    def draw_count() -> None:
        st.metric(counted, f"{rounds.answered(playing)} of {room.guests}")

    live.watch(draw_count, lambda: rounds.can_reveal(playing) == ready, seconds=0.5)


def _models_progress(visitor: Visitor, playing: Round) -> None:
    if not isinstance(playing, PollRound) or playing.stage == Stage.VERDICT:
        return
    asker = RunControls(visitor, [class_poll.runner_of(playing)], listed=False)
    name = model_title(playing.model)
    if asker.active:
        text.small(f"Meanwhile, {name} is asked about the same groups.")
        live.watch(asker.progress, lambda: asker.active)
        asker.button()
    elif asker.to_ask:
        text.warning(f"{name} has {count(asker.to_ask, 'question')} still to answer.")
        asker.button()
        with st.expander("Why, for your eyes only"):  # a fault names the server's address
            asker.status()
    else:
        text.small(f"{name} has answered, without seeing any rating.")


def _revealed(room: Classroom, playing: Round) -> None:
    standings = standings_of(room.records.rounds, playing)
    st.header(standings.heading, anchor=False)
    picture, figures = st.columns(2, gap="large")
    with picture:
        if chart := standings.chart:
            charts.show(chart, "round")
        else:
            round_results.findings(standings)
    with figures:
        if chart:
            round_results.findings(standings)
        round_results.study_link(playing)
        round_results.table(standings)
    text.small(f"To join: {room.rules.address}, code {room.rules.code}.")


@live.every(2)
def _news(room: Classroom, playing: Round | None) -> None:
    records = room.records
    with suppress(IntergroupError):  # Setup says why
        records.rounds.save_studies()
    if classroom.current() is not room or records.rounds.current != playing:  # the host's other tab moved on
        st.rerun()
    suggesting.approved(room, with_links=True)
    if waiting := len(records.suggestions.waiting):
        text.small(f"{count(waiting, 'suggestion')} to read in Setup → Class.")
    if records.unsaved or records.rounds.unsaved_polls:
        text.problem("This class is not being saved. Setup → Class says why.")
    elif records.unread:
        text.problem("Some of this class's records can't be read. Setup → Class says why.")
