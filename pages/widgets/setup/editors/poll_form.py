"""Bringing or editing a poll: upload, paste or type it, check how it was understood, then save it."""

import uuid
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st
from streamlit import column_config

from core import limits
from core.export.spreadsheets import blank_poll_csv
from core.polls import drafts
from core.polls.choices import Choices
from core.polls.drafts import FigureRow, PollDraft
from core.polls.reader import PollFile, Proposal
from core.polls.reading import Reading
from core.polls.surveys import remembered
from core.store import draft_files
from core.study import library
from core.study.study import Poll, Study
from core.words import count

from ... import confirm, downloads, link, text
from ...wiring import watched
from ..selection import NEW, Selection
from . import poll_choices, poll_preview
from .draft_fields import DraftFields
from .poll_choices import Controls

Fields = DraftFields[PollDraft]

_WAYS = {"upload": "Upload", "paste": "Paste", "type": "Type"}
_SHAPES = 'Columns "from", "to" and "value"; or raters down the side and targets across the top; or a row a respondent.'
_TYPED_COLUMNS = {
    "rater": column_config.TextColumn("Group that rates"),
    "target": column_config.TextColumn("Group that is rated"),
    "value": column_config.TextColumn("Figure"),
}
_MOST_PHRASES_UNSCROLLED = 8

# A large survey takes seconds, and every edit redraws the page.
_open = lru_cache(maxsize=1)(PollFile)
_propose = lru_cache(maxsize=2)(PollFile.propose)


def show(selection: Selection) -> None:
    form, preview = st.columns(2, gap="large")
    with form:
        study, before = _destination(selection)
        fields = DraftFields(draft_files.of_poll(study.id if study else "", before.id if before else ""))
        way = _way(selection, fields.draft)
        content = _content(fields, way, study)
    if not content:
        with preview:
            text.good_news("Your poll will appear here as a heatmap, to check before you save it.")
            fields.status()
        return
    with form:
        controls, proposal = _read(fields, way, _open(content), study)
        if proposal.findings.decisions:
            poll_choices.show(controls, proposal)
        if proposal.reading:
            _details(fields, proposal.reading, study)
    with preview, text.explained():
        poll_preview.show(fields, controls, proposal, study, before)


def _destination(selection: Selection) -> tuple[Study | None, Poll | None]:
    """The study that gets the poll, unless it makes a new one, and the poll that is edited, if any."""
    studies = library.load().studies
    study = studies.get(selection.study_of_poll)
    polls = {poll.id: poll for poll in library.own_polls(study)} if study else {}
    poll = polls.get(selection.poll)
    if not study and selection.study_of_poll != NEW:
        text.warning("The study that this poll was for has been deleted, perhaps in another tab.")
    elif study and not poll and selection.poll != NEW and selection.poll not in {one.id for one in study.polls}:
        text.warning("The poll that was open here has been deleted, perhaps in another tab.")

    options = {NEW: "A new study, made from the poll's groups"} | {name: one.title for name, one in studies.items()}
    afresh = {"edit_poll": NEW, "way": None}
    link.select("Add a poll to", "for", options, study.id if study else NEW, lambda picked: afresh | {"for": picked})
    if study and polls:
        options = {NEW: "A new poll"} | {name: f"Edit {one.title}" for name, one in polls.items()}
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            shown = poll.id if poll else NEW
            link.select("Work on", "edit_poll", options, shown, lambda picked: afresh | {"edit_poll": picked})
            if poll and st.button("Delete"):
                consequence = f'The poll "{poll.title}", with {count(len(poll.cells), "figure")}.'
                confirm.deletion(consequence, partial(_delete, study, poll))
    return study, poll


def _delete(study: Study, poll: Poll) -> None:
    library.remove_poll(study, poll)
    draft_files.of_poll(study.id, poll.id).discard()
    link.put({"edit_poll": NEW, "way": None})


def _way(selection: Selection, draft: PollDraft) -> str:
    way = selection.way if selection.way in _WAYS else draft.begun_way
    if way and not selection.way:
        link.put({"way": way})  # so that emptying the box doesn't take it away
    way = way or next(iter(_WAYS))
    link.switch("How", "way", _WAYS, way, label_visibility="collapsed")
    return way


def _content(fields: Fields, way: str, study: Study | None) -> bytes:
    if way == "upload":
        _upload(fields)
    elif way == "paste":
        fields.text_area("pasted", "Cells copied from a spreadsheet, or a printed table", height=200)
    else:
        fields.table("typed", FigureRow, _TYPED_COLUMNS, "The poll's figures")
    content = fields.file.attachment() if way == "upload" and fields.draft.upload else fields.draft.content(way)
    if way != "type" and not content:
        text.small(_SHAPES)
        if study:
            blank = partial(blank_poll_csv, study)
            downloads.button(downloads.File("A blank table to fill in", blank, f"{study.id}-blank.csv"))
    return content


def _upload(fields: Fields) -> None:
    key = st.session_state.get("poll_uploader", "none yet")
    held = st.session_state.get(key)
    is_out_of_date = held and held.file_id != fields.draft.upload  # saved, discarded, or replaced in another tab
    if is_out_of_date or not key.startswith(str(fields.file.path)):
        key = st.session_state["poll_uploader"] = f"{fields.file.path}_{uuid.uuid4().hex}"

    @text.explained()
    def keep(upload: Any) -> None:
        fields.file.attach(upload.getvalue() if upload else b"")
        name, identity = (upload.name, upload.file_id) if upload else ("", "")
        read_as = {way: choices for way, choices in fields.file.read().read_as.items() if way != "upload"}
        fields.file.change(file_name=name, upload=identity, file="", choices=Choices(), read_as=read_as)

    label, megabytes = "A CSV, xlsx, SPSS, Stata or text file", limits.POLL_BYTES // limits.MEGABYTE
    wiring = watched(key, st.session_state.get(key), keep)
    if not st.file_uploader(label, max_upload_size=megabytes, **wiring) and fields.draft.file_name:
        text.small(f'Reading "{fields.draft.file_name}", which you uploaded earlier.')


def _read(fields: Fields, way: str, file: PollFile, study: Study | None) -> tuple[Controls, Proposal]:
    own = fields.draft.choices_for(way)
    choices = own or Choices()
    proposal = _propose(file, study, choices)
    if not own and proposal.form and (recalled := remembered.recall(proposal.form)):
        choices, proposal = recalled, _propose(file, study, recalled)
        text.good_news("These choices are those of the last file with the same headings.")

    @text.explained()
    def keep(change: Callable[[Choices], Choices]) -> None:
        draft = fields.file.read()
        fields.file.change(read_as=draft.read_as | {draft.source_of(way): change(draft.choices_for(way) or choices)})

    return Controls(choices, keep), proposal


def _details(fields: Fields, reading: Reading, study: Study | None) -> None:
    if not study:
        _new_study(fields, reading)
    with st.container(horizontal=True):
        fields.text("title", "Name of the poll", max_chars=limits.NAME_CHARACTERS)
        unit = drafts.usual_unit(reading)
        fields.text("unit", "What the figures are", placeholder=unit, help="Higher must mean warmer.")
    fields.text("source", "Source (optional)", placeholder="Who asked whom, and when")


def _new_study(fields: Fields, reading: Reading) -> None:
    names = list(dict.fromkeys(name for pair in reading.values for name in pair))
    st.markdown("**What should the questions call each group?**")
    with st.container(height=360 if len(names) > _MOST_PHRASES_UNSCROLLED else "content"):
        for number, name in enumerate(names, start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.text(name, width=120)
                hint = "such as Green Party supporters" if drafts.looks_like_a_code(name) else name
                fields.text("phrases", f"Group {number}", name, placeholder=hint, label_visibility="collapsed")
    every = len(names) * (len(names) - 1)
    if len(reading.values) < every:
        fields.toggle("all_pairs", f"Ask all {every:,} pairs, not only the {len(reading.values):,} polled")
