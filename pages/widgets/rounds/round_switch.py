"""Moving between the Lesson's steps and the class's round."""

import streamlit as st

from core.classroom.visitor import Visitor

from .. import link, text

_ROUND = "round"


def in_round(visitor: Visitor) -> bool:
    """A link that names no step, such as the QR code's, follows the class."""
    room = visitor.classroom
    if room is None:
        return False
    if step := link.get("step"):
        return step == _ROUND
    return visitor.is_host or room.records.rounds.current is not None


def show(visitor: Visitor) -> None:
    room = visitor.classroom
    if room is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        if visitor.nickname:
            with st.container(width=100):  # any wider, and a phone would break the page's title
                text.small(f"You are {visitor.nickname}.")
        if in_round(visitor):
            st.button("Lesson steps", on_click=link.put, args=({"step": st.session_state.get("last_step", "1")},))
        elif room.records.rounds.current:
            st.button("Go to the round", type="primary", on_click=link.put, args=({"step": _ROUND},))
        else:
            st.button("Class round", on_click=link.put, args=({"step": _ROUND},))
