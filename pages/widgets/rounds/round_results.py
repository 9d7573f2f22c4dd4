"""What has been revealed of a round, as the projector and the phones both show it."""

from collections.abc import Sequence

import streamlit as st

from core.classroom.rounds.rounds import Stage
from core.classroom.rounds.standings import Standings

from .. import text

_HEADINGS = {
    Stage.CLASS: "What the class guessed",
    Stage.MODEL: "What the model said",
    Stage.POLL: "What the poll found",
    Stage.VERDICT: "Who was closer to the poll, the class or the model?",
}


def heading(stage: Stage) -> None:
    st.header(_HEADINGS[stage], anchor=False)


def table(standings: Standings, own: Sequence[float] | None = None) -> None:
    columns = standings.columns(own)
    text.table(columns, zip(*columns.values(), strict=True))
    text.small("1st is the warmest of these pairs. The class's figure is its middle guess.")
    if standings.round.stage >= Stage.MODEL:
        text.small("The model's scores are on a scale of their own, so compare the places.", standings.round.model)


def verdict(standings: Standings, own: Sequence[float] | None = None) -> None:
    st.subheader(standings.verdict, anchor=False)
    for sentence in standings.records(own):
        st.text(sentence)
    text.warning(standings.caution)


def poll_footnote(standings: Standings) -> None:
    if standings.round.stage >= Stage.POLL:
        with st.expander("About the poll"):
            for note in standings.round.poll_notes:
                text.small(note)
