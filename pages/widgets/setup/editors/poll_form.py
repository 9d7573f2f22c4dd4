"""Bringing or editing a poll: upload, paste or type it, check how it was understood, then save it."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from core import limits
from core.charts import heatmap
from core.export.spreadsheets import blank_poll_csv
from core.polls.choices import Choices, Reading
from core.polls.from_file import PollFile, Proposal
from core.store.draft_files import CODEBOOKS, POLLS, Draft, FigureRow, PollDraft, draft_of
from core.study import library
from core.study.drafts import edited_poll, looks_like_a_code, study_of_poll
from core.study.study import Poll, Study
from core.words import count

from ... import confirm, downloads, link, shell, text
from ...link import watched
from ...results import charts
from ..selection import NEW, Selection
from .editor import Editor, list_drafts, open_editor
from .poll_reading import Controls, rows_of

_WAYS = {"upload": "Upload", "paste": "Paste", "type": "Type"}
_SHAPES = (
    'Bring a survey with a row for each person, or finished figures: either in columns headed "from", "to" and '
    '"value", or with the groups that rate down the side and the groups that are rated across the top.'
)
_TYPED_COLUMNS = {"rater": "Group that rates", "target": "Group that is rated", "value": "Figure"}
_ANOTHER_POLL = ("edit_poll", "poll_draft", "way")

# A large survey takes seconds, and every edit redraws the page.
_open = lru_cache(maxsize=2)(PollFile)
_propose = lru_cache(maxsize=4)(PollFile.propose)


def show(selection: Selection) -> None:
    with st.container():  # so that a message that comes or goes doesn't redraw the table, and close its open cell
        study, before = _find(selection.study_of_poll, selection.poll)
        start = draft_of(study, before)
        blank = Draft(start, start, study.id if study else "", before.id if before else "")
        editor = open_editor(POLLS, "poll_draft", selection.poll_draft, blank)
        study, before = _find(editor.draft.study, editor.draft.poll)
        if not study and (editor.draft.study or selection.study_of_poll != NEW):
            text.warning("The study that this poll was for has been deleted. Saving makes a new one.")
        elif not before and (editor.draft.poll or selection.poll != NEW):
            text.warning("The poll that was open here has been deleted. Saving makes a new one.")
        list_drafts(editor, _describe)
    form, preview = st.container(key="editor").columns(2, gap="large")
    with form:
        _choose_poll(editor, study, before)
        way = selection.way if selection.way in _WAYS else editor.opened.edited.begun_way or "upload"
        link.switch("How", "way", _WAYS, way, label_visibility="collapsed")
        content = _content(editor, way, study)
    if not content:
        with preview:
            text.good_news("Your poll will appear here, so that you can check it before you save it.")
            editor.show_status()
        return

    def keep(choices: Choices) -> None:
        editor.change(read_as=editor.form.read_as | {editor.form.source_of(way): choices})

    with form.container():
        controls = Controls(_read(_open(content, study), editor.form.choices_for(way)), keep, editor.wired)
    if controls.proposal.findings.decisions:
        with form:
            controls.show()
    with preview, text.explained():
        if reading := controls.proposal.reading:
            _preview(editor, controls, reading, study, before)
        else:
            text.problem(controls.proposal.fault)
        editor.show_status()


def _find(study_id: str, poll_id: str) -> tuple[Study | None, Poll | None]:
    study = library.load().studies.get(study_id)
    polls = {poll.id: poll for poll in library.own_polls(study)} if study else {}
    return study, polls.get(poll_id)


def _describe(draft: Draft[PollDraft]) -> tuple[str, link.Change]:
    study, _ = _find(draft.study, draft.poll)
    parts = [draft.edited.title, draft.edited.file_name, f"for {study.title if study else 'a new study'}"]
    return ", ".join(filter(None, parts)), {"for": draft.study or None, "edit_poll": draft.poll or None, "way": None}


def _choose_poll(editor: Editor[PollDraft], study: Study | None, before: Poll | None) -> None:
    def delete(owner: Study, poll: Poll) -> None:
        library.remove_poll(owner, poll)
        editor.close(dict.fromkeys(("for", *_ANOTHER_POLL)))

    studies, own = library.load().studies, {}
    titles = {NEW: "A new poll"}
    for owner in studies.values():
        for poll in library.own_polls(owner):
            option = _option_for(owner, poll)
            own[option] = {"for": owner.id, "edit_poll": poll.id}
            titles[option] = "Edit " + ", of ".join(dict.fromkeys((poll.title, owner.title)))

    def work_on(picked: str) -> link.Change:
        return dict.fromkeys(_ANOTHER_POLL) | own.get(picked, {})

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if own:
            link.select(
                "Work on", "edit_poll", titles, _option_for(study, before) if study and before else NEW, work_on
            )
        if study and before and st.button("Delete"):
            consequence = f'The poll "{before.title}", with {count(len(before.cells), "figure")}.'
            confirm.deletion(consequence, partial(delete, study, before))
    with st.container():
        if not before:
            options = {NEW: "A new study, made from the poll's groups"}
            options |= {name: one.title for name, one in studies.items()}
            link.select("Add a poll to", "for", options, study.id if study else NEW, partial(_move_to, editor))


def _option_for(study: Study, poll: Poll) -> str:
    return f"{study.id}/{poll.id}"


def _move_to(editor: Editor[PollDraft], study_id: str) -> link.Change:
    """An upload or a paste comes along. Typed figures belong to their study's pairs, and stay in a draft."""
    form, study = editor.form, library.load().studies.get(study_id)
    if not (form.upload or form.pasted) or form.typed != editor.draft.base.typed:
        return {"for": study_id, **dict.fromkeys(_ANOTHER_POLL)}
    start = draft_of(study, None)
    editor.draft = Draft(start, replace(form, typed=start.typed), study.id if study else "")
    return {"for": study_id, "edit_poll": None, "way": form.begun_way}


def _content(editor: Editor[PollDraft], way: str, study: Study | None) -> bytes:
    if way == "upload":
        _upload(editor)
    elif way == "paste":
        editor.text_area("pasted", "Cells copied from a spreadsheet, or a printed table", height=200)
    else:
        editor.table("typed", FigureRow, _TYPED_COLUMNS, "The poll's figures")
    content = editor.upload if way == "upload" and editor.form.upload else editor.form.content(way)
    if way != "type" and not content:
        text.small(_SHAPES)
        if study:
            blank = partial(blank_poll_csv, study)
            downloads.button(downloads.File("A blank table to fill in", blank, f"{study.id}-blank.csv"))
    return content


def _upload(editor: Editor[PollDraft]) -> None:
    def keep(upload: Any) -> None:
        name, identity, editor.upload = (upload.name, upload.file_id, upload.getvalue()) if upload else ("", "", b"")
        read_as = {way: choices for way, choices in editor.form.read_as.items() if way != "upload"}
        editor.change(file_name=name, upload=identity, file="", choices=Choices(), read_as=read_as)

    key, megabytes = f"upload{editor.own_name}", limits.POLL_BYTES // limits.MEGABYTE
    wiring = watched(key, st.session_state.get(key), keep)
    upload = st.file_uploader("A CSV, Excel, SPSS, Stata or text file", max_upload_size=megabytes, **wiring)
    if upload and upload.file_id != editor.form.upload:  # a quick second click cut its callback short
        keep(upload)
    if not upload and editor.form.file_name:
        text.small(f'This is "{editor.form.file_name}", which you uploaded earlier.')


def _read(file: PollFile, choices: Choices | None) -> Proposal:
    proposal = _propose(file, choices or Choices())
    if not choices and proposal.codebook and (remembered := CODEBOOKS.get(proposal.headings)):
        again = _propose(file, remembered)
        if again.findings.choices.made_for == remembered.made_for:
            text.small("You saved a file with the same columns and answers before, so this one is read in that way.")
            return again
    return proposal


def _preview(
    editor: Editor[PollDraft], controls: Controls, reading: Reading, study: Study | None, before: Poll | None
) -> None:
    figures = st.container()  # they come first, but depend on the fields beneath
    if not study:
        _name_groups(editor, reading)
    with st.container(horizontal=True):
        editor.text("title", "Name of the poll", max_chars=limits.NAME_CHARACTERS)
        editor.text("unit", "What the figures are", placeholder=reading.usual_unit, help="Higher is warmer.")
    editor.text("source", "Source (optional)", placeholder="Who asked whom, and when")
    poll = reading.as_poll(editor.form.title.strip(), editor.form.unit.strip(), editor.form.source.strip())
    shown = study or study_of_poll(poll, editor.form.phrases, editor.form.all_pairs)
    with figures:
        text.lead(reading.example(shown))
        charts.show(heatmap.of_poll(shown, tuple(dict.fromkeys([*shown.pairs(), *reading.values])), poll), "new_poll")
        text.small(f"The poll has {count(len(reading.values), 'pair')}.", *reading.notes)
        if counts := reading.respondents:
            rows = ([shown.describe(pair), f"{mean:.2f}", f"{counts[pair]:,}"] for pair, mean in poll.values.items())
            with st.expander("How many people are behind each figure"):
                text.table(["Pair", "Mean", "People"], rows)
    if not study:
        st.text(f"The model will be asked, for example: {shown.question(shown.templates[0], shown.pairs()[0])}")
        if codes := ", ".join(group.phrase for group in shown.groups if looks_like_a_code(group.phrase)):
            text.warning(f"A model may not know these codes: {codes}. Say what the questions should call each.")
    if saved := _save_buttons(editor, controls, poll, shown, before):
        if controls.proposal.codebook:
            CODEBOOKS.put(controls.proposal.headings, controls.proposal.findings.confirmed)
        editor.close(dict.fromkeys(_ANOTHER_POLL))
        st.switch_page(shell.STUDY, query_params=saved)


def _name_groups(editor: Editor[PollDraft], reading: Reading) -> None:
    def keep(name: str, phrase: str) -> None:
        editor.change(phrases=editor.form.phrases | {name: phrase})

    names = list(dict.fromkeys(name for pair in reading.values for name in pair))
    st.markdown("**What should the questions call each group?**")
    for number, name in rows_of({name: name for name in names}):
        phrase = editor.form.phrases.get(name, "")
        wiring = editor.wired(f"phrase_{name}", phrase, partial(keep, name))
        hint = "such as Green Party supporters" if looks_like_a_code(name) else name
        st.text_input(f"Group {number}", phrase, placeholder=hint, label_visibility="collapsed", **wiring)
    every = len(names) * (len(names) - 1)
    if len(reading.values) < every:
        editor.toggle("all_pairs", f"Ask all {every:,} pairs, not only the {len(reading.values):,} polled")


def _save_buttons(
    editor: Editor[PollDraft], controls: Controls, poll: Poll, study: Study, before: Poll | None
) -> dict[str, str] | None:
    """Once the poll is saved, return the address that shows it on the Study page."""
    stored = draft_of(study if study.id else None, before)
    is_overtaken = bool(study.id) and stored != editor.draft.base
    if before and (changed := sum(poll.values.get(pair) != value for pair, value in before.values.items())):
        text.warning(f'Your version differs from the saved "{before.title}" in {count(changed, "figure")}.')
    if is_overtaken:
        text.warning("This poll or its study was changed after you began, perhaps in another tab. Check, then save.")
    has_clash = before is not None and is_overtaken
    button = partial(editor.save_button, saved=stored, disabled=not controls.confirm())
    with st.container(horizontal=True):
        copies = has_clash and button("Keep both: save mine as a copy", type="primary")
        saves = button("Replace it with mine") if has_clash else button("Save and open the study", type="primary")
    if not saves and not copies:
        return None
    if before:
        poll = edited_poll(study, before, poll)
    if not study.id:
        study = library.save_as_new(study)
        poll = study.polls[0]
    elif copies:
        poll = library.add_poll(study, replace(poll, title=library.unused_title(poll.title, study.polls)))
    else:
        poll = library.save_poll(study, poll) if before else library.add_poll(study, poll)
    return {"study": study.id, "poll": poll.id}
