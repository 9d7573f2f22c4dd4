"""Setup's Class section: opening a class, what its guests are allowed, and its results. For the host alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.classroom import Classroom, Rules, hosting
from core.classroom.class_results import results_csv
from core.classroom.hosting import LOOPBACK, network_addresses
from core.classroom.room import CLASS_SPENT, SHARE_SPENT, Records, stored_classes
from core.classroom.visitor import Visitor
from core.models.names import model_label
from core.words import count

from .. import confirm, downloads, entry, link, live, qr_code, shell, text
from ..link import watched

_REFRESH_SECONDS = 2


def show(visitor: Visitor) -> None:
    room = visitor.classroom
    if room:
        _open_class(visitor, room)
    else:
        text.lead("Let a class join from their phones, guess a poll or be one, and hand in the Lesson.")
        with st.container(width=640):
            _new_class(visitor)
    _past_classes(room)


def _new_class(visitor: Visitor) -> None:
    if entry.offer_to_go_on():
        st.subheader("Or open a new class", anchor=False)
    places = {address: f"Anyone on this network ({address})" for address in network_addresses()}
    places[LOOPBACK] = "This computer only, for a rehearsal"
    rules = st.session_state.setdefault("new_class", Rules(f"http://{next(iter(places))}"))
    before, _ = hosting.host_and_port(rules)
    first = list(places).index(before) if before in places else 0
    address = st.radio("Who can connect", places, first, format_func=places.__getitem__)

    def change(**changes: Any) -> None:
        st.session_state["new_class"] = replace(st.session_state["new_class"], **changes)

    _permissions(visitor, rules, change)
    text.warning(_who_can_connect(address))
    if st.button("Open the class", type="primary", icon=":material/groups:"):
        with text.explained():
            hosting.open_new_class(rules, address)
            st.rerun()


def _permissions(visitor: Visitor, rules: Rules, change: Callable[..., None]) -> None:
    """The same controls serve before a class opens and while it is open."""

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


def _open_class(visitor: Visitor, room: Classroom) -> None:
    joining, work = st.columns([2, 3], gap="large")
    with joining:
        qr_code.to_join(room, width=200)
        st.page_link(
            shell.LESSON, label="Open the projector view", icon=":material/cast:", query_params={"step": "round"}
        )
        with st.expander("Be the host in another browser"):
            st.text("Open this link there. Don't show it to the class.")
            st.code(f"{room.rules.address}/?host={room.rules.host_key}", language=None, wrap_lines=True)
    with work:
        st.subheader("Models", anchor=False)
        _permissions(visitor, room.rules, room.change_rules)
        _spending(room)
        st.subheader("Results", anchor=False)
        _results(room.records, "This class", room.records.delete_results)
        _faults(room)
        with st.container(horizontal=True):
            if st.button("Start a new class"):
                _confirm_end("Everyone has to join again.", hosting.begin_next_class)
            if st.button("Close the class"):
                consequence = "Every guest is cut off, and only this computer can connect again."
                _confirm_end(consequence, partial(_close, room))


def _past_classes(room: Classroom | None) -> None:
    past = [Records(stored) for stored in stored_classes() if not room or stored.id != room.records.entry.id]
    attended = [records for records in past if records.nicknames or records.unread]
    if attended:
        st.subheader("Earlier classes", anchor=False)
    for records in attended:
        guests = count(len(records.nicknames), "guest")
        _results(records, f"{records.entry.title}, {guests}", records.delete)


@live.every(_REFRESH_SECONDS)
def _spending(room: Classroom) -> None:
    if not room.rules.models:
        return
    text.small(f"{room.requests_used:,} used so far. Saved answers and failed requests are free.")
    if not room.requests_left:
        text.warning("The limit is used up. Raise it to let guests ask more.")
    for problem in room.last_asked.problems() if room.last_asked else []:
        if problem not in (CLASS_SPENT, SHARE_SPENT):
            text.problem(f"A guest's last run had a fault. {problem}")


def _results(records: Records, title: str, delete: Callable[[], None]) -> None:
    name = records.entry.id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(title)
        downloads.button(
            downloads.File("Download CSV", partial(results_csv, records), "class-results.csv"), f"csv_{name}"
        )
        if st.button("Delete", key=f"delete_{name}"):
            confirm.deletion(f"{title}: every round, guess and short answer will be gone for good.", delete)
    if records.unread:
        text.problem(f"Some of its records are missing from the CSV. {records.unread}")


@live.every(_REFRESH_SECONDS)
def _faults(room: Classroom) -> None:
    if hosting.current() is not room:  # the host's other tab has ended it
        st.rerun()
    if unsaved := room.records.unsaved:
        text.problem(f"Some work is only in memory, and is written as soon as it can be. Don't restart. {unsaved}")
    room.records.rounds.save_studies()


def _confirm_end(consequence: str, end: Callable[[], None]) -> None:
    advice = "The results stay here until you delete them. Let guests download their hand-ins first."
    confirm.ask("End this class?", f"{consequence} {advice}", "Yes, end it", end)


def _close(room: Classroom) -> None:
    """The form then opens on its rules, so that a second rehearsal is not opened to the network."""
    st.session_state["new_class"] = room.rules
    link.put({"tab": "class"})  # which was the default only while the class was open
    hosting.close_class()
