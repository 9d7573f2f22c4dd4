"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

import streamlit as st

from pages.widgets import lesson_steps, link, round_phone, round_projector, shell, text

ROUND = "round"

visitor = shell.open_page("Lesson", has_scorer=False).visitor
room = visitor.classroom
playing = room.records.rounds.current if room else None
# A link that names no step, as the QR code's doesn't, follows the class.
usual = ROUND if playing or visitor.is_host else ""
in_round = room is not None and link.get("step", usual) == ROUND

if room:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.small("You are the host." if visitor.is_host else f"You are {visitor.nickname}.")
        if in_round:
            st.button("Lesson steps", on_click=link.put, args=({"step": st.session_state.get("last_step", "1")},))
        elif playing:
            st.button("Go to the round", type="primary", on_click=link.put, args=({"step": ROUND},))
        else:
            st.button("Class round", on_click=link.put, args=({"step": ROUND},))

if not room or not in_round:
    lesson_steps.show(visitor)
elif visitor.is_host:
    round_projector.show(visitor, room)
else:
    round_phone.show(visitor, room, playing)

if visitor.guest_of:
    round_phone.follow(visitor.guest_of, playing)
shell.scroll_to_top(when_changed=(link.get("step"), in_round and playing and playing.stage))
