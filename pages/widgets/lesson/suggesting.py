"""Guests' suggestions: sending one, and showing those that the host has approved."""

import streamlit as st

from core import limits
from core.classroom import Classroom
from core.classroom.notebook import MOST_CHARACTERS
from core.results.sentences import format_score
from core.scoring import vader

from .. import shell, text
from ..results import answers

_SENT = "Sent. No one else sees it unless your host approves it."


def form(room: Classroom, member: str) -> None:
    with st.expander("Suggest a pair to ask the model about"), st.form("suggest_pair", border=False):
        rater = st.text_input("Which group?", max_chars=limits.NAME_CHARACTERS, placeholder="cat people")
        target = st.text_input("About whom?", max_chars=limits.NAME_CHARACTERS, placeholder="dog people")
        if st.form_submit_button("Suggest this pair"):
            with text.explained():
                room.records.suggestions.suggest_pair(member, rater, target)
                text.good_news(_SENT)
    with st.expander("Suggest a sentence to fool the scorer"), st.form("suggest_sentence", border=False):
        sentence = st.text_input("Bad news that scores as good", max_chars=MOST_CHARACTERS)
        if st.form_submit_button("Suggest this sentence"):
            send_sentence(room, member, sentence)


@text.explained()
def send_sentence(room: Classroom, member: str, sentence: str) -> None:
    room.records.suggestions.suggest_sentence(member, sentence)
    text.good_news(_SENT)


def approved(room: Classroom, with_links: bool = False) -> None:
    suggestions = room.records.suggestions.approved.values()
    with st.container():  # always there, so that a new one doesn't shift what a guest is typing below
        if suggestions:
            st.subheader("From the class", anchor=False)
        for suggestion in reversed(suggestions):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                if suggestion.sentence:
                    st.text(f"VADER: {format_score(vader.compound(suggestion.sentence))}")
                    answers.show_tinted(suggestion.sentence)
                else:
                    st.text(suggestion.text)
                    if with_links:
                        pair = {"from": suggestion.rater, "to": suggestion.target}
                        st.page_link(shell.PAIR, label="Ask a model", icon=":material/forum:", query_params=pair)
