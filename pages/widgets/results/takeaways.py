"""The Download menus. Each file is made only when its button is pressed."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from core.charts.chart import Chart
from core.disk.files import slug
from core.export import comparisons, images
from core.export.html_report import html_report
from core.export.naming import file_stem
from core.export.spreadsheets import answers_csv, pairs_csv
from core.results.comparing.comparison import Comparison
from core.results.comparing.overview import Scoreboard
from core.results.result import Result
from core.store.run_file import write_run

from .. import text


def of_result(result: Result) -> None:
    with (menu := _menu()):
        if not menu.open:
            return
        stem = file_stem(result)
        with st.container(horizontal=True):
            _offer("Report (HTML)", partial(html_report, result), f"{stem}-report.html")
            _offer("Pair scores (CSV)", partial(pairs_csv, result), f"{stem}-pairs.csv")
            if run := result.run_to_share:
                _offer("Answers (CSV)", partial(answers_csv, result), f"{stem}-answers.csv")
                _offer("Run file", partial(write_run, run), f"{stem}-run.json")
        _offer_chart(images.charts_of(result), stem)
        text.small("A run file opens in another Intergroup, under Setup. To share this view, copy the address bar.")


def of_two(comparison: Comparison) -> None:
    with (menu := _menu()):
        if not menu.open:
            return
        stem = f"comparison-{file_stem(comparison.first, comparison.second)}"
        with st.container(horizontal=True):
            _offer("Report (HTML)", partial(comparisons.report_of_two, comparison), f"{stem}-report.html")
            _offer("Figures (CSV)", partial(comparisons.csv_of_two, comparison), f"{stem}.csv")
        _offer_chart(comparisons.charts_of_two(comparison), stem)


def of_all(boards: Sequence[Scoreboard]) -> None:
    with (menu := _menu()):
        if not menu.open:
            return
        with st.container(horizontal=True):
            _offer("Report (HTML)", partial(comparisons.report_of_all, boards), "all-results-report.html")
            _offer("Figures (CSV)", partial(comparisons.csv_of_all, boards), "all-results.csv")
        _offer_chart({board.title: comparisons.chart_of_board(board) for board in boards}, "all-results")


def _menu() -> PopoverContainer:
    return st.popover("Download", icon=":material/download:", key="download", on_change="rerun")


def _offer_chart(charts: Mapping[str, Chart], stem: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Chart", charts, width=260)
        _offer("PNG", partial(images.png, charts[name]), f"{stem}-{slug(name)}.png")
        _offer("SVG", partial(images.svg, charts[name]), f"{stem}-{slug(name)}.svg")


def _offer(label: str, make: Callable[[], bytes | str], file_name: str) -> None:
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")
