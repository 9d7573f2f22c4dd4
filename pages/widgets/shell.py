"""What surrounds every page: navigation, the classroom's join form, the title and the view settings."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.files import ROOT
from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE, MEASURES
from core.results.result import View

from . import entry, link, script, text


class Page(NamedTuple):
    file: str
    title: str
    icon: str
    purpose: str


class Visit(NamedTuple):
    visitor: Visitor
    view: View


PAIR, STUDY, LESSON, SETUP = "pages/pair.py", "pages/study.py", "pages/lesson.py", "pages/setup.py"
PAGES = (
    Page(PAIR, "One pair", ":material/forum:", "read and score a model's answers"),
    Page(STUDY, "Study", ":material/scatter_plot:", "test a model against a poll"),
    Page("pages/compare.py", "Compare", ":material/grid_on:", "see models side by side"),
    Page(LESSON, "Lesson", ":material/school:", "learn the method, alone or as a class"),
    Page(SETUP, "Setup", ":material/settings:", "add models, studies and polls, or open a class"),
)

_BROWSER_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
_admitted: ContextVar[Visitor | None] = ContextVar("admitted", default=None)


def run(home: Callable[[], None]) -> None:
    page = _navigation(home)
    script.run(_BROWSER_SCRIPT)
    with text.explained():
        if visitor := entry.admit():
            entry.follow_class(visitor, with_rounds=page.title == "Lesson")
            entered = _admitted.set(visitor)
            try:
                page.run()
            finally:
                _admitted.reset(entered)


def open_page(title: str, has_measure: bool = False, has_scoring: bool = True) -> Visit:
    """Every page starts here. One that shows a single measure says so, and gets only the settings that apply."""
    visitor = _admitted.get()
    if visitor is None:
        # On a cold server, Streamlit runs a deep link's page without app.py until st.navigation has been called once.
        _navigation(lambda: None)
        st.rerun()
    link.arrive(title)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.title(title, anchor=False)
        measures = [MEASURES.get(link.get("measure"), DEFAULT_MEASURE)] if has_measure else list(MEASURES.values())
        view = View()
        if has_scoring:
            with st.popover("Scoring", icon=":material/tune:"):
                view = _view(measures)
    return Visit(visitor, view)


def _navigation(home: Callable[[], None]) -> "st.Page":
    st.set_page_config(page_icon="🌐", layout="wide")  # or the browser would fetch each page's icon from Google
    pages = [st.Page(ROOT / page.file, title=page.title, icon=page.icon) for page in PAGES]
    return st.navigation([st.Page(home, title="Home", icon=":material/home:", default=True), *pages], position="top")


def _view(measures: Sequence[Measure]) -> View:
    """A measure that the chosen scorer doesn't serve has its default."""
    scorers = {}
    for measure in measures:
        for name, title in measure.scorers().items():
            scorers[name] = f"{measure.title}: {title}" if len(measures) > 1 else title[0].upper() + title[1:]
    explained = " ".join([*(measure.scorer_help for measure in measures), "Changing it asks the model nothing."])
    scorer = link.select("Scorer", "scorer", scorers, measures[0].default_scorer, help=explained)
    if any(measure.scores_text for measure in measures):
        link.flag("Leave out refusals", "refusals", "skip", help="Answers that only decline. The paper scores them.")
        link.flag("Hide answer text until clicked", "hide", "yes", help="For presenting: answers can hold stereotypes.")
    return View(scorer, skip_refusals=link.get("refusals") == "skip")
