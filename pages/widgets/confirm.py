"""Asking before something is deleted."""

from collections.abc import Callable

import streamlit as st

from . import text


@st.dialog("Delete it?")
@text.explained()
def deletion(consequence: str, delete: Callable[[], None]) -> None:
    st.text(consequence)
    with st.container(horizontal=True):
        if st.button("Yes, delete", type="primary"):
            delete()
            st.rerun()
        if st.button("Cancel"):
            st.rerun()
