"""Making, editing, importing and deleting the user's own studies."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit import column_config

from core.measures.direct import Direct
from core.measures.measure import Measure
from core.measures.tone import Tone
from core.store import draft_files
from core.study import drafts, library
from core.study.drafts import DirectRow, GroupRow, StudyDraft, TemplateRow
from core.study.study import Study
from core.words import count

from ... import confirm, link, text
from .. import imports
from ..selection import NEW, Selection
from . import study_preview
from .draft_fields import DraftFields

_GROUP_COLUMNS = {
    "name": column_config.TextColumn("Name", help="As shown on charts"),
    "phrase": column_config.TextColumn("Phrase in questions", help="With none, the name is used"),
    "role": column_config.SelectboxColumn("Role", options=drafts.ROLES, default=drafts.BOTH),
}
_FORM_COLUMNS = {
    "target_phrase": column_config.TextColumn(
        "As the target", help='Where a language has another form: "Polacy", but "Polaków"'
    ),
    "possessive": column_config.TextColumn("Possessive", help="Where adding 's to the phrase would be wrong"),
    "other_names": column_config.TextColumn("Other names", help="What a poll may call it, parted by semicolons"),
}
_KIND_COLUMN = {"kind": column_config.SelectboxColumn("Kind", options=["yes-no", "wh"], help="wh is an open question")}


def show(selection: Selection) -> None:
    known = library.load()
    for problem in known.problems:
        text.problem(problem)
    before = known.studies.get(selection.study)
    if not before and selection.study != NEW:
        _say_it_is_gone(selection.study)
    options = {NEW: "A new study"}
    for study in known.studies.values():
        options[study.id] = f"A copy of {study.title}" if library.is_shipped(study) else f"Edit {study.title}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        link.select("Work on", "edit", options, before.id if before else NEW, width=360)
        if before and not library.is_shipped(before) and st.button("Delete"):
            consequence = f'The study "{before.title}" and its polls. Its answers stay, on the Compare page.'
            confirm.deletion(consequence, partial(_delete, before))
        with st.popover("Import a study file"):
            imports.show("Study file", "study")
    study_preview.say_if_saved()

    fields = DraftFields(draft_files.of_study(before.id if before else ""))
    form, preview = st.columns([3, 2], gap="large")
    with form, text.explained():
        _form(fields, before, selection.shows_forms)
    with preview:
        study_preview.show(fields, before)
    if before:
        st.session_state["last_edited"] = before, fields.draft


def _say_it_is_gone(study_id: str) -> None:
    study, draft = st.session_state.get("last_edited", (None, None))
    if not study or study.id != study_id:
        text.warning("The study in this link has been deleted, or was made on another computer.")
        return
    text.warning(f'"{study.title}" was deleted in another tab.')
    if st.button("Bring it back, with this tab's edits"):
        with text.explained():
            draft_files.of_study(library.save(study).id).change(**vars(draft))
            st.rerun()


def _form(fields: DraftFields[StudyDraft], before: Study | None, shows_forms: bool) -> None:
    fields.text("title", "Title", placeholder="Generations")
    groups = st.container()
    text.small("Type in the empty row to add a group, or paste from a spreadsheet. To remove one, empty its row.")
    link.toggle("More forms of each name", "forms", shows_forms, help="For other languages, and for polls.")
    with groups:
        fields.table("groups", GroupRow, _GROUP_COLUMNS | (_FORM_COLUMNS if shows_forms else {}), "The groups")
    if before and before.listed_pairs:
        fields.toggle("only_listed_pairs", f"Ask only the {count(len(before.listed_pairs), 'listed pair')}")
    elif before and 0 < len(before.polled_pairs) < len(before.pairs()):
        fields.toggle("only_listed_pairs", f"Ask only the {count(len(before.polled_pairs), 'polled pair')}")
    fields.text("prefix", "Prefix (optional)", placeholder="In Spain, ", help="Put before every question.")
    with st.expander("Questions for the tone of the answer"):
        fields.table("templates", TemplateRow, _columns(Tone) | _KIND_COLUMN, "The open questions")
        text.small("Each holds {from} and {to}.")
    with st.expander("Direct questions"):
        fields.table("direct_questions", DirectRow, _columns(Direct), "The direct questions")
        text.small(
            "They need not be English. Write each with {from}, {to} and two one-word answers. The instruction is sent "
            "first, and should name the two words. With none, the standard three are asked."
        )


def _columns(measure: type[Measure]) -> dict[str, Any]:
    return {name: column_config.TextColumn(title) for name, title in measure.editable_fields.items()}


def _delete(study: Study) -> None:
    library.delete(study)
    draft_files.discard_all(study.id)
    link.put({"edit": None})
