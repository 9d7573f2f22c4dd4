"""Models, the user's own studies and polls, stored answers and the class. For the host alone."""

import streamlit as st

from pages.widgets import link, shell, text
from pages.widgets.setup import hosting, models
from pages.widgets.setup.editors import poll_form, study_form
from pages.widgets.setup.selection import read_selection

visitor = shell.open_page("Setup")
text.headline("Setup")
if not visitor.is_host:
    text.good_news("Your host sets up the models, studies and polls. Everything that they allow is on the other pages.")
    st.stop()

tabs = {
    "models": "Models",
    "studies": "Your studies",
    "polls": "Your polls",
    "stored": "Stored answers",
    "scorers": "Scorers",
    "class": "Class",
}
if visitor.classroom:
    tabs = {"class": tabs["class"]} | tabs  # first, and so the default
selection = read_selection(tabs)
tab = selection.tab
link.switch("Section", "tab", tabs, tab, label_visibility="collapsed")

if tab == "class":
    hosting.show(visitor)
elif tab == "models":
    models.connect(visitor)
elif tab == "studies":
    study_form.show(selection)
elif tab == "polls":
    poll_form.show(selection)
elif tab == "stored":
    models.stored_answers()
else:
    models.scorers()
