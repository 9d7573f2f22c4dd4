"""Letting a visitor in. In a class, nothing else runs until they have given the join code."""

import re
import secrets

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.members import member_id
from core.classroom.visitor import Visitor

from . import link, live, script, text

_COOKIE = "intergroup_visitor"
_SECRETS = ("host", "code")
_LOOK_SECONDS = 3

# No server is there to say it, so the browser shows this by itself once the connection has been down a while.
_CUT_OFF = """<style>
[data-testid=stElementContainer]:has(.cut-off) { position: absolute }
.cut-off { visibility: hidden; position: fixed; inset: 0 0 auto; z-index: 1000100; padding: 1rem }
.cut-off { background: #7a4a00; color: white }
.stApp:not([data-test-connection-state=CONNECTED]) .cut-off { visibility: visible; transition: visibility 0s 2s }
</style><div class="cut-off" role="status">Your host has closed the class, or the connection has dropped. What you
sent is with your host. If the class goes on, this page comes back by itself.</div>"""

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
        _drop_secrets()
        _join_form(room)
        return None
    st.session_state["was_in_class"] = True
    st.session_state["hosts"] = visitor.is_host
    _remember_in_browser()
    if joined_by_link and st.context.url:  # only a real browser has a history
        script.run(_FORGET_SECRETS)
        return None
    _drop_secrets()
    return visitor


def is_guest() -> bool:
    """For a part of a page that is given no visitor."""
    return not st.session_state["hosts"]


def follow_class(visitor: Visitor, with_rounds: bool) -> None:
    """Draw a guest's page afresh when the host changes something. Until then, each look costs next to nothing."""
    if not (room := visitor.guest_of):
        return

    def news() -> object:
        records = room.records
        return classroom.current(), room.rules, with_rounds and (records.rounds.current, records.suggestions.approved)

    seen = news()
    st.html(_CUT_OFF)
    live.watch(lambda: None, lambda: news() == seen, seconds=_LOOK_SECONDS)


def _visitor(room: Classroom | None) -> Visitor:
    if "token" not in st.session_state:
        known = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state["token"] = known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)
    return Visitor(member_id(st.session_state["token"]), room, st.session_state["token"])


def _join_by_link(room: Classroom) -> bool:
    """Returns whether the address holds a code or a key. Someone who scans the code again stays who they are."""
    key, code, visitor = link.get("host"), link.get("code"), _visitor(room)
    with text.explained():
        if key and not visitor.is_host:
            st.session_state["token"] = room.join(key)
        elif code and not visitor.member:
            st.session_state["token"] = room.join(code)
    return bool(key or code)


def _drop_secrets() -> None:
    # Only if there are any: on the way to another page, the empty address would be kept as the last page's choices.
    if any(map(link.every, _SECRETS)):
        link.put(dict.fromkeys(_SECRETS))


def _join_form(room: Classroom) -> None:
    st.title("Join the class")
    if st.session_state.get("was_in_class"):
        text.warning("That class has ended, and your work is with your host. A new one has begun.")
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
