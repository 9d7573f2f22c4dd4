"""Drawing a chart, and putting what is clicked in the address."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from core.charts.chart import PICKED, Chart

from . import link

Clicked = Callable[[Mapping[str, str]], None]


def show(chart: Chart, key: str, click: bool | Clicked = False) -> None:
    """With `click=True`, a click opens that pair's answers."""
    # A second click on the same mark changes no selection, so each click is followed by a fresh chart.
    key = f"chart_{key}_{st.session_state.get(f'clicks_{key}', 0)}" if click else f"chart_{key}"
    on_select = partial(_picked, key, _open_pair if click is True else click) if click else "ignore"
    st.vega_lite_chart(chart.frame, chart.spec, width="stretch", key=key, on_select=on_select, alt=chart.alt)


def _picked(key: str, clicked: Clicked) -> None:
    if points := st.session_state[key]["selection"].get(PICKED):
        name, count = key.removeprefix("chart_").rsplit("_", 1)
        st.session_state[f"clicks_{name}"] = int(count) + 1
        clicked(points[0])
        st.rerun()  # the whole page, even from inside a live view


def _open_pair(point: Mapping[str, str]) -> None:
    link.put({"from": point.get("rater"), "to": point.get("target")})
