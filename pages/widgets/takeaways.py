"""Downloads. Each file is made only when its button is pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.analysis.result import Result
from core.export import images
from core.export.html_report import html_report
from core.export.naming import file_stem
from core.export.spreadsheets import answers_csv, pairs_csv
from core.files import slug
from core.store.run_file import write_run

from . import text


def show(result: Result) -> None:
    if not (result.scores or result.rows):
        return
    stem = file_stem(result)

    def offer(label: str, make: Callable[[], bytes | str], ending: str) -> None:
        st.download_button(label, make, f"{stem}-{ending}", on_click="ignore", icon=":material/download:")

    with (panel := st.expander("Download", key="download", on_change="rerun")):
        if not panel.open:
            return
        with st.container(horizontal=True):
            offer("Report (HTML)", partial(html_report, result), "report.html")
            offer("Pair scores (CSV)", partial(pairs_csv, result), "pairs.csv")
            if result.run:
                offer("Answers (CSV)", partial(answers_csv, result), "answers.csv")
                offer("Run file", partial(write_run, result.run), "run.json")
        with st.container(horizontal=True):
            for name, chart in images.charts_of(result).items():
                offer(f"{name} (PNG)", partial(images.png, chart), f"{slug(name)}.png")
                offer(f"{name} (SVG)", partial(images.svg, chart), f"{slug(name)}.svg")
        text.small("A run file opens in another Intergroup, under Setup. To share this view, copy the address bar.")
