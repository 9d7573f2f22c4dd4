"""Asking before something is deleted, ended or paid for."""

from collections.abc import Callable

import streamlit as st

from . import text


def ask(question: str, consequence: str, yes: str, act: Callable[[], object], small_print: str = "") -> None:
    """`question` and `yes` are Markdown, so they must be our own words."""

    @st.dialog(question)
    @text.explained()
    def dialog() -> None:
        st.text(consequence)
        text.small(small_print)
        with st.container(horizontal=True):
            agreed, cancelled = st.button(yes, type="primary"), st.button("Cancel")
        if agreed:
            act()
        if agreed or cancelled:
            st.rerun()

    dialog()


def deletion(consequence: str, delete: Callable[[], object]) -> None:
    ask("Delete it?", consequence, "Yes, delete", delete)
