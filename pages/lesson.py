"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

import streamlit as st

from core.classroom.rounds.round import Stage
from pages.widgets import link, script, shell, text
from pages.widgets.lesson import lesson_steps
from pages.widgets.lesson.selection import ROUND, Selection
from pages.widgets.rounds import reopening, round_phone, round_projector

visitor = shell.open_page("Lesson")
title_row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
title_row.title("Lesson", anchor=False)
selection, room = Selection.from_address(visitor), visitor.classroom
playing, in_round = selection.playing, selection.step == ROUND

with title_row:
    if room and in_round:
        link.button("Lesson steps", {"step": st.session_state.get("last_step", "1")})
    elif room and playing:
        link.button("To the round", {"step": ROUND}, type="primary")
    elif room:
        link.button("Class round", {"step": ROUND})
if not room:
    reopening.offer()

# A neighbour's glance must not find a nickname and a rating on one screen.
if visitor.nickname and not (in_round and playing and playing.stage == Stage.RATING):
    text.small(f"You are {visitor.nickname}.")

if room and in_round:
    script.scroll_to_top(f"round {playing.stage if playing else ''}")
    (round_projector if visitor.is_host else round_phone).show(visitor, room, playing)
else:
    script.scroll_to_top(f"step {selection.step}")
    lesson_steps.show(visitor, selection)
