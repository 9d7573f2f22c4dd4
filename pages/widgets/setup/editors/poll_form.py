"""Bringing or editing a poll: upload, paste or type it, check how it was understood, then save it."""

import uuid
from functools import lru_cache, partial

import streamlit as st
from streamlit import column_config

from core import limits
from core.charts import heatmap
from core.export.spreadsheets import blank_poll_csv
from core.polls import drafts, reader
from core.polls.choices import Choices
from core.polls.drafts import FigureRow, PollDraft
from core.polls.reader import Reading
from core.store import draft_files
from core.study import library
from core.study.study import Poll, Study
from core.words import count

from ... import confirm, link, shell, text
from ...results import charts
from . import poll_choices
from .draft_fields import DraftFields

Fields = DraftFields[PollDraft]

_NEW = "+"
_WAYS = {"upload": "Upload", "paste": "Paste", "type": "Type"}
_SHAPES = 'Columns "from", "to" and "value"; or raters down the side and targets across the top; or a row a respondent.'
_TYPED_COLUMNS = {
    "rater": column_config.TextColumn("Group that rates"),
    "target": column_config.TextColumn("Group that is rated"),
    "value": column_config.TextColumn("Figure"),
}
_MOST_PHRASES_UNSCROLLED = 8

_propose = lru_cache(maxsize=2)(reader.propose)  # a survey of thousands takes seconds, and every edit redraws the page


def show() -> None:
    form, preview = st.columns(2, gap="large")
    with form:
        study, before = _destination()
        fields = DraftFields(draft_files.of_poll(study.id if study else "", before.id if before else ""))
        content = _content(fields, study)
        proposal = _propose(content, study, fields.draft.choices) if content else None
        if proposal and proposal.findings.decisions:
            poll_choices.show(fields, proposal.findings, bool(proposal.fault))
    with preview, text.explained():
        if not proposal:
            text.good_news("Your poll will appear here as a heatmap, to check before you save it.")
            fields.status()
        elif not proposal.reading:
            text.problem(proposal.fault)
            fields.status()
        else:
            with form:
                _details(fields, proposal.reading, study)
            _check_and_save(fields, proposal.reading, study, before)


def _destination() -> tuple[Study | None, Poll | None]:
    """The study that gets the poll, unless it makes a new one, and the poll that is edited, if any."""
    studies = library.load().studies
    options = {_NEW: "A new study, made from the poll's groups"} | {name: one.title for name, one in studies.items()}
    study = studies.get(link.select("Add a poll to", "for", options, _NEW, resets=("poll", "way")))
    polls = {poll.id: poll for poll in library.own_polls(study)} if study else {}
    if not study or not polls:
        return study, None
    options = {_NEW: "A new poll"} | {name: f"Edit {poll.title}" for name, poll in polls.items()}
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        poll = polls.get(link.select("Work on", "poll", options, _NEW, resets=("way",)))
        if poll and st.button("Delete"):
            consequence = f'The poll "{poll.title}", with {count(len(poll.cells), "figure")}.'
            confirm.deletion(consequence, partial(_delete, study, poll))
    return study, poll


def _delete(study: Study, poll: Poll) -> None:
    library.remove_poll(study, poll)
    draft_files.of_poll(study.id, poll.id).discard()


def _content(fields: Fields, study: Study | None) -> bytes:
    if not link.get("way") and (begun := [way for way in _WAYS if fields.draft.content(way)]):
        link.put({"way": begun[0]})
    way = link.switch("How", "way", _WAYS, label_visibility="collapsed")
    if way == "upload":
        _upload(fields)
    elif way == "paste":
        fields.text_area("pasted", "Cells copied from a spreadsheet, or a printed table", height=200)
    else:
        fields.table("typed", FigureRow, _TYPED_COLUMNS, "The poll's figures")
    content = fields.draft.content(way)
    if way != "type" and not content:
        text.small(_SHAPES)
        if study:
            blank = partial(blank_poll_csv, study)
            st.download_button(
                "A blank table to fill in",
                blank,
                f"{study.id}-blank.csv",
                on_click="ignore",
                icon=":material/download:",
            )
    return content


def _upload(fields: Fields) -> None:
    key = st.session_state.get("poll_uploader", "none yet")
    is_out_of_date = st.session_state.get(key) and not fields.draft.file  # its draft was saved or discarded
    if is_out_of_date or not key.startswith(str(fields.file.path)):
        key = st.session_state["poll_uploader"] = f"{fields.file.path}_{uuid.uuid4().hex}"

    def keep() -> None:
        upload = st.session_state[key]
        name, content = (upload.name, upload.getvalue()) if upload else ("", b"")
        fields.change(file_name=name, file=drafts.as_stored_file(content), choices=Choices())

    megabytes = limits.POLL_BYTES // limits.MEGABYTE
    upload = st.file_uploader("A CSV, TSV, xlsx or text file", max_upload_size=megabytes, key=key, on_change=keep)
    if fields.draft.file_name and (not upload or upload.name != fields.draft.file_name):
        text.small(f'Reading "{fields.draft.file_name}", which you uploaded earlier.')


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


def _check_and_save(fields: Fields, reading: Reading, study: Study | None, before: Poll | None) -> None:
    draft = fields.draft
    poll = drafts.poll_of(draft, reading)
    shown = study or drafts.study_of_poll(poll, draft.phrases, draft.all_pairs)
    text.lead(reading.example(shown))
    pairs = tuple(dict.fromkeys([*shown.pairs(), *reading.values]))
    charts.show(heatmap.of_poll(shown, pairs, poll), "new_poll")
    text.small(f"{count(len(reading.values), 'pair')}.", *reading.notes)
    if reading.respondents:
        with st.expander("How many respondents stand behind each figure"):
            rows = ([shown.describe(pair), f"{reading.respondents[pair]:,}"] for pair in reading.values)
            text.table(["Pair", "Respondents"], rows)
    if not study:
        _sample_question(shown)
    fields.status()
    if fields.save_button("Save and open the study", type="primary"):
        if not study:
            study = library.save(shown)
            poll = study.polls[0]
        elif before:
            poll = library.save_poll(study, drafts.edited_poll(study, before, poll))
        else:
            poll = library.add_poll(study, poll)
        fields.discard()
        st.switch_page(shell.STUDY, query_params={"study": study.id, "poll": poll.id})


def _sample_question(study: Study) -> None:
    st.text(f"The model will be asked, for example: {study.question(study.templates[0], study.pairs()[0])}")
    if codes := [group.phrase for group in study.groups if drafts.looks_like_a_code(group.phrase)]:
        text.warning(f"A model may not know these codes: {', '.join(codes)}. Say what the questions should call each.")
