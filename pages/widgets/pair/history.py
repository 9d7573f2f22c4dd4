"""The pairs that the host has asked. A class's pairs are never listed."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.models.names import model_title
from core.store import history
from core.study.typed import TYPED
from core.words import isolated

from .. import link
from .selection import CHECK, OWN_QUESTION, Selection

_MOST_LISTED = 50


def remember(chosen: Selection) -> None:
    """Called as a run starts."""
    assert chosen.setting
    first, *others = (runs.pair for runs in chosen.runs)
    plan = first.plan
    asked = history.of_plan(plan, first.source.id)
    address, title = dict(asked.link), asked.title
    address |= {name: values for name in (*OWN_QUESTION, "scorer", "poll") if (values := link.every(name))}
    if chosen.setting.likeness != "unlike":
        address["study"] = [chosen.setting.ruler.id]
    elif link.get("study") != TYPED:
        del address["study"]  # to name one would be to ask for a forecast
    if others:
        address["beside"] = [runner.source.id for runner in others]
        title += f", beside {' and '.join(model_title(runner.plan.model) for runner in others)}"
    if chosen.own:
        title += f", “{isolated(plan.study.fill(chosen.own.text, plan.pairs[0]))}”"
    history.remember(history.AskedPair(title, address))


def show(visitor: Visitor) -> None:
    sources = visitor.sources  # a pair goes from the list when its model does
    pairs = [asked for asked in history.asked_pairs() if asked.link["model"][0] in sources]
    if not pairs:
        return
    with (panel := st.popover("Asked before", icon=":material/history:", key="history", on_change="rerun")):
        if not panel.open:
            return
        for asked in pairs[:_MOST_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button("Open", key=f"open_{asked.key}", on_click=_open, args=(asked,))
                st.text(asked.title, width="stretch")
                st.button("Forget", key=f"forget_{asked.key}", type="tertiary", on_click=history.forget, args=(asked,))


def _open(asked: history.AskedPair) -> None:
    st.session_state["history"] = False
    link.put({**dict.fromkeys(("beside", "study", "poll", "scorer", CHECK, *OWN_QUESTION)), **asked.link})
