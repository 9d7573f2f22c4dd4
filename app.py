"""The home page and navigation."""

from collections.abc import Mapping

import streamlit as st

from core.charts import every_poll, scatter
from core.measures.measures import QUICKEST_MEASURE
from core.results import notes
from core.results.checks.trust import assess
from core.results.comparing import recorded
from core.results.figures import R_EXPLAINED, format_r
from core.results.result import Result
from core.results.scored import result_of
from core.store.recordings import DEFAULT_RECORDING, showcase
from pages.widgets import link, live, scoring, shell, text
from pages.widgets.asking import choices
from pages.widgets.home import quick_start, selection, take_home
from pages.widgets.results import answers, charts, result_view


def home() -> None:
    visitor, title_row = shell.open_page("Intergroup")
    if take_home.is_open():
        with title_row:
            take_home.back_button()
        take_home.show(visitor)
        return
    chosen = selection.from_link()
    with title_row:
        scoring.menu({chosen.measure: chosen.view})
    answer_side, scatter_side = st.columns(2, gap="large")

    with answer_side:
        on_every_poll = recorded.on_every_poll()
        text.lead(f"{recorded.QUESTION} {recorded.answer(on_every_poll)}")
        charts.show(every_poll.against_guessing(on_every_poll), "every_poll", _open_study)
        with st.container(horizontal=True):
            if st.button("Watch a replay", type="primary", icon=":material/play_arrow:"):
                address = {"model": DEFAULT_RECORDING, "study": chosen.study_id, "measure": chosen.measure.name}
                st.switch_page(shell.STUDY, query_params=address | {"replay": "start"})
            quick_start.button(visitor)

    run = showcase(chosen.measure, chosen.study_id)
    result = result_of(run, chosen.view, live.WAIT_LIMIT)
    with scatter_side:
        charts.show(
            scatter.against_poll(result, "Each dot: how one group feels about another"), "home", charts.open_pair
        )
        live.scoring_progress(lambda: result_of(run, chosen.view, 0).unscored)
        st.text(_agreement(result))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices.measure()
            link.select("Study", "study", chosen.studies, chosen.study_id, width=230)
    with answer_side:
        text.warning(notes.CONTENT_NOTE)
        with st.container(gap=None):
            for page in shell.PAGES:
                st.page_link(page.file, label=f"**{page.title}**: {page.purpose}", icon=page.icon)
    text.small(notes.page_print(result))
    result_view.poll_footnote(result)
    take_home.button()
    answers.open_clicked(result)


def _agreement(result: Result) -> str:
    doubt = "That may be chance." if assess(result).may_be_chance else ""
    r = f"r = {format_r(result.correlation.r)} ({R_EXPLAINED})."
    return " ".join(filter(None, (r, doubt, notes.wording_note(result), "Click any dot.")))


def _open_study(point: Mapping[str, str]) -> None:
    address = {"model": recorded.EVERY_POLL_RECORDING, "study": point["study"]}
    asking = {"measure": QUICKEST_MEASURE.name}
    st.switch_page(shell.STUDY, query_params=address | asking)


shell.run(home)
