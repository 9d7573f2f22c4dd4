"""Two results side by side: which follows the poll better, and on which pairs they differ."""

from collections.abc import Mapping

import streamlit as st

from core.analysis import notes
from core.analysis.comparison import PLACES_NOTE, Comparison, compare
from core.analysis.listing import Listed
from core.analysis.result import View
from core.charts import heatmap, scatter

from . import answers, charts, choices, link, listed_results, live, results, shell, takeaways, text

_CONTRASTS_LISTED = 6


def show(everything: Mapping[str, Listed], view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = _pick("Compare", "cell", everything, listed_results.usual(everything))
        others = {key: other for key, other in everything.items() if other is not first}
        likeliest_first = sorted(others.values(), key=first.likeness, reverse=True)
        second = _pick("With", "against", {other.id: other for other in likeliest_first}, likeliest_first[0])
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
    results.poll_footnote(comparison.first)
    answers.open_both(comparison)


def _pick(label: str, name: str, options: Mapping[str, Listed], default: Listed) -> Listed:
    return options[link.select(label, name, listed_results.titles(options), default.id, width=470)]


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
                    st.button("Answers", key=f"contrast_{number}", on_click=charts.open_pair, args=(pair._asdict(),))
                    st.text(f"{comparison.first.study.describe(pair)}: {comparison.describe(contrast)}")
            text.small(PLACES_NOTE)
        charts.show(heatmap.of_contrasts(comparison), "contrasts", charts.open_pair)
