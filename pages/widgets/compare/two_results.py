"""Two results side by side: which follows the poll better, and on which pairs they differ."""

import streamlit as st

from core.charts import heatmap, scatter
from core.results.comparing.comparison import PLACES_NOTE, Comparison, compare
from core.results.comparing.listing import Listing
from core.results.scored import under

from .. import link, live, scoring, shell, text
from ..results import answers, charts, listed, result_view, takeaways
from .selection import Selection

_CONTRASTS_LISTED = 6


def show(listing: Listing, chosen: Selection) -> None:
    first, second = chosen.first, chosen.second
    comparison = compare(first, second, chosen.preferences, live.WAIT_LIMIT)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, name, shown, options in (
            ("Compare", "cell", first, listing.results.values()),
            ("With", "against", second, chosen.rivals),
        ):
            link.select(label, name, listed.titles([*options, shown]), shown.id, width=470)
        scoring.poll(first.study, comparison.first.view)
    if chosen.is_stand_in:
        text.warning(f"{listed.GONE} Another stands in its place.")
    live.scoring_progress(lambda: sum(under(side, chosen.preferences, 0).unscored for side in (first, second)))
    if not comparison.twins:
        text.warning("These two results have no scored pair in common. Choose two of the same study.")
        return
    picture, words = st.columns([3, 2], gap="large")
    with picture:
        charts.show(scatter.between(comparison), "between", charts.open_pair)
    with words:
        text.lead(f"{comparison.shift} {comparison.sentence}")
        text.table((), comparison.figures)
        text.small(comparison.basis, "Click a dot to read both sides' answers.")
        takeaways.of_two(comparison)
    _contrasts(comparison)

    for column, side, method in zip(st.columns(2, gap="large"), (first, second), comparison.methods, strict=True):
        with column:
            text.small(method)
            st.page_link(
                shell.STUDY, label="Open in Study", icon=":material/scatter_plot:", query_params=listed.address(side)
            )
    result_view.poll_footnote(comparison.first)
    answers.open_both(comparison)


def _contrasts(comparison: Comparison) -> None:
    largest = comparison.largest_contrasts(_CONTRASTS_LISTED)
    if not largest:
        return
    st.header("Where their order differs most", anchor=False)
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
