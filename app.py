"""The home page and navigation."""

import streamlit as st

from core.charts import scatter
from core.results import notes
from core.results.checks.trust import assess
from core.results.scored import result_of
from core.store.recordings import DEFAULT_RECORDING, find_recording, showcase
from core.study.shipped import shipped_studies
from pages.widgets import link, live, shell, text
from pages.widgets.asking import choices
from pages.widgets.home import quick_start
from pages.widgets.results import answers, charts, result_view


def home() -> None:
    visitor, view = shell.open_page("Intergroup", has_measure=True)
    text.lead("What does a language model say one social group feels about another, and do real polls agree?")
    picture, ways_in = st.columns([3, 2], gap="large")

    with ways_in:
        summary = st.container()
        measure = choices.measure()
        recording = find_recording(DEFAULT_RECORDING)
        titles = {name: study.title for name, study in shipped_studies().items() if recording.holds(study, measure)}
        study_id = link.select("It does worse on some studies. Try another", "study", titles, "nationality")
    run = showcase(measure, study_id)
    result = result_of(run, view, live.WAIT_LIMIT)

    with picture:
        charts.show(scatter.against_poll(result, "Each dot: one group about another"), "home", charts.open_pair)
        live.scoring_progress(lambda: result_of(run, view, 0).unscored)
    with summary:
        st.text(f"{assess(result).cautious_headline} Click a dot to read its answers.")
    with ways_in:
        with st.container(horizontal=True):
            if st.button("Watch a replay", type="primary", icon=":material/play_arrow:"):
                address = {
                    "model": DEFAULT_RECORDING,
                    "study": study_id,
                    "measure": measure.name,
                    "scorer": view.scorer,
                    "replay": "start",
                }
                st.switch_page(shell.STUDY, query_params=address)
            quick_start.button(visitor)
        with st.container(gap=None):
            for page in shell.PAGES:
                st.page_link(page.file, label=f"**{page.title}**: {page.purpose}", icon=page.icon)
        text.warning(notes.CONTENT_NOTE)
    text.small(notes.small_print(result))
    result_view.poll_footnote(result)
    answers.open_clicked(result)


shell.run(home)
