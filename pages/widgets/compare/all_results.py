"""Every result at a glance: a grid for each study."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.charts import grid
from core.results import notes, paper
from core.results.comparing import overview
from core.results.comparing.overview import Scoreboard
from core.results.comparing.recorded import on_the_paper

from .. import link, live, scoring, text
from ..results import charts


def show(boards: Sequence[Scoreboard]) -> None:
    with st.grid(3, min_column_width=350, gap="medium"):
        for number, board in enumerate(boards):
            with st.container():
                charts.show(grid.of_study(board), f"grid{number}", _open_result)
                text.small(board.note)
                scoring.poll(board.study, board.results[0].view, "Poll for the grid above", f"poll{number}", None)
    text.small(f"{notes.NOT_A_SURVEY}.", overview.KEY)
    st.header("Do our runs bear out the paper?", anchor="paper")
    st.text(on_the_paper(live.WAIT_LIMIT))
    with st.expander("About the paper's figures"):
        text.small(paper.about().citation, paper.about().correlations)
        text.small(f"{paper.SAMPLE_TABLES}:", paper.about().sample_tables)


def _open_result(point: Mapping[str, str]) -> None:
    if point.get("id"):
        link.put({"show": "one", "cell": point["id"]})
