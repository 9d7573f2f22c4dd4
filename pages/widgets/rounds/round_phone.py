"""A student's view of a round."""

from contextlib import suppress

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.rounds.rounds import Round, Rounds, Stage
from core.classroom.rounds.standings import Standings
from core.classroom.visitor import Visitor
from core.errors import IntergroupError

from .. import live, text
from ..lesson import notebook, suggesting
from . import round_results

_LOOK_SECONDS = 3


def follow(room: Classroom, playing: Round | None) -> None:
    """Draw the page afresh when the host moves on. Until then, each look costs next to nothing."""
    approved = room.records.suggestions.approved

    def unchanged() -> bool:
        records = room.records
        same_round = classroom.current() is room and records.rounds.current == playing
        return same_round and records.suggestions.approved == approved

    live.watch(lambda: None, unchanged, seconds=_LOOK_SECONDS)


def show(visitor: Visitor, room: Classroom, playing: Round | None) -> None:
    rounds = room.records.rounds
    with st.container(width=700):
        if playing and playing.stage == Stage.GUESSING:
            st.header("What did the poll find?", anchor=False)
            st.text(f"Guess what people told the pollsters ({playing.unit}), not what you feel yourself.")
            for position, pair in enumerate(playing.pairs):
                with st.container(gap="xsmall"):
                    st.text(pair.question)  # a label would read the groups' names as Markdown
                    _slider(rounds, playing, visitor.id, position)
            _send_button(rounds, playing, visitor.id)
            return
        if playing:
            _revealed(Standings(playing, rounds.guesses_in(playing)), rounds.guesses_of(playing, visitor.id))
        else:
            text.good_news("When your host starts a round, it appears here.")
        suggesting.approved(room)
        suggesting.form(room, visitor.id)
        notebook.hand_in_button(visitor)


# Each control is a fragment of its own, which halves the server's work for every touch.
@st.fragment
def _slider(rounds: Rounds, playing: Round, member: str, position: int) -> None:
    scale, key = playing.scale, _slider_key(playing, position)

    def save() -> None:
        with suppress(IntergroupError):  # guessing has closed, as the next refresh will show
            rounds.guess(playing, member, {position: st.session_state[key]})

    st.slider(
        f"Guess for pair {position + 1}",
        scale.low,
        scale.high,
        rounds.guesses_so_far(playing, member).get(position, scale.middle),
        scale.step,
        format="%g",
        key=key,
        on_change=save,
        label_visibility="collapsed",
    )


@st.fragment
@text.explained()
def _send_button(rounds: Rounds, playing: Round, member: str) -> None:
    receipt = st.container()  # above the button, which on a phone is at the foot of the screen
    if st.button("Send my guesses", type="primary", width="stretch"):
        positions = range(len(playing.pairs))
        rounds.guess(playing, member, {at: st.session_state[_slider_key(playing, at)] for at in positions})
    if rounds.guesses_of(playing, member):
        with receipt:
            text.good_news("Your guesses are in. You can change them until your host shows them.")


def _slider_key(playing: Round, position: int) -> str:
    return f"round_{playing.number}_{position}"


def _revealed(standings: Standings, own: tuple[float, ...] | None) -> None:
    round_results.heading(standings.round.stage)
    if standings.round.stage == Stage.VERDICT:
        round_results.verdict(standings, own)
    round_results.table(standings, own)
    if own is None:
        text.small("Guessing closed before your guesses were in. You can play the next round.")
    round_results.poll_footnote(standings)
