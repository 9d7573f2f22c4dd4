"""What has been revealed of a round, as the projector and the phones both show it."""

import streamlit as st

from core.classroom import class_poll
from core.classroom.round import PollRound, Round, Stage
from core.classroom.standings import Standings

from .. import shell, text
from ..asking import choices


def findings(standings: Standings[Round]) -> None:
    for number, sentence in enumerate(standings.findings()):
        if number:
            st.text(sentence)
        else:
            text.lead(sentence)
    if standings.caution:
        text.warning(standings.caution)


def table(standings: Standings[Round]) -> None:
    if columns := standings.columns():
        text.table(columns, zip(*columns.values(), strict=True))
    for note in standings.footnotes:
        text.small(note)


def study_link(played: Round, label: str = "Open it as a study") -> None:
    """Once a class poll's result has been shown. `label` is Markdown, so it must be our own words."""
    if isinstance(played, PollRound) and played.study_id and played.stage == Stage.VERDICT:
        plan = class_poll.plan_of(played)
        address = choices.link_to(plan, played.model.id)
        st.page_link(shell.STUDY, label=label, icon=":material/scatter_plot:", query_params=address)
