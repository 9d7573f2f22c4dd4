"""What has been revealed of a round, as the projector and the phones both show it."""

import streamlit as st

from core.classroom import class_poll
from core.classroom.round import PollRound, Round, Stage
from core.classroom.standings import Standings

from .. import shell, text
from ..asking import choices
from ..results import charts


def findings(standings: Standings[Round]) -> None:
    for number, sentence in enumerate(standings.findings()):
        if number:
            st.text(sentence)
        else:
            text.lead(sentence)
    if standings.caution:
        text.warning(standings.caution)


def table(standings: Standings[Round]) -> None:
    columns = standings.columns()
    if "You" in columns:
        columns.pop("Chatbots", None)  # a phone has no room for both
    if columns:
        text.table(columns, zip(*columns.values(), strict=True))
    if columns.keys() & {"Model", "Chatbots"}:
        text.small("What a model or a chatbot says is its own guess, and not a survey.")
    charts.footnote("Where these figures come from", standings.footnotes)


def study_link(played: Round, label: str = "Explore this poll further") -> None:
    """Link to a class poll once its result has been shown. `label` is Markdown, so it must be our own words."""
    if not isinstance(played, PollRound) or not played.study_id or played.stage != Stage.VERDICT:
        return
    if played.model:
        address = choices.link_to(class_poll.plan_of(played), played.model.id)
        st.page_link(shell.STUDY, label=label, icon=":material/scatter_plot:", query_params=address)
    else:
        st.page_link(shell.CHATBOT, label=label, icon=":material/forum:", query_params={"study": played.study_id})
