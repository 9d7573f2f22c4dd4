"""Drawing a chart with its notes, and putting what is clicked in the address."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from core.charts.chart import PICKED, Chart
from core.results import notes
from core.results.result import Result

from .. import link, text

Clicked = Callable[[Mapping[str, str]], None]


def show(chart: Chart, name: str, on_click: Clicked | None = None) -> None:
    # A second click on the same mark changes no selection, so each click is followed by a fresh chart.
    clicks = st.session_state.setdefault("chart_clicks", Counter())
    key = f"chart_{name}_{clicks[name]}"

    def picked() -> None:
        if on_click and (points := st.session_state[key]["selection"].get(PICKED)):
            clicks[name] += 1
            on_click(points[0])
            st.rerun()  # the whole page, even from inside a live view

    clickable: dict[str, Any] = {"on_select": picked} if on_click else {}
    st.vega_lite_chart(chart.table, chart.spec, width="stretch", key=key, alt=chart.alt, **clickable)


def open_pair(point: Mapping[str, str], is_inline: bool = False) -> None:
    link.put({"from": point.get("rater"), "to": point.get("target"), "inline": "yes" if is_inline else None})


def footnote(title: str, paragraphs: Iterable[str]) -> None:
    if written := [paragraph for paragraph in paragraphs if paragraph]:
        with st.expander(title):
            for paragraph in written:
                text.small(paragraph)


def poll_footnote(result: Result) -> None:
    footnote("About the poll", notes.poll_notes(result))
