"""Adding a Hugging Face classifier to score with."""

import streamlit as st

from core.engine import downloads
from core.scoring.classifier import TWEETNLP
from core.scoring.ready import ready_scorers
from core.scoring.scorers import classifier_named

from ... import live, text


def show() -> None:
    st.text(f"Ready under Scoring, on every page: {', '.join(scorer.title for scorer in ready_scorers())}.")
    st.text(
        "A classifier is a small neural network that reads whole sentences. It is another view, not a better one, and "
        "much slower than VADER. The name below is TweetNLP, which the paper mentions (about 500 MB)."
    )
    classifier = classifier_named(st.text_input("Hugging Face name, or a folder", TWEETNLP, width=560))
    if classifier in ready_scorers():
        text.good_news(f"{classifier.title} is ready.")
    elif not live.download_progress(classifier.name) and st.button("Download and add it", type="primary"):
        classifier.check_installed()
        downloads.start_classifier(classifier)
        st.rerun()
