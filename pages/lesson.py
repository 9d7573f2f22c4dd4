"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

import streamlit as st

from core.classroom.rounds.round import Stage
from pages.widgets import link, script, shell, text
from pages.widgets.lesson import lesson_steps
from pages.widgets.lesson.selection import ROUND, Selection
from pages.widgets.rounds import reopening, round_phone, round_projector

beside_title = []
visitor = shell.open_page("Lesson", beside_title=lambda _: beside_title.append(st.container(width="content"))).visitor
