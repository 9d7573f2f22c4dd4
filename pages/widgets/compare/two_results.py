"""Two results side by side: which follows the poll better, and on which pairs they differ."""

from collections.abc import Mapping

import streamlit as st

from core.charts import heatmap, scatter
from core.results import notes
from core.results.comparing.comparison import PLACES_NOTE, Comparison, compare
from core.results.comparing.listing import Listed
from core.results.result import View

from .. import link, live, shell, text
from ..asking import choices
from ..results import answers, charts, listed_results, result_view, takeaways

_CONTRASTS_LISTED = 6


def show(everything: Mapping[str, Listed], view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = listed_results.titles(everything)
        first = everything[link.select("Compare", "cell", titles, listed_results.usual(everything).id, width=470)]
        others = [other for other in everything.values() if other is not first]
        rivals = sorted(others, key=first.likeness, reverse=True)
        rival_titles = {rival.id: titles[rival.id] for rival in rivals}
        second = everything[link.select("With", "against", rival_titles, rivals[0].id, width=470)]
        view = choices.poll(first.study, view)
    if any(link.get(name) and link.get(name) not in everything for name in ("cell", "against")):
        text.warning(f"{listed_results.GONE} Another stands in its place.")

    comparison = compare(first, second, view, live.WAIT_LIMIT)
    live.scoring_progress(lambda: first.result(view, 0).unscored + second.result(view, 0).unscored)
    if not comparison.twins:
        text.warning("These two results have no scored pair in common. Choose two of the same study.")
        return
    picture, words = st.columns([3, 2], gap="large")
    with picture:
        charts.show(scatter.between(comparison), "between", charts.open_pair)
    with words:
        text.lead(comparison.sentence)
        text.table((), comparison.figures)
        text.small(comparison.basis, "Click a dot to read both sides' answers.")
        takeaways.of_two(comparison)
    _contrasts(comparison)

    for column, listed, method in zip(st.columns(2, gap="large"), (first, second), comparison.methods, strict=True):
        with column:
            text.small(method)
            address = listed_results.address(listed, [comparison.first.view.poll or ""])
            st.page_link(shell.STUDY, label="Open in Study", icon=":material/scatter_plot:", query_params=address)
    text.small(f"{notes.NOT_A_SURVEY}.")
    result_view.poll_footnote(comparison.first)
    answers.open_both(comparison)


def _contrasts(comparison: Comparison) -> None:
    largest = comparison.largest_contrasts(_CONTRASTS_LISTED)
    if not largest:
        return
    st.header("Where they differ most", anchor=False)
    with st.grid(2, min_column_width=heatmap.least_width(list(comparison.twins)), gap="large"):
        with st.container():
            for number, contrast in enumerate(largest):
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    pair = contrast.pair
                    words = f"{comparison.first.study.describe(pair)}: {comparison.describe(contrast)}"
                    st.button("Answers", key=f"contrast_{number}", on_click=charts.open_pair, args=(pair._asdict(),))
                    st.text(words, width="stretch")
            text.small(PLACES_NOTE)
        charts.show(heatmap.of_contrasts(comparison), "contrasts", charts.open_pair)
