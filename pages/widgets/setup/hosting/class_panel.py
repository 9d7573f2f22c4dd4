"""Setup's view of an open class: how to join, suggestions to read, its budget and its results. For the host alone."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.class_results import results_csv
from core.classroom.network import hosting
from core.classroom.records import Records, meetings
from core.classroom.shares import CLASS_SPENT, SHARE_SPENT
from core.models.names import model_label
from core.words import count

from ... import confirm, shell, text
from ...rounds import join_details

_REFRESH_SECONDS = 2


def show(room: Classroom) -> None:
    joining, work = st.columns([2, 3], gap="large")
    with joining:
        join_details.show(room, width=200)
        st.page_link(
            shell.LESSON, label="Open the projector view", icon=":material/cast:", query_params={"step": "round"}
        )
        with st.expander("Be the host in another browser"):
            st.text("Open this link there. Don't show it to the class.")
            st.code(f"{room.rules.address}/?host={room.rules.host_key}", language=None, wrap_lines=True)
    with work:
        _suggestions(room)
        _budget(room)
        st.subheader("Results", anchor=False)
        _results(room.records, "This class", room.records.delete_results)
        with st.container(horizontal=True):
            if st.button("Start a new class"):
                _confirm_end("Everyone has to join again.", hosting.begin_next_class)
            if hosting.can_close() and st.button("Close the class"):
                _confirm_end("Every guest is cut off, and only this computer can connect again.", hosting.close_class)


def past_classes(room: Classroom | None) -> None:
    past = [Records(meeting) for meeting in meetings() if not room or meeting.id != room.records.meeting.id]
    attended = [records for records in past if records.members.nicknames]
    if attended:
        st.subheader("Earlier classes", anchor=False)
    for records in attended:
        students = count(len(records.members.nicknames), "student")
        _results(records, f"{records.meeting.title}, {students}", records.delete)


@st.fragment(run_every=_REFRESH_SECONDS)
@text.explained()
def _suggestions(room: Classroom) -> None:
    if classroom.current() is not room:
        st.rerun()
    suggestions, nicknames = room.records.suggestions, room.records.members.nicknames
    st.subheader("Suggestions", anchor=False)
    if not suggestions.store:
        st.text("None yet.")
    text.small("Only you see one until you approve it, so keep this page off the projector.")
    for name, suggestion in (suggestions.waiting | suggestions.approved).items():
        with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"suggestion_{name}"):
            st.text(f"{nicknames.get(suggestion.author)}: {suggestion.text}", width="stretch")
            if not suggestion.approved:
                st.button("Approve", key=f"approve_{name}", type="primary", on_click=suggestions.approve, args=(name,))
            label = "Take down" if suggestion.approved else "Discard"
            st.button(label, key=f"remove_{name}", on_click=suggestions.remove, args=(name,))


def _budget(room: Classroom) -> None:
    rules, allowance = room.rules, room.allowance
    st.subheader("Models", anchor=False)
    if not rules.models:
        st.text("Guests can use only the recordings.")
        return
    typing = "may" if rules.guest_groups else "may not"
    st.text(f"Guests can ask {', '.join(map(model_label, rules.models))}. They {typing} type their own groups.")

    def set_requests() -> None:
        allowance.requests = st.session_state["class_requests"]

    def set_share() -> None:
        allowance.chosen_share = st.session_state["class_share"]

    st.session_state["class_requests"], st.session_state["class_share"] = allowance.requests, allowance.share
    with st.container(horizontal=True):
        st.number_input("Requests for all guests together", 0, step=100, key="class_requests", on_change=set_requests)
        st.number_input("Each guest's share", 0, step=50, key="class_share", on_change=set_share)
    _spending(room)


@st.fragment(run_every=_REFRESH_SECONDS)
@text.explained()
def _spending(room: Classroom) -> None:
    text.small(f"{room.allowance.used:,} used so far. Saved answers and failed requests are free.")
    if not room.allowance.left:
        text.warning("The budget is used up. Raise it to let guests ask more.")
    for problem in room.last_asked.problems() if room.last_asked else []:
        if problem not in (CLASS_SPENT, SHARE_SPENT):
            text.problem(f"A guest's last run had a fault. {problem}")


def _results(records: Records, title: str, delete: Callable[[], None]) -> None:
    name = records.meeting.id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(title)
        csv = partial(results_csv, records)
        st.download_button("Download CSV", csv, "class-results.csv", "text/csv", key=f"csv_{name}", on_click="ignore")
        if st.button("Delete", key=f"delete_{name}"):
            confirm.deletion(f"{title}: every round, guess, short answer and suggestion will be gone for good.", delete)
    if records.problem:
        text.problem(f"A restart would lose this class's work, so download it. {records.problem}")


@st.dialog("End this class?")
@text.explained()
def _confirm_end(consequence: str, end: Callable[[], None]) -> None:
    st.text(f"{consequence} The results stay here until you delete them. Let students download their hand-ins first.")
    with st.container(horizontal=True):
        if st.button("Yes, end it", type="primary"):
            end()
            st.rerun()
        if st.button("Cancel"):
            st.rerun()
