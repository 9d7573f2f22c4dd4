"""The way back to a run that was started here."""

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.runner import describe_run
from core.store.run import Run
from core.study import library

from .. import link, script, text
from ..asking import choices

_OPENINGS = "runs_opened"


def show(visitor: Visitor) -> None:
    with (earlier := st.expander("Runs started here", key="earlier_runs", on_change="rerun")):
        if not earlier.open:
            return
        runs = [run for run in visitor.saved_runs() if _can_open(run)]
        for number, run in enumerate(reversed(runs)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                open_button(run, f"open_run_{number}")
                st.text(describe_run(run), width="stretch")
        text.small("Open a run to go on with it." if runs else "None yet. Choose a live model to start one.")


def open_button(run: Run, key: str) -> None:
    """It stands at the foot of the page, and the run opens at the top."""
    st.button("Open", key=key, on_click=_open, args=(run,))


def scroll_up_after_opening() -> None:
    script.scroll_to_top(str(st.session_state.get(_OPENINGS, 0)))


def _can_open(run: Run) -> bool:
    if run.plan.name:
        return bool(run.answers)
    return library.load().current(run.plan.study) is not None


def _open(run: Run) -> None:
    plan = run.plan
    if plan.name:
        link.put({"result": run.id, "measure": plan.measure_name})
    else:
        link.put({**choices.link_to(plan, plan.model.id), "result": None})
    st.session_state[_OPENINGS] = st.session_state.get(_OPENINGS, 0) + 1
