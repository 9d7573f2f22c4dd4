"""The home page and navigation."""

import streamlit as st

from core.results import recorded
from pages.widgets import shell, text
from pages.widgets.home import sections, selection, take_home


def home() -> None:
    visitor = shell.open_page("Home")
    if take_home.is_open():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.headline("A page to take home")
            take_home.back_button()
        take_home.show(visitor)
        return

    chosen = selection.from_link()
    text.headline(recorded.QUESTION, "clamp(1.6rem, 3.1vw, 3.4rem)")
    text.lead(recorded.PREMISE)
    example, how_far_off = st.columns(2, gap="large")
    with example:
        sections.example(chosen)
    with how_far_off:
        sections.how_far_off(chosen)
    st.divider()
    every_poll, scatter = st.columns(2, gap="large")
    with every_poll:
        sections.every_poll(chosen)
    with scatter:
        sections.papers_scatter(chosen)
    take_home.button()


shell.run(home)
