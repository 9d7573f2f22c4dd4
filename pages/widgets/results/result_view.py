"""A study's result: the scatter with its figures, where the model is wrong, and how far to trust it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import streamlit as st

from core.charts import heatmap, ranking, scatter
from core.charts.chart import Chart
from core.results import notes
from core.results.checks.gaps import UNIT_NOTE, gaps_of, why_no_gaps
from core.results.checks.trust import assess
from core.results.figures import R_EXPLAINED, format_r
from core.results.headlines import finding, headline
from core.results.result import Result
from core.results.warnings import warnings_about

from .. import text
from . import charts, trust


def main_picture(result: Result, under_way: bool = False) -> AbstractContextManager[object]:
    """Returns the column beside the picture, for what belongs near the result."""
    if result.scores or under_way:
        picture, beside = st.columns([2, 1], gap="medium")
        with picture:
            chart = scatter.against_poll(result) if result.poll else _lone_heatmap(result)
            charts.show(chart, "main", charts.open_pair)
    else:
        beside = st.container()
    with beside:
        if result.poll:
            _figures(result, under_way)
        else:
            text.warning(headline(result))
        text.small(notes.page_print(result))
        for warning in warnings_about(result, under_way):
            text.warning(warning)
    return beside


def forming(result: Result) -> None:
    """While answers arrive. The statistics wait for the end."""
    main_picture(result, under_way=True)
    if result.scores:
        _heatmaps(result, _model_and_poll(result))


def details(result: Result) -> None:
    if not result.scores:
        return
    heatmaps = _model_and_poll(result)
    if result.unscored or not result.poll:
        _heatmaps(result, heatmaps)
        return
    gaps = gaps_of(result)
    st.header("Where is it wrong?", anchor="gaps")
    text.lead(gaps.sentence if gaps else why_no_gaps(result))
    if gaps:
        _heatmaps(result, heatmaps | {"gap": heatmap.of_gaps(result, gaps)})
        with st.grid(3, min_column_width=340, gap="medium"):
            for number, chart in enumerate(ranking.of_gaps(result, gaps).values()):
                charts.show(chart, f"ranking{number}", charts.open_pair)
        text.small(UNIT_NOTE)
    else:
        _heatmaps(result, heatmaps)
    trust.show(result)


def footnote(title: str, paragraphs: Sequence[str]) -> None:
    if paragraphs:
        with st.expander(title):
            for paragraph in paragraphs:
                text.small(paragraph)


def poll_footnote(result: Result) -> None:
    footnote("About the poll", notes.poll_notes(result))


def _figures(result: Result, under_way: bool) -> None:
    correlation = result.correlation
    is_settled = not (under_way or result.unscored)
    if is_settled and correlation.r is not None:
        text.lead(finding(result))
    with st.container(horizontal=True, wrap=False):
        st.metric("Agreement, r", "–" if correlation.r is None else format_r(correlation.r))
        st.metric("Pairs", f"{correlation.pairs} of {result.polled_pairs}")
    if under_way and not result.scores:
        st.text("Each pair of groups will become one dot.")
        return
    sentences = ["Provisional."] if under_way or result.incomplete else []
    sentences.append(headline(result) if correlation.r is None else f"For r, {R_EXPLAINED}.")
    if not is_settled:
        sentences.append(notes.wording_note(result))
    elif assess(result).may_be_chance:
        sentences.append("This r may be chance.")
    if result.scores and result.run:
        sentences.append("Click any dot.")
    st.text(" ".join(filter(None, sentences)))


def _lone_heatmap(result: Result) -> Chart:
    return heatmap.of_model(result).with_footnotes([f"{notes.NOT_A_SURVEY}."])


def _model_and_poll(result: Result) -> dict[str, Chart]:
    """Without a poll, the model's heatmap is the main picture already."""
    if not result.poll:
        return {}
    return {"model": heatmap.of_model(result), "poll": heatmap.of_poll(result.study, result.pairs, result.poll)}


def _heatmaps(result: Result, by_name: dict[str, Chart]) -> None:
    if by_name:
        with st.grid(len(by_name), min_column_width=heatmap.least_width(result.pairs), gap="medium"):
            for name, chart in by_name.items():
                charts.show(chart, name, charts.open_pair)
