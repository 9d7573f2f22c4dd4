"""Opening a class from Setup."""

import streamlit as st
from streamlit import config

from core.classroom import Rules
from core.classroom.network import hosting
from core.classroom.network.addresses import EVERY_ADDRESS, LOOPBACK, network_addresses
from core.classroom.records import interrupted_meeting
from core.classroom.rules import USUAL_REQUESTS, new_code
from core.classroom.visitor import Visitor
from core.models.names import model_label
from core.models.providers import provider_for

from ... import text


def show(visitor: Visitor) -> None:
    text.lead("Let a class join from their phones, guess a poll together, and hand in the Lesson.")
    with st.container(width=640):
        places = {address: f"Anyone on this network ({address})" for address in network_addresses()}
        places[LOOPBACK] = "This computer only, for a rehearsal"
        address = st.radio("Who can connect", places, format_func=places.__getitem__)

        ready = {model.id: model for model in visitor.models if not provider_for(model).download_size()}
        chosen = st.multiselect(
            "Models that guests may ask",
            ready,
            format_func=lambda name: model_label(ready[name]),
            placeholder="None: recordings only",
        )
        requests, guest_groups = USUAL_REQUESTS, False
        if chosen:
            requests = st.number_input("Requests for all guests together", 0, value=USUAL_REQUESTS, step=100)
            guest_groups = st.toggle("Let guests type their own groups")

        code = new_code()
        if (earlier := interrupted_meeting()) and st.checkbox(f"{earlier.title}: go on where it stopped", True):
            code = earlier.code

        text.warning(_who_can_connect(address))
        if st.button("Open the class", type="primary", icon=":material/groups:"):
            models = tuple(ready[name] for name in chosen)
            _open(Rules("", models, requests, guest_groups=guest_groups, code=code), address)


def _who_can_connect(address: str) -> str:
    if address == LOOPBACK:
        return "No other device will be able to connect. To play a student, open the link in a private window."
    return (
        "Every device on this network will reach the join form, until you close the class or stop the app. With the "
        "code they can use every page but Setup, your studies, and the models above at your cost. The connection is "
        "not encrypted. Your firewall may ask to allow it."
    )


@text.explained()
def _open(rules: Rules, address: str) -> None:
    app_address = (st.get_option("server.address") or LOOPBACK).replace(EVERY_ADDRESS, LOOPBACK)
    hosting.open_class(rules, address, app_address, st.get_option("server.port"))
    # Streamlit reads this list at each connection. An empty one already allows every name.
    if (allowed := st.get_option("server.allowedHosts")) and address not in allowed:
        config.set_option("server.allowedHosts", [*allowed, address])
    st.rerun()
