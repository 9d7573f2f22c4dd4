"""Opening a class from a page, and going on with one that a restart interrupted."""

from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from core.classroom import Rules
from core.classroom.network import hosting
from core.classroom.network.addresses import EVERY_ADDRESS, LOOPBACK
from core.classroom.records import damage, interrupted_meeting
from core.classroom.rules import KeptRules
from core.models.names import model_title

from .. import shell, text


def offer(with_link: bool = True) -> None:
    """For the host, with no class open."""
    if problem := damage():
        text.problem(f"Some classes can't be read. {problem}")
    if not (meeting := interrupted_meeting()):
        return
    text.warning(f"{meeting.title} is waiting: the app stopped while it was open. Its guests and work are kept.")
    if not (kept := meeting.rules):
        if with_link:
            st.page_link(shell.SETUP, label="Open it in Setup", icon=":material/groups:", query_params={"tab": "class"})
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        go_on = st.button("Go on where it stopped", type="primary", icon=":material/groups:")
        text.small(_describe(kept))
    if go_on:
        open_class(Rules(**vars(kept), code=meeting.code), listened_on(kept))


@text.explained()
def open_class(rules: Rules, address: str) -> None:
    app_address = (st.get_option("server.address") or LOOPBACK).replace(EVERY_ADDRESS, LOOPBACK)
    hosting.open_class(rules, address, app_address, st.get_option("server.port"))
    # Streamlit reads this list at each connection. An empty one already allows every name.
    if (allowed := st.get_option("server.allowedHosts")) and address not in allowed:
        config.set_option("server.allowedHosts", [*allowed, address])
    st.rerun()


def listened_on(kept: KeptRules) -> str:
    return urlsplit(kept.address).hostname or LOOPBACK


def _describe(kept: KeptRules) -> str:
    who = "this computer only" if listened_on(kept) == LOOPBACK else "anyone on this network"
    if not kept.models:
        return f"As before: {who}, with recordings only."
    models = ", ".join(map(model_title, kept.models))
    typing = ", and their own groups" if kept.guest_groups else ""
    return f"As before: {who}, with {models}, a fresh {kept.requests:,} requests{typing}."
