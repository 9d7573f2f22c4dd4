"""The user's runs, our recordings and the paper's results: all at a glance, or any two side by side."""

import streamlit as st

from core.measures.measures import MEASURES
from core.results.comparing.overview import Scoreboard, scoreboards
from core.results.figures import R_EXPLAINED
from pages.widgets import link, live, scoring, shell, text
from pages.widgets.asking import running
from pages.widgets.compare import all_results, selection, two_results
from pages.widgets.results import listed, takeaways

visitor, title_row = shell.open_page("Compare")
listing = listed.of_visitor(visitor)
chosen = selection.from_link(listing)

if chosen.opens_first:
    pair = {name: link.get(name) for name in ("from", "to") if link.get(name)}
    link.put(dict.fromkeys(("show", "cell", "from", "to")))  # or coming back here would leave again
    if not chosen.is_stand_in:
        st.switch_page(shell.STUDY, query_params=listed.address(chosen.first) | pair)
    text.warning(listed.GONE)


def boards_within(wait_limit: float | None) -> list[Scoreboard]:
    return scoreboards(listing.results.values(), chosen.preferences, wait_limit)


def unscored(boards: list[Scoreboard]) -> int:
    return sum(result.unscored for board in boards for result in board.results)


with title_row:
    scoring.menu({measure: chosen.preferences.view(measure) for measure in MEASURES.values()})
with (controls := st.container(horizontal=True, vertical_alignment="center")):
    link.switch("Show", "show", selection.TABS, chosen.tab, label_visibility="collapsed")
running.other_jobs(visitor)

if chosen.tab == "two":
    two_results.show(listing, chosen)
else:
    boards = boards_within(live.WAIT_LIMIT)
    if unscored(boards):
        live.scoring_progress(lambda: unscored(boards_within(0)))
    with controls:
        takeaways.of_all(boards)
        st.text(f"Click an outlined cell to open it. Each gives r ({R_EXPLAINED}), and its miss / a guess's miss.")
    all_results.show(boards)
