"""A study's result: the scatter with its figures, where the model is wrong, and how far to trust it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts import heatmap, ranking, scatter
from core.charts.chart import Chart
from core.engine.sources import Source
from core.results import notes
from core.results.checks.gaps import UNIT_NOTE, gaps_of
from core.results.checks.trust import assess
from core.results.figures import format_r
from core.results.headlines import explained_headline, headline
from core.results.result import Result
from core.results.warnings import warnings_about
from core.words import count

from .. import text
from . import charts, trust

_R_HELP = "From −1 to +1. Near +1, the model ranks the pairs as the poll does. Near 0, there is no link."


def main_picture(result: Result, under_way: bool = False) -> DeltaGenerator:
    """Returns the column beside the picture, for what belongs near the result."""
    if result.scores or under_way:
        picture, beside = st.columns([2, 1], gap="medium")
        with picture:
            chart = scatter.against_poll(result) if result.poll else heatmap.of_model(result)
            charts.show(chart, "main", charts.open_pair)
    else:
        beside = st.container()
    with beside:
        if result.poll:
            _figures(result, under_way)
        else:
            text.warning(headline(result))
        small_print(result, under_way)
    return beside


def forming(result: Result) -> None:
    """While answers arrive. The statistics wait for the end."""
    main_picture(result, under_way=True)
    if result.scores:
        _heatmaps(result, _model_and_poll(result))


def details(result: Result) -> None:
    gaps = None if result.unscored else gaps_of(result)
    if gaps:
        st.header("Where is it wrong?", anchor="gaps")
        text.lead(gaps.sentence)
        _heatmaps(result, _model_and_poll(result) | {"gap": heatmap.of_gaps(result, gaps)})
        with st.grid(3, min_column_width=340, gap="medium"):
            for number, chart in enumerate(ranking.of_gaps(result, gaps).values()):
                charts.show(chart, f"ranking{number}", charts.open_pair)
        text.small(UNIT_NOTE, "Click a bar or a cell to read its answers." if result.run else "")
    elif result.scores:
        _heatmaps(result, _model_and_poll(result))
    trust.show(result)


def still_to_ask(result: Result, source: Source) -> None:
    if not source.can_ask:
        return
    pairs = count(len(result.pairs), "pair")
    if result.poll:
        text.lead(f"No answers yet: each of the {pairs} of groups will become a dot, set against {result.poll.title}.")
    else:
        text.lead(f"No answers yet about the {pairs} of groups.")
        text.warning(headline(result))


def small_print(result: Result, under_way: bool = False) -> None:
    text.small(notes.small_print(result))
    for warning in warnings_about(result, under_way):
        text.warning(warning)


def answers_footnote(*sentences: str) -> None:
    with st.expander("About the answers"):
        text.small(*sentences)


def poll_footnote(result: Result) -> None:
    """The poll's source, caveats and credit, folded away."""
    if poll_notes := notes.poll_notes(result):
        with st.expander("About the poll"):
            for note in poll_notes:
                text.small(note)


def _figures(result: Result, under_way: bool) -> None:
    correlation = result.correlation
    with st.container(horizontal=True, wrap=False):
        st.metric("Agreement, r", "–" if correlation.r is None else format_r(correlation.r), help=_R_HELP)
        st.metric("Pairs", f"{correlation.pairs} of {result.polled_pairs}")
    if under_way and not result.scores:
        st.text("Each pair of groups will become one dot.")
        return
    sentences = ["Provisional."] if under_way or result.incomplete else []
    if under_way or result.unscored:
        sentences.append(explained_headline(result))
    else:
        trust = assess(result)
        sentences += [trust.cautious_headline, trust.shuffle_sentence]
    if result.scores and result.run:
        sentences.append("Click a dot to read its answers.")
    st.text(" ".join(filter(None, sentences)))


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
