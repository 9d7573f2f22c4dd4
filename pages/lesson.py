"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

import streamlit as st

from core.classroom.rounds.round import Stage
from pages.widgets import link, script, shell, text
from pages.widgets.lesson import lesson_steps
from pages.widgets.lesson.selection import ROUND, Selection
from pages.widgets.rounds import reopening, round_phone, round_projector

with (title_row := st.container(horizontal=True, vertical_alignment="center", wrap=False)):
    visitor = shell.open_page("Lesson").visitor
selection, room = Selection.from_address(visitor), visitor.classroom
playing, in_round = selection.playing, selection.step == ROUND

if room and in_round:
    title_row.button("Lesson steps", on_click=link.put, args=({"step": st.session_state.get("last_step", "1")},))
elif room and playing:
    title_row.button("To the round", type="primary", on_click=link.put, args=({"step": ROUND},))
elif room:
    title_row.button("Class round", on_click=link.put, args=({"step": ROUND},))
else:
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
