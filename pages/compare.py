"""The user's runs, our recordings and published results: one study's in order, all in a grid, or two side by side."""

import streamlit as st

from core.measures.measures import MEASURES
from pages.widgets import link, scoring, shell, text
from pages.widgets.asking import running
from pages.widgets.compare import selection, views
from pages.widgets.results import listed

visitor = shell.open_page("Compare")
listing = listed.of_visitor(visitor)
chosen = selection.from_link(listing)

if chosen.leads_to_study:
    pair = {"from": chosen.clicked.rater, "to": chosen.clicked.target} if all(chosen.clicked) else {}
    link.leave_for(shell.STUDY, listed.address(chosen.first) | pair)

with st.container(horizontal=True, vertical_alignment="bottom"):
    link.switch("Show", "show", selection.VIEWS, chosen.view)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with st.popover("Options"):
        scoring.controls({measure: chosen.preferences.view(measure) for measure in MEASURES.values()})
if chosen.is_stand_in:
    text.warning(listed.GONE)
running.other_jobs(visitor)

draw = {"study": views.one_study, "all": views.every_study, "two": views.side_by_side}[chosen.view]
draw(listing, chosen, row)
