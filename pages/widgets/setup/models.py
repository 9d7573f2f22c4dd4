"""Setup's sections on models: connecting one, adding a scorer, and the answers that are stored."""

from functools import partial

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.files import home
from core.engine import downloads
from core.engine.queue import jobs
from core.models.names import model_label
from core.scoring.classifier import TWEETNLP
from core.scoring.scorers import classifier_named, ready_scorers
from core.store.answers import open_store
from core.store.recordings import Recording, delete_import, recordings
from core.words import count

from .. import confirm, live, shell, text
from ..asking import chosen_model, model_form
from . import imports


def connect(visitor: Visitor) -> None:
    form, side = st.columns([3, 2], gap="large")
    with form:
        model_form.show(visitor)
    with side:
        choice = chosen_model.from_link(visitor)
        choice.select("In use on every page", {"kind": None}, may_connect=False)
        if not choice.source.can_ask:
            text.small("Its recorded answers are ready to see. To ask new questions, connect a model here.")
        st.page_link(shell.PAIR, label="Ask about one pair", icon=":material/forum:")
        st.page_link(shell.STUDY, label="Run a study", icon=":material/scatter_plot:")


def scorers() -> None:
    titles = ", ".join(scorer.title for scorer in ready_scorers())
    st.text(f"A scorer turns a written answer into a number. You can choose among these on any page: {titles}.")
    st.text(
        "You can add a classifier, which is a small neural network that reads whole sentences. It gives a second "
        "opinion, and is much slower. The name below is TweetNLP, which the paper mentions. It is about 500 MB."
    )
    classifier = classifier_named(st.text_input("Hugging Face name, or a folder", TWEETNLP, width=560))
    if classifier in ready_scorers():
        text.good_news(f"{classifier.title} is ready.")
    elif not live.download_progress(classifier.name) and st.button("Download and add it", type="primary"):
        classifier.check_installed()
        downloads.start_classifier(classifier)
        st.rerun()


def stored_answers() -> None:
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
