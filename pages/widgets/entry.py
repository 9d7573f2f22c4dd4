"""Letting a visitor in. In a class, nothing else runs until they have given the join code."""

import re
import secrets
from dataclasses import replace

import streamlit as st

from core import classroom
from core.classroom import Classroom, Rules, hosting
from core.classroom.room import class_list, interrupted_class, member_id
from core.classroom.visitor import Visitor
from core.models.names import model_title

from . import link, live, script, text

JUST_JOINED = "just_joined"  # in the session, after the join form

_COOKIE = "intergroup_visitor"
_SECRETS = ("host", "code")
_LOOK_SECONDS = 3

# No server is there to say it, so the browser shows this by itself once the connection has been down a while.
_CUT_OFF = """<style>
[data-testid=stElementContainer]:has(.cut-off) { position: absolute }
.cut-off { visibility: hidden; position: fixed; inset: 0 0 auto; z-index: 1000100; padding: 1rem }
.cut-off { background: #7a4a00; color: white }
.stApp:not([data-test-connection-state=CONNECTED]) .cut-off { visibility: visible; transition: visibility 0s 2s }
</style><div class="cut-off" role="status">Your host has closed the class, or the connection has dropped. Whatever
you change now is not sent. If the class goes on, this page comes back by itself.</div>"""

# Streamlit would add a step to the history, and leave the secret one press of Back away. This replaces the step,
# and then has Streamlit read the new address.
_FORGET_SECRETS = f"""{{
  const address = new URL(location);
  for (const name of {list(_SECRETS)}) address.searchParams.delete(name);
  history.replaceState({{}}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}}"""


def admit() -> Visitor | None:
    """Return who is visiting, or None if they may not come in."""
    room = classroom.current()
    # A session that began as a class's guest does not become the host's when the class closes.
    hosts = st.session_state.setdefault("hosts", room is None and hosting.GUEST_HEADER not in st.context.headers)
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


def follow_class(visitor: Visitor, with_rounds: bool) -> None:
    """Draw a guest's page afresh when the host, or their own other tab, changes what it shows.

    Until then, each look costs next to nothing.
    """
    if not (room := visitor.guest_of):
        return

    def news() -> object:
        playing = room.records.rounds.current
        return classroom.current(), room.rules, playing if with_rounds else bool(playing)

    def is_up_to_date() -> bool:
        return news() == seen and (not with_rounds or visitor.stored_work == st.session_state["work_shown"])

    seen = news()
    mark_work_shown(visitor)
    st.html(_CUT_OFF)
    live.watch(lambda: None, is_up_to_date, seconds=_LOOK_SECONDS)


def mark_work_shown(visitor: Visitor) -> None:
    """Call this before a fragment draws the guest's stored work, so that the rest need not be redrawn."""
    st.session_state["work_shown"] = visitor.stored_work


def offer_to_go_on() -> bool:
    """Offer the host a class that a restart interrupted. Return whether there is one."""
    if problem := class_list().unread:
        text.problem(f"Some classes can't be read. {problem}")
    earlier = interrupted_class()
    if not earlier or not earlier.rules:
        return False
    text.warning(f"{earlier.title} is waiting: the app stopped while it was open. Its guests and work are kept.")
    with st.container(horizontal=True, vertical_alignment="center"):
        go_on = st.button("Go on where it stopped", type="primary", icon=":material/groups:")
        text.small(_describe(earlier.rules))
    if go_on:
        with text.explained():
            # The host's own server may now hold the class's port on this computer's other addresses.
            hosting.open_to_guests(replace(earlier.rules, every_address=False))
            st.rerun()
    return True


def _describe(rules: Rules) -> str:
    host, _ = hosting.host_and_port(rules)
    who = "this computer only" if host == hosting.LOOPBACK else "anyone on this network"
    if not rules.models:
        return f"As before: {who}, with recordings only."
    models = ", ".join(map(model_title, rules.models))
    typing = ", and their own groups" if rules.guest_groups else ""
    return f"As before: {who}, with {models}, what is left of {rules.requests:,} requests{typing}."


def _visitor(room: Classroom | None) -> Visitor:
    if "token" not in st.session_state:
        known = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state["token"] = known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)
    return Visitor(member_id(st.session_state["token"]), room, st.session_state["token"])


def _join_by_link(room: Classroom) -> bool:
    """Return whether the address holds a code or a key. Someone who scans the code again stays who they are."""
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
                st.session_state[JUST_JOINED] = True
                st.rerun()
    text.small("You get a nickname. We ask for no name and no account.")


def _remember_in_browser() -> None:
    """A reload starts a new session, so the browser has to know who it is."""
    cookie = f"{_COOKIE}={st.session_state['token']}; path=/; max-age=86400; SameSite=Strict"
    script.run(f"document.cookie = '{cookie}'")
