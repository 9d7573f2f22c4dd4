"""Letting a visitor in. In a classroom, nothing else runs until they have given the join code."""

import re
import secrets

import streamlit as st

from core import classroom
from core.visitor import Visitor

from . import link, text

_COOKIE = "intergroup_visitor"


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        known = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state["visitor"] = known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)
    return Visitor(st.session_state["visitor"], classroom.current())


def admit() -> bool:
    if not (room := classroom.current()):
        return True
    if key := link.get("host"):
        link.put({"host": None})  # the host's screen is often on the projector
        with text.explained():
            _join(room, key)
    if room.role_of(visitor().id):
        # A reload starts a new session, so the browser has to remember who it is.
        cookie = f"{_COOKIE}={visitor().id}; path=/; max-age=86400; SameSite=Strict"
        st.bottom.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)
        return True
    st.title("Join the class")
    with st.form("join", width=420):
        code = st.text_input("Join code", help="Your host has it on their screen.", autocomplete="off")
        if st.form_submit_button("Join", type="primary"):
            with text.explained():
                _join(room, code)
                st.rerun()
    return False


def _join(room: classroom.Classroom, code: str) -> None:
    fresh = secrets.token_hex(16)  # never an id that the browser brought, which someone else may know
    room.join(fresh, code)
    st.session_state["visitor"] = fresh
