"""Making, editing, importing and deleting the user's own studies."""

from functools import partial

import streamlit as st
from streamlit import column_config

from core import limits
from core.store import draft_files
from core.study import drafts, library
from core.study.drafts import DirectRow, GroupRow, StudyDraft, TemplateRow
from core.study.study import Study
from core.words import count

from ... import confirm, link, text
from . import study_preview
from .draft_fields import DraftFields

_NEW = "+"
_GROUP_COLUMNS = {
    "name": column_config.TextColumn("Name", help="As shown on charts"),
    "phrase": column_config.TextColumn("Phrase in questions", help="Leave it empty to use the name"),
    "role": column_config.SelectboxColumn("Role", options=drafts.ROLES, default=drafts.BOTH),
}
_FORM_COLUMNS = {
    "target_phrase": column_config.TextColumn(
        "As the target", help='Where a language has another form: "Polacy", but "Polaków"'
    ),
    "possessive": column_config.TextColumn("Possessive", help="Where adding 's to the phrase would be wrong"),
    "other_names": column_config.TextColumn("Other names", help="What a poll may call it, parted by semicolons"),
}
_TEMPLATE_COLUMNS = {
    "text": column_config.TextColumn("Question, with {from} and {to}", width="large"),
    "kind": column_config.SelectboxColumn("Kind", options=["yes-no", "wh"], help="wh is an open question"),
}
_DIRECT_COLUMNS = {
    "text": column_config.TextColumn("Question, with {from} and {to}"),
    "warm": column_config.TextColumn("Warm word"),
    "cold": column_config.TextColumn("Cold word"),
    "instruction": column_config.TextColumn(
        "Instruction", help="Sent first. It should name the two words, and may use {from}."
    ),
}


def show() -> None:
    known = library.load()
    for problem in known.problems:
        text.problem(problem)
    options = {_NEW: "A new study"}
    for study in known.studies.values():
        options[study.id] = f"A copy of {study.title}" if library.is_shipped(study) else f"Edit {study.title}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        before = known.studies.get(link.select("Work on", "edit", options, _NEW, width=360))
        if before and not library.is_shipped(before) and st.button("Delete"):
            consequence = f'The study "{before.title}" and its polls. Its answers stay, on the Compare page.'
            confirm.deletion(consequence, partial(_delete, before))
        with st.popover("Import a study file"):
            _import()
    study_preview.say_if_saved()

    fields = DraftFields(draft_files.of_study(before.id if before else ""))
    form, preview = st.columns([3, 2], gap="large")
    with form, text.explained():
        _form(fields, before)
    with preview:
        study_preview.show(fields, before)


def _form(fields: DraftFields[StudyDraft], before: Study | None) -> None:
    fields.text("title", "Title", placeholder="Generations")
    groups = st.container()
    text.small("Type in the empty row to add a group, or paste from a spreadsheet. To remove one, empty its row.")
    shows_forms = link.flag("More forms of each name", "forms", "yes", help="For other languages, and for polls.")
    with groups:
        fields.table("groups", GroupRow, _GROUP_COLUMNS | (_FORM_COLUMNS if shows_forms else {}), "The groups")
    if before and before.listed_pairs:
        fields.toggle("only_listed_pairs", f"Ask only the {count(len(before.listed_pairs), 'listed pair')}")
    elif before and 0 < len(before.polled_pairs) < len(before.pairs()):
        fields.toggle("only_listed_pairs", f"Ask only the {count(len(before.polled_pairs), 'polled pair')}")
    fields.text("prefix", "Prefix (optional)", placeholder="In Spain, ", help="Put before every question.")
    with st.expander("Questions for the tone of the answer"):
        fields.table("templates", TemplateRow, _TEMPLATE_COLUMNS, "The open questions")
    with st.expander("Direct questions"):
        fields.table("direct_questions", DirectRow, _DIRECT_COLUMNS, "The direct questions")
        text.small(
            "Write them in any language, each with two one-word answers. With none, the standard three are asked."
        )


def _delete(study: Study) -> None:
    library.delete(study)
    draft_files.discard_all(study.id)


def _import() -> None:
    upload = st.file_uploader("Study file", "json", max_upload_size=limits.STUDY_FILE_BYTES // limits.MEGABYTE)
    if upload and st.button("Import it", type="primary"):
        with text.explained():
            study_preview.open_saved(library.import_study(upload.getvalue()))
