"""Importing a study file or a run file, whichever is given."""

import re

import streamlit as st

from core import limits
from core.store.recordings import import_run
from core.study import library
from core.study.study import Study

from .. import link, shell, text
from ..asking import choices

_KIND = re.compile(rb'"format"\s*:\s*"intergroup-(study|run)"')


def show(label: str, usual_kind: str) -> None:
    """A file that is neither is refused as the usual kind."""
    upload = st.file_uploader(label, "json", max_upload_size=limits.RUN_FILE_BYTES // limits.MEGABYTE, width=560)
    if upload and st.button("Import it", type="primary"):
        content = upload.getvalue()
        found = _KIND.search(content)
        with text.explained():
            if (found[1].decode() if found else usual_kind) == "study":
                open_saved(library.import_study(content))
            else:
                _run(content)


def open_saved(study: Study) -> None:
    st.session_state["saved_study"] = study
    link.put({"tab": "studies", "edit": study.id, "study_draft": None})
    st.rerun()


def _run(content: bytes) -> None:
    recording = import_run(content)
    text.good_news(f"Imported as {recording.name}. It is now in the Model list and on the Compare page.")
    plan = recording.runs[0].plan
    page = shell.STUDY if len(plan.pairs) > 1 else shell.PAIR
    address = choices.link_to(plan, recording.id)
    st.page_link(page, label="Open it", icon=":material/arrow_forward:", query_params=address)
