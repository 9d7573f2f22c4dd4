"""Drawing a chart, and putting what is clicked in the address."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.charts.chart import PICKED, Chart

from .. import link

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


def open_pair(point: Mapping[str, str]) -> None:
    link.put({"from": point.get("rater"), "to": point.get("target")})
