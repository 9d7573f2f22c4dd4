"""Opening a class from Setup, and what its guests are allowed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.classroom import Classroom, Rules
from core.classroom.network import hosting
from core.classroom.network.addresses import LOOPBACK, network_addresses
from core.classroom.records import interrupted_meeting
from core.classroom.rules import USUAL_REQUESTS, KeptRules, new_code
from core.classroom.visitor import Visitor
from core.models.names import model_label

from ... import text
from ...rounds import reopening
from ...wiring import watched


def show(visitor: Visitor) -> None:
    text.lead("Let a class join from their phones, guess a poll or be one, and hand in the Lesson.")
    with st.container(width=640):
        earlier = interrupted_meeting()
        reopening.offer(with_link=False)
        if earlier and earlier.rules:
            st.subheader("Or open a new class", anchor=False)
        places = {address: f"Anyone on this network ({address})" for address in network_addresses()}
        places[LOOPBACK] = "This computer only, for a rehearsal"
        chosen = st.session_state.setdefault("new_class", KeptRules("", requests=USUAL_REQUESTS))
        before = reopening.listened_on(chosen) if chosen.address else None
        first = list(places).index(before) if before in places else 0
        address = st.radio("Who can connect", places, first, format_func=places.__getitem__)

        def change(**changes: Any) -> None:
            st.session_state["new_class"] = replace(st.session_state["new_class"], **changes)

        permissions(visitor, chosen, change)
        code = new_code()
        # An older release kept no rules, so its class goes on under those chosen here.
        if earlier and not earlier.rules and st.checkbox(f"{earlier.title}: go on where it stopped", True):
            code = earlier.code

        text.warning(_who_can_connect(address))
        if st.button("Open the class", type="primary", icon=":material/groups:"):
            reopening.open_class(Rules(**vars(chosen), code=code), address)


def close(room: Classroom) -> None:
    """The form then opens on its rules, so that a second rehearsal is not opened to the network."""
    st.session_state["new_class"] = room.rules.kept
    hosting.close_class()


def permissions(visitor: Visitor, rules: KeptRules, change: Callable[..., None]) -> None:
    """The same controls before a class opens and while it is open."""

    def bound(rule: str, shown: object, read: Callable[[Any], object] = lambda chosen: chosen) -> dict[str, Any]:
        st.session_state[f"class_{rule}"] = shown
        return watched(f"class_{rule}", shown, lambda picked: change(**{rule: read(picked)}))

    models = {model.id: model for model in (*rules.models, *visitor.downloaded_models)}
    st.multiselect(
        "Models that guests may ask",
        models,
        format_func=lambda name: model_label(models[name]),
        placeholder="None: recordings only",
        **bound("models", [model.id for model in rules.models], lambda names: tuple(models[name] for name in names)),
    )
    if rules.models:
        with st.container(horizontal=True):
            st.number_input("Requests for all guests together", 0, step=100, **bound("requests", rules.requests))
            st.number_input("Each guest's share", 0, step=50, **bound("share", rules.each_share))
        st.toggle("Let guests type their own groups", **bound("guest_groups", rules.guest_groups))


def _who_can_connect(address: str) -> str:
    if address == LOOPBACK:
        return "No other device will be able to connect. To play a guest, open the link in a private window."
    return (
        "Every device on this network will reach the join form, until you close the class or stop the app. With the "
        "code they can use every page but Setup, your studies, and the models above at your cost. The connection is "
        "not encrypted. Your firewall may ask to allow it."
    )
