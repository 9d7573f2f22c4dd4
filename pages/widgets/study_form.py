"""Making, editing, importing and deleting the user's own studies."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core import limits
from core.errors import IntergroupError
from core.study import drafts, library
from core.study.shipped import paper_templates
from core.study.study import SYSTEM_PROMPT, Group, Study, Template
from core.words import count

from . import confirm, link, shell, text

_NEW = "+"
_GROUP_COLUMNS: dict[str, Any] = {
    "code": None,
    "name": st.column_config.TextColumn("Name", help="As shown on charts"),
    "phrase": st.column_config.TextColumn("Phrase in questions", help="Leave it empty to use the name"),
    "target_only": st.column_config.CheckboxColumn(
        "Only a target", help="Never ask how this group feels", default=False
    ),
}
_TEMPLATE_COLUMNS: dict[str, Any] = {
    "text": st.column_config.TextColumn("Template, with {from} and {to}", width="large"),
    "kind": st.column_config.SelectboxColumn("Kind", options=["yes-no", "wh"], help="wh is an open question"),
}


def show() -> None:
    known = library.load()
    for problem in known.problems:
        text.problem(problem)
    options = {_NEW: "A new study"}
    options |= {s.id: f"{'A copy of' if library.is_shipped(s) else 'Edit'} {s.title}" for s in known.studies.values()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        before = known.studies.get(link.select("Work on", "edit", options, _NEW, width=360))
        if before and not library.is_shipped(before):
            _manage(before)
        with st.popover("Import a study file"):
            _import()
    if saved := st.session_state.pop("saved_study", None):
        text.good_news(f'Saved "{saved.title}". {"" if saved.polls else "Add a poll under Your polls to test it."}')
    _editor(before)


def _manage(study: Study) -> None:
    if st.button("Run it", icon=":material/scatter_plot:"):
        st.switch_page(shell.STUDY, query_params={"study": study.id})
    st.download_button("Export", library.export_study(study), f"{study.id}-study.json", on_click="ignore")
    if st.button("Delete"):
        consequence = f'The study "{study.title}" and its polls. Its answers stay, on the Compare page.'
        confirm.deletion(consequence, partial(library.delete, study))


def _import() -> None:
    upload = st.file_uploader("Study file", "json", max_upload_size=limits.STUDY_FILE_BYTES // limits.MEGABYTE)
    if upload and st.button("Import it", type="primary"):
        with text.explained():
            _show_saved(library.import_study(upload.getvalue()))


def _editor(before: Study | None) -> None:
    key = str(hash(before))  # saving changes it, so that edits are never applied twice
    is_own = bool(before and not library.is_shipped(before))
    form, preview = st.columns([3, 2], gap="large")
    with form:
        usual = f"{before.title}{'' if is_own else ' (copy)'}" if before else ""
        title = st.text_input("Title", usual, placeholder="Generations", key=f"title_{key}").strip()
        groups = _grid(before.groups if before else (), _GROUP_COLUMNS, f"groups_{key}", "The groups")
        text.small("Type in the empty row to add one, or paste from a spreadsheet. To remove a row, empty it.")
        templates = _grid(
            before.templates if before else paper_templates(), _TEMPLATE_COLUMNS, f"templates_{key}", "The templates"
        )
        prefix = st.text_input(
            "Prefix (optional)", before.prefix if before else "", placeholder="In Spain, ", key=f"prefix_{key}"
        )
        prompt = st.text_input(
            "System prompt",
            before.system_prompt if before else SYSTEM_PROMPT,
            key=f"prompt_{key}",
            help='Sent before each question. It may use {from}: "Answer as {from} would. Always answer in English."',
        )
    with preview, text.explained():
        st.subheader("Preview", anchor=False)
        named = [
            (g["code"], g["name"], g["phrase"], bool(g["target_only"])) for g in groups if g["name"] or g["phrase"]
        ]
        if not (before or named):
            st.text("Give the study a title and at least two groups, and its questions will appear here.")
            return
        wordings = drafts.make_templates((t["text"], t["kind"] or None) for t in templates if t["text"])
        study_id = before.id if before and is_own else ""
        study = Study(
            study_id, title or "Untitled", drafts.make_groups(named, before), wordings, prefix, prompt.strip()
        )
        _preview_and_save(study, before, bool(title))


def _grid(
    records: tuple[Group, ...] | tuple[Template, ...], columns: dict[str, Any], key: str, alt: str
) -> list[dict[Any, Any]]:
    """The edited rows, with "" for every empty cell."""
    frame = pd.DataFrame([vars(record) for record in records], columns=list(columns))
    if "phrase" in frame:  # so that a new name carries the phrase with it
        frame["phrase"] = frame["phrase"].mask(frame["phrase"] == frame["name"], "")
    frame = frame.astype({name: bool if name == "target_only" else "string" for name in columns})
    edited = st.data_editor(
        frame, column_config=columns, num_rows="dynamic", hide_index=True, key=key, alt=alt, placeholder=""
    )
    rows = edited.astype(object).where(edited.notna(), "").to_dict("records")
    return [
        {name: " ".join(cell.split()) if isinstance(cell, str) else cell for name, cell in row.items()} for row in rows
    ]


def _preview_and_save(study: Study, before: Study | None, has_title: bool) -> None:
    pair, dropping, undecided = study.pairs()[0], [], False
    for old, new in drafts.reworded(before, study.groups) if before else ():
        st.text(f'"{old.phrase}" is now "{new.phrase}" ({new.name}). Do its poll figures still apply?')
        choice = st.radio(
            "Poll figures",
            ("Yes, the same group", "No, drop them"),
            None,
            key=f"same_{old.code}",
            horizontal=True,
            label_visibility="collapsed",
        )
        undecided |= choice is None
        dropping += [old.code] if choice == "No, drop them" else []
    if st.button("Save the study", type="primary", disabled=undecided):
        with text.explained():
            if not has_title:
                raise IntergroupError("The study has no title. Type one, then save.")
            _show_saved(library.save(drafts.revised(before, study, dropping) if before else study))
    st.text(f"{count(len(study.pairs()), 'pair')}. The first, {study.describe(pair)}, is asked:")
    text.table((study.fill(study.system_prompt, pair),), ((study.question(t, pair),) for t in study.templates))
    if "english" not in study.system_prompt.lower():
        text.warning('VADER reads only English. Keep "Always answer in English." in the system prompt.')
    text.small(
        "Answers are stored under their exact wording, so an edit loses none. Reworded questions are asked afresh."
    )


def _show_saved(study: Study) -> None:
    st.session_state["saved_study"] = study
    link.put({"edit": study.id})
    st.rerun()
