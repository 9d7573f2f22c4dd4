"""Adding a Hugging Face classifier to score with."""

import streamlit as st

from core.engine import downloads
from core.scoring.classifier import TWEETNLP
from core.scoring.scorers import classifier_named, ready_scorers

from ... import live, text


def show() -> None:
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
