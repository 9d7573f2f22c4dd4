"""What the host shows the class, and the class's budget."""

import streamlit as st

from core.classroom import Classroom
from core.models.names import model_label

from . import text


def show(room: Classroom) -> None:
    rules, budget = room.rules, room.budget
    address, code = st.columns([2, 1], border=True)
    address.metric("Guests open", f"`{rules.address}`")
    code.metric("Join code", f"`{rules.code}`")
    models = ", ".join(map(model_label, rules.models))
    st.text(f"Joined so far: {room.guests}. They can use {f'{models} and ' if models else 'only '}the recordings.")
    st.text(f"They {'may' if rules.guest_groups else 'may not'} type their own groups.")
    if rules.models:

        def changed() -> None:
            budget.requests = st.session_state["class_budget"]

        st.session_state["class_budget"] = budget.requests
        st.number_input("Requests for all guests together", 0, key="class_budget", on_change=changed, width=280)
        text.small(f"{budget.sent:,} used so far. Cached answers are free.")
