"""The pairs that the host has asked. A class's pairs are never listed."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.runner import Runner
from core.models.names import model_title
from core.store import history

from .. import link
from . import own_question

_MOST_LISTED = 50


def remember(runners: Sequence[Runner]) -> None:
    """Called as a run starts."""
    plan = runners[0].plan
    asked = history.of_plan(plan, runners[0].source.id)
    address = asked.link | {name: values for name in own_question.IN_LINK if (values := st.query_params.get_all(name))}
    title = asked.title
    if beside := runners[1:]:
        address["beside"] = [runner.source.id for runner in beside]
        title += f", beside {' and '.join(model_title(runner.plan.model) for runner in beside)}"
    if question := link.get("question"):
        title += f", “{plan.study.fill(question, plan.pairs[0])}”"
    history.remember(history.AskedPair(title, address))


def show(visitor: Visitor) -> None:
    sources = visitor.sources  # a pair goes from the list when its model's answers are deleted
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
    link.put({**dict.fromkeys(("beside", "poll", *own_question.IN_LINK)), **asked.link})
