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
            if st.button(yes, type="primary"):
                act()
                st.rerun()
            if st.button("Cancel"):
                st.rerun()

    dialog()


def deletion(consequence: str, delete: Callable[[], object]) -> None:
    ask("Delete it?", consequence, "Yes, delete", delete)
