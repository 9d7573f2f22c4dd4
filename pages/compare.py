"""The user's runs, our recordings and the paper's results: all at a glance, or any two side by side."""

from collections.abc import Mapping

import streamlit as st

from core.charts import grid
from core.results import paper
from core.results.comparing import overview
from core.results.comparing.overview import Scoreboard, scoreboards
from core.results.figures import R_EXPLAINED
from pages.widgets import link, live, shell, text
from pages.widgets.asking import running
from pages.widgets.compare import two_results
from pages.widgets.results import charts, listed_results, takeaways

visitor, view = shell.open_page("Compare")
everything = listed_results.of_visitor(visitor)
chosen_polls = st.query_params.get_all("poll")

# One result is shown on the Study page. A click on the grid comes this way too.
if link.get("show") == "one":
    wanted = link.get("cell") or listed_results.usual(everything).id
    pair = {name: link.get(name) for name in ("from", "to") if link.get(name)}
    link.put(dict.fromkeys(("show", "cell", "from", "to")))  # or coming back here would leave again
    if wanted in everything:
        st.switch_page(shell.STUDY, query_params=listed_results.address(everything[wanted], chosen_polls) | pair)
    text.warning(listed_results.GONE)


def open_result(point: Mapping[str, str]) -> None:
    if point.get("id"):
        link.put({"show": "one", "cell": point["id"]})


def choose_poll(board: Scoreboard, key: str) -> None:
    """The address lists the chosen poll of each study."""
    titles = {poll.id: poll.title for poll in board.study.polls}
    if not board.poll or len(titles) < 2:
        return

    def write(picked: str) -> list[str]:
        return [*(other for other in chosen_polls if other not in titles), picked]

    in_link = link.bound("poll", board.poll.id, write=write, key=key)
    st.selectbox("Poll for the grid above", titles, format_func=titles.__getitem__, **in_link)


def unscored() -> int:
    return sum(score.unscored for board in scoreboards(everything.values(), view, (), 0) for score in board.scores)


tabs = {"all": "All results", "two": "Two side by side"}
with (controls := st.container(horizontal=True, vertical_alignment="center")):
    showing = link.switch("Show", "show", tabs, label_visibility="collapsed")
running.other_jobs(visitor)

if showing == "two":
    two_results.show(everything, view)
else:
    boards = scoreboards(everything.values(), view, chosen_polls, live.WAIT_LIMIT)
    if any(score.unscored for board in boards for score in board.scores):
        live.scoring_progress(unscored)
    with controls:
        takeaways.of_all(boards)
        st.text(f"Click an outlined cell to open it: each is r with a poll ({R_EXPLAINED}).")
    with st.grid(3, min_column_width=350, gap="medium"):
        for number, board in enumerate(boards):
            with st.container():
                charts.show(grid.of_study(board), f"grid{number}", open_result)
                text.small(board.note)
                choose_poll(board, f"poll_of_grid{number}")
    text.small(overview.KEY)
    with st.expander("About the paper's figures"):
        text.small(paper.about().citation, paper.about().correlations)
        text.small(f"{paper.SAMPLE_TABLES}:", paper.about().sample_tables)
