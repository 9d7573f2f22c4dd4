"""What is stored: cached answers, recordings and imported run files."""

from functools import partial

import streamlit as st

from core.disk.files import home
from core.engine.queue import jobs
from core.models.names import model_label
from core.store.answers import open_store
from core.store.recordings import Recording, delete_import, recordings
from core.words import count

from ... import confirm, text
from .. import imports


def show() -> None:
    st.subheader("Answers from your models", anchor=False)
    with text.explained():
        _cached()
    st.subheader("Recordings", anchor=False)
    listing = st.container()
    imports.show("Import a run file", "run")
    with listing:
        _recordings()


def _cached() -> None:
    counts = open_store().counts()
    for model, number in counts.items():
        what = f"{model_label(model)}: {count(number, 'answer')}"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if number and st.button("Delete", key=f"delete_{model.id}"):
                consequence = f"{what}. To get them back you would have to ask again. The model stays on the list."
                confirm.deletion(consequence, partial(jobs.delete_answers, model))
            if not number and st.button("Remove", key=f"remove_{model.id}"):
                consequence = f"{model_label(model)} will leave the list of models. You can connect it again."
                confirm.deletion(consequence, partial(jobs.delete_model, model))
            st.text(what, width="stretch")
    text.small("" if counts else "There are none yet.", f"Answers are kept until you delete them, in {home()}.")


def _recordings() -> None:
    for recording in recordings().values():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if recording.origin == "imported" and st.button("Delete", key=f"delete_{recording.id}"):
                confirm.deletion(f"The imported run {recording.name}.", partial(delete_import, recording))
            with text.explained():
                st.text(f"{recording.name} ({recording.origin}). {_describe(recording)}", width="stretch")


def _describe(recording: Recording) -> str:
    runs = recording.runs
    answers = count(sum(len(run.answers) for run in runs), "answer")
    return f"{answers}, made with {'; and '.join(dict.fromkeys(run.made_with for run in runs))}."
