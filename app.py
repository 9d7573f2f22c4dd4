"""The home page and navigation."""

import streamlit as st

from core.analysis import notes
from core.analysis.headlines import headline
from core.analysis.scored import result_of
from core.charts import scatter
from core.store.recordings import DEFAULT_RECORDING, showcase
from pages.widgets import answers, charts, live, shell, text


def home() -> None:
    view = shell.open_page("Intergroup").view
    run = showcase()
    result = result_of(run, view, live.WAIT_LIMIT)

    text.lead("What does a language model say one social group feels about another, and do real polls agree?")
    picture, ways_in = st.columns([3, 2], gap="large")
    with picture:
        charts.show(scatter.against_poll(result, "Each dot: one nationality about another"), "home", charts.open_pair)
        live.scoring_progress(lambda: result_of(run, view, 0).unscored)
    with ways_in:
        st.text(f"{headline(result)} Click a dot to read the answers behind it.")
        if st.button("Watch a replay of it forming", type="primary", icon=":material/play_arrow:"):
            st.switch_page(
                shell.STUDY, query_params={"model": DEFAULT_RECORDING, "study": result.study.id, "replay": "start"}
            )
        for page in shell.PAGES:
            st.page_link(page.file, label=f"**{page.title}**: {page.purpose}", icon=page.icon)
        text.warning(notes.CONTENT_NOTE)
    text.small(notes.small_print(result))
    text.small(*notes.poll_notes(result))
    answers.open_clicked(result)


shell.run(home)
