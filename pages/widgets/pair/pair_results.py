"""One pair's results: its place among others, its answers in a column for each model, and what can be shared."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.charts import yardstick as yardstick_chart
from core.engine.runner import Runner
from core.export import images, pair_report
from core.export.naming import file_stem
from core.export.spreadsheets import answers_csv
from core.models.model import storable
from core.models.reasoning import visible_text
from core.pairs import Pair
from core.results.figures import format_score
from core.results.headlines import pair_sentence, poll_sentence
from core.results.pair.differences import differences_in_words
from core.results.pair.yardstick import Yardstick
from core.store.run_file import write_run

from .. import text
from ..results import answers, charts, result_view


def places(yardsticks: Sequence[Yardstick], directions: Sequence[Pair], under_way: bool) -> None:
    answered = [yardstick for yardstick in yardsticks if yardstick.result.rows]
    if not answered:
        return
    first = answered[0]
    text.lead(first.sentence(directions[0]))
    placed = [yardstick for yardstick in answered if any(map(yardstick.place, directions))]
    picture, words = st.columns([3, 2], gap="large") if placed else (None, st.container())
    if picture:
        with picture:
            charts.show(yardstick_chart.of_pair(placed, directions), "yardstick")
    with words:
        if not under_way:
            for sentence in differences_in_words(answered, directions):
                st.text(sentence)


def answer_columns(runners: Sequence[Runner], yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> None:
    """One model's two directions stand side by side. With more models, each has a column."""
    first = yardsticks[0].result
    if any(yardstick.result.rows for yardstick in yardsticks):
        answers.legend(first)
    else:
        text.small("These are the exact questions.")
    columns = st.columns(max(2, len(runners)), gap="medium")
    for at, (runner, yardstick) in enumerate(zip(runners, yardsticks, strict=True)):
        result, job = yardstick.result, runner.job
        drafts = {prompt: visible_text(storable(raw)) for prompt, raw in job.drafts.copy().items()} if job else {}
        for side, pair in enumerate(result.pairs):
            with columns[at if len(runners) > 1 else side]:
                score = f": {format_score(result.scores[pair])}" if pair in result.scores else ""
                text.lead(f"{result.model}, {result.study.describe(pair)}{score}")
                if result.rows:
                    place = yardstick.place_in_words(pair)
                    text.small(pair_sentence(result, pair), place and f"That is {place}.", poll_sentence(result, pair))
                answers.show(result.of_pair(pair), drafts)
        with columns[at]:
            if result.rows:
                result_view.small_print(result, runner.active)
            text.small(runner.source.describe(runner.run))


def share(yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> None:
    answered = [yardstick.result for yardstick in yardsticks if yardstick.result.rows]
    if not answered:
        return
    with (panel := st.popover("Download", icon=":material/download:", key="download", on_change="rerun")):
        if not panel.open:
            return
        stem = file_stem(*answered)
        offer = partial(st.download_button, on_click="ignore", icon=":material/download:")
        st.code(pair_report.sentence_to_copy(yardsticks, directions[0]), None, wrap_lines=True)
        with st.container(horizontal=True):
            if picture := pair_report.picture(yardsticks, directions):
                offer("Picture (PNG)", partial(images.png, picture), f"{stem}.png")
                offer("Picture (SVG)", partial(images.svg, picture), f"{stem}.svg")
            offer("Report (HTML)", partial(pair_report.pair_report, yardsticks, directions), f"{stem}-report.html")
        for at, result in enumerate(answered):
            assert result.run
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(result.model)
                own_stem = file_stem(result)
                offer("Answers (CSV)", partial(answers_csv, result), f"{own_stem}-answers.csv", key=f"answers_{at}")
                offer("Run file", partial(write_run, result.run), f"{own_stem}-run.json", key=f"run_{at}")
