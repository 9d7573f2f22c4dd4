"""A student's view of a round."""

from functools import partial

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.rounds import Round, Rounds, Stage
from core.classroom.standings import Standings
from core.visitor import Visitor

from . import live, notebook, round_results, suggesting, text


def follow(room: Classroom, playing: Round | None) -> None:
    """Draw the page afresh when the host moves on. Until then, each look costs next to nothing."""
    approved = room.records.suggestions.approved

    def unchanged() -> bool:
        records = room.records
        same_round = classroom.current() is room and records.rounds.current == playing
        return same_round and records.suggestions.approved == approved

    live.watch(lambda: None, unchanged)


def show(visitor: Visitor, room: Classroom, playing: Round | None) -> None:
    rounds = room.records.rounds
    with st.container(width=700):
        if playing and playing.stage == Stage.GUESSING:
            st.header("What did the poll find?", anchor=False)
            st.text(f"Guess what people told the pollsters ({playing.unit}), not what you feel yourself.")
            _guess(rounds, playing, visitor.id)
            return
        if playing:
            _revealed(Standings(playing, rounds.guesses_in(playing)), rounds.guesses_of(playing, visitor.id))
        else:
            text.good_news("When your host starts a round, it appears here.")
        suggesting.approved(room)
        suggesting.form(room, visitor.id)
        notebook.hand_in_button(visitor)


@st.fragment
@text.explained()
def _guess(rounds: Rounds, playing: Round, member: str) -> None:
    scale, so_far = playing.scale, rounds.guesses_so_far(playing, member)

    @text.explained()
    def moved(position: int, key: str) -> None:
        rounds.guess(playing, member, {position: st.session_state[key]})

    shown = {}
    for position, pair in enumerate(playing.pairs):
        key = f"round_{playing.number}_{position}"
        with st.container(gap="xsmall"):
            st.text(pair.question)  # a label would read the groups' names as Markdown
            shown[position] = st.slider(
                f"Guess for pair {position + 1}",
                scale.low,
                scale.high,
                so_far.get(position, scale.middle),
                scale.step,
                format="%g",
                key=key,
                on_change=partial(moved, position, key),
                label_visibility="collapsed",
            )
    if st.button("Send my guesses", type="primary", width="stretch"):
        rounds.guess(playing, member, shown)
    if rounds.guesses_of(playing, member):
        text.good_news("Your guesses are in. You can change them until your host shows them.")


def _revealed(standings: Standings, own: tuple[float, ...] | None) -> None:
    round_results.heading(standings.round.stage)
    if standings.round.stage == Stage.VERDICT:
        round_results.verdict(standings, own)
    round_results.table(standings, own)
    if own is None:
        text.small("Guessing closed before your guesses were in. You can play the next round.")
    round_results.poll_footnote(standings)
