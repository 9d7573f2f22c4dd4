"""Letting a visitor in. In a class, nothing else runs until they have given the join code."""

import re
import secrets

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.members import member_id
from core.classroom.visitor import Visitor

from . import link, script, text

_COOKIE = "intergroup_visitor"
_SECRETS = ("host", "code")

# Streamlit would add a step to the history, and leave the secret one press of Back away. This replaces the step,
# and then has Streamlit read the new address.
_FORGET_SECRETS = f"""{{
  const address = new URL(location);
  for (const name of {list(_SECRETS)}) address.searchParams.delete(name);
  history.replaceState({{}}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}}"""


def admit() -> Visitor | None:
    """Who they are for the whole of this run, or None if they may not come in."""
    room = classroom.current()
    # A session that began as a class's guest does not become the host's when the class closes.
    hosts = st.session_state.setdefault("hosts", room is None)
    if room is None:
        if not hosts:
            st.title("The class has ended")
        return _visitor(None) if hosts else None

    if hosts and not _visitor(room).is_host:  # they have just opened this class
        st.session_state["token"] = room.enrol_host()
    joined_by_link = _join_by_link(room)
    visitor = _visitor(room)
    if not visitor.member:
        link.put(dict.fromkeys(_SECRETS))
        _join_form(room)
        return None
    st.session_state["hosts"] = visitor.is_host
    _remember_in_browser()
    if joined_by_link and st.context.url:  # only a real browser has a history
        script.run(_FORGET_SECRETS)
        return None
    link.put(dict.fromkeys(_SECRETS))
    return visitor


def _visitor(room: Classroom | None) -> Visitor:
    if "token" not in st.session_state:
        known = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state["token"] = known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)
    return Visitor(member_id(st.session_state["token"]), room)


def _join_by_link(room: Classroom) -> bool:
    """Returns whether the address holds a code or a key. Someone who scans the code again stays who they are."""
    key, code, visitor = link.get("host"), link.get("code"), _visitor(room)
    with text.explained():
        if key and not visitor.is_host:
            st.session_state["token"] = room.join(key)
        elif code and not visitor.member:
            st.session_state["token"] = room.join(code)
    return bool(key or code)


def _join_form(room: Classroom) -> None:
    st.title("Join the class")
    with st.form("join", width=420):
        code = st.text_input("Join code", help="Your host has it on their screen.", autocomplete="off")
        if st.form_submit_button("Join", type="primary"):
            with text.explained():
                st.session_state["token"] = room.join(code)
                st.rerun()
    text.small("You get a nickname. We ask for no name and no account.")


def _remember_in_browser() -> None:
    """A reload starts a new session, so the browser has to know who it is."""
    cookie = f"{_COOKIE}={st.session_state['token']}; path=/; max-age=86400; SameSite=Strict"
    script.run(f"document.cookie = '{cookie}'")
