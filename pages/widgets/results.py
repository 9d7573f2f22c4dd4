"""A study's result: the scatter with its figures, then the two heatmaps."""

import streamlit as st

from core.analysis import notes
from core.analysis.figures import format_p, format_r
from core.analysis.headlines import headline
from core.analysis.result import Result
from core.analysis.warnings import warnings_about
from core.charts import heatmap, scatter

from . import charts, text

_R_HELP = "From −1 to +1. Near +1, the model ranks the pairs as the poll does. Near 0, there is no link."
_P_HELP = "How often unrelated numbers would give an r this far from 0. Optimistic here, because pairs share groups."


def show(result: Result, under_way: bool = False) -> None:
    if poll := result.poll:
        picture, figures = st.columns([2, 1], gap="medium")
        with picture:
            charts.show(scatter.against_poll(result), "scatter", charts.open_pair)
        with figures:
            _figures(result, under_way)
    else:
        text.warning(headline(result))
    # Big tables need the whole width each.
    crowded = len({pair.target for pair in result.pairs}) > heatmap.MOST_GROUPS_WITH_FIGURES
    with st.grid(1 if crowded else 2, min_column_width=340, gap="medium"):
        charts.show(heatmap.of_model(result), "model", charts.open_pair)
        if poll:
            charts.show(heatmap.of_poll(result.study, result.pairs, poll), "poll", charts.open_pair)
    if not poll:
        small_print(result, under_way)


def small_print(result: Result, under_way: bool = False) -> None:
    text.small(notes.small_print(result))
    for warning in warnings_about(result, under_way):
        text.warning(warning)


def poll_footnote(result: Result) -> None:
    """The poll's source, caveats and credit, folded away."""
    if poll_notes := notes.poll_notes(result):
        with st.expander("About the poll"):
            for note in poll_notes:
                text.small(note)


def _figures(result: Result, under_way: bool) -> None:
    provisional = under_way or bool(result.unscored or (result.run and result.run.missing))
    correlation = result.correlation
    with st.container(horizontal=True, wrap=False):
        known = correlation.r is not None
        st.metric("Agreement, r", format_r(correlation.r) if known else "–", help=_R_HELP)
        st.metric("Ordinary p", format_p(correlation.p) if known else "–", help=_P_HELP)
    st.metric("Pairs", f"{correlation.pairs} of {result.polled_pairs}")
    if not result.rows and result.run:
        st.text("No answers yet. Each pair of groups will become one dot.")
        return
    sentences = ["Provisional."] if provisional else []
    sentences.append(headline(result))
    if result.scores and result.run:
        sentences.append("Click a dot or a cell to read its answers.")
    st.text(" ".join(sentences))
    small_print(result, under_way)
