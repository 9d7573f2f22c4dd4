"""Fill in the poll: one grid of polled figures and forecasts, and the way to ask the model about the rest."""

from collections.abc import Mapping

import streamlit as st

from core.charts import heatmap
from core.results import notes
from core.results.filling import Filling, FillRuns
from core.results.result import Result
from core.study import library
from core.study.typed import with_more_groups
from core.words import count

from .. import downloads, link, live, script, shell, text
from ..asking.running import RunControls
from ..results import answers, charts
from .selection import Selection

_ONE_SIDED = "A group that only rates, or is only asked about, stays so unless you add it."


def show(result: Result, chosen: Selection) -> RunControls:
    assert result.poll
    study = with_more_groups(result.study, chosen.added_groups, library.load().studies.values())
    filling, controls = Filling(study, result.poll), RunControls(chosen.visitor, [], "fill")
    if asking := chosen.shown.asking:
        runs = FillRuns.of(study, asking, result.poll.id)
        controls = RunControls(chosen.visitor, runs.needed, "fill")
        filling = runs.filling(result.view, live.LIVE_WAIT_LIMIT if controls.active else live.WAIT_LIMIT)
    _finding_and_controls(filling, controls, chosen)
    if filling.missing:
        _progress_and_grid(filling, controls, chosen)
    script.scroll_to_tabs_if_asked()
    return controls


def _finding_and_controls(filling: Filling, controls: RunControls, chosen: Selection) -> None:
    one_sided = [group.name for group in filling.study.groups if group.target_only or group.rater_only]
    if filling.missing:
        text.lead(f"The poll lacks {count(len(filling.missing), 'pair')}.", filling.headline)
        text.small(filling.caveat, _ONE_SIDED if one_sided else "")
    else:
        text.lead(
            "This poll has every pair that its study asks. Add a group, and all of that group's pairs are forecast."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if chosen.visitor.may_type_groups:
            added = {name: name for name in (*chosen.added_groups, *one_sided)}
            look = {"accept_new_options": True, "placeholder": "Pick or type its name", "width": 300}
            link.several("Add a group that the poll lacks", "add", added, chosen.added_groups, **look)
        if filling.missing:
            controls.button(f"Ask the model {count(controls.to_ask, 'question')}")
            _link_to_chatbot(filling, chosen)
            downloads.offer_filling(filling)


def _progress_and_grid(filling: Filling, controls: RunControls, chosen: Selection) -> None:
    if controls.active:
        live.watch(controls.progress, lambda: controls.active)
    controls.status()
    if not controls.active:
        controls.offer_one_word()

    with st.grid(2, min_column_width=heatmap.least_width([*filling.poll.values, *filling.missing]) + 120, gap="large"):
        with st.container():
            charts.show(heatmap.of_filling(filling), "filling", _open_forecast)
            text.small(notes.whose(filling.reference) if filling.reference else "")
        with st.container():
            _clicked_forecast(filling, chosen)
            if worth := filling.worth_polling:
                text.heading("Most worth polling next")
                text.bullets(worth)


def _link_to_chatbot(filling: Filling, chosen: Selection) -> None:
    if chosen.visitor.is_host and st.button("Or ask your chatbot"):
        address = {"study": filling.study.id, "about": filling.poll.id, "fill": "yes"}
        st.switch_page(shell.CHATBOT, query_params={**address, "add": chosen.added_groups})


def _open_forecast(point: Mapping[str, str]) -> None:
    link.put({"fill_from": point.get("rater"), "fill_to": point.get("target")})


def _clicked_forecast(filling: Filling, chosen: Selection) -> None:
    pair = chosen.forecast
    if pair not in filling.forecasts:
        text.small("Click a forecast to see its range, and the model's answers.")
        return
    text.heading(filling.study.describe(pair))
    st.text(filling.describe(pair))
    if filling.asked and filling.asked.rows_of(pair):
        answers.show(filling.asked.of_pair(pair))
        answers.legend(filling.asked)
