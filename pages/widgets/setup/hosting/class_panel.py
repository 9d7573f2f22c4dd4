"""Setup's view of an open class: how to join, suggestions to read, its limit and its results. For the host alone."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core import classroom
from core.classroom import Classroom
from core.classroom.class_results import results_csv
from core.classroom.network import hosting
from core.classroom.records import Records, meetings
from core.classroom.shares import CLASS_SPENT, SHARE_SPENT
from core.classroom.visitor import Visitor
from core.words import count

from ... import confirm, downloads, live, shell, text
from ...rounds import join_details
from . import class_form

_REFRESH_SECONDS = 2
_DECIDED = {True: "Shown", False: "Hidden"}


def show(visitor: Visitor, room: Classroom) -> None:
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
        st.subheader("Models", anchor=False)
        class_form.permissions(visitor, room.rules, room.change_rules)
        _spending(room)
        st.subheader("Results", anchor=False)
        _results(room.records, "This class", room.records.delete_results)
        _faults(room)
        with st.container(horizontal=True):
            if st.button("Start a new class"):
                _confirm_end("Everyone has to join again.", hosting.begin_next_class)
            if hosting.can_close() and st.button("Close the class"):
                consequence = "Every guest is cut off, and only this computer can connect again."
                _confirm_end(consequence, partial(class_form.close, room))
        _suggestions(room)  # last, so that a new one moves no button


def past_classes(room: Classroom | None) -> None:
    past = [Records(meeting) for meeting in meetings() if not room or meeting.id != room.records.meeting.id]
    attended = [records for records in past if records.members.nicknames or records.unread]
    if attended:
        st.subheader("Earlier classes", anchor=False)
    for records in attended:
        guests = count(len(records.members.nicknames), "guest")
        _results(records, f"{records.meeting.title}, {guests}", records.delete)


@live.every(_REFRESH_SECONDS)
def _suggestions(room: Classroom) -> None:
    if classroom.current() is not room:
        st.rerun()
    suggestions, nicknames = room.records.suggestions, room.records.members.nicknames
    st.subheader("Suggestions", anchor=False)
    text.small("Only you see one until you approve it, so keep this page off the projector.")
    if not suggestions.store:
        st.text("None yet.")
    # Each keeps its place and its buttons whatever is decided, so a double click can't reach another.
    for name, one in suggestions.store.all().items():
        with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"suggestion_{name}"):
            st.text(f"{nicknames.get(one.author)}: {one.text}", width="stretch")
            for approves, label, done in ((True, "Approve", one.approved), (False, "Hide", one.declined)):
                st.button(
                    _DECIDED[approves] if done else label,
                    f"{label}_{name}",
                    on_click=suggestions.decide,
                    args=(name, approves),
                    disabled=done,
                    width=100,
                )


@live.every(_REFRESH_SECONDS)
def _spending(room: Classroom) -> None:
    if not room.rules.models:
        return
    text.small(f"{room.limit.used:,} used so far. Saved answers and failed requests are free.")
    if not room.limit.left:
        text.warning("The limit is used up. Raise it to let guests ask more.")
    for problem in room.last_asked.problems() if room.last_asked else []:
        if problem not in (CLASS_SPENT, SHARE_SPENT):
            text.problem(f"A guest's last run had a fault. {problem}")


def _results(records: Records, title: str, delete: Callable[[], None]) -> None:
    name = records.meeting.id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(title)
        downloads.button(
            downloads.File("Download CSV", partial(results_csv, records), "class-results.csv"), f"csv_{name}"
        )
        if st.button("Delete", key=f"delete_{name}"):
            confirm.deletion(f"{title}: every round, guess, short answer and suggestion will be gone for good.", delete)
    if records.unread:
        text.problem(f"Some of its records are missing from the CSV. {records.unread}")


@live.every(_REFRESH_SECONDS)
def _faults(room: Classroom) -> None:
    if unsaved := room.records.unsaved:
        text.problem(f"Some work is only in memory, and is written as soon as it can be. Don't restart. {unsaved}")
    room.records.rounds.save_studies()


def _confirm_end(consequence: str, end: Callable[[], None]) -> None:
    advice = "The results stay here until you delete them. Let guests download their hand-ins first."
    confirm.ask("End this class?", f"{consequence} {advice}", "Yes, end it", end)
