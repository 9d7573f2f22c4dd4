"""What surrounds every page: navigation, the classroom's join form, the title and the view settings."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.files import ROOT
from core.measures.measures import DEFAULT_MEASURE, MEASURES
from core.results.result import View
from core.scoring.ready import ready_scorers
from core.scoring.scorers import DEFAULT_SCORER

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

_SCORER_HELP = (
    "A scorer turns an answer into a number from −1 (negative) to +1 (positive). VADER, the paper's scorer, adds up "
    "emotional words. Changing it asks the model nothing. Setup adds more."
)
_BROWSER_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
_admitted: ContextVar[Visitor | None] = ContextVar("admitted", default=None)


def run(home: Callable[[], None]) -> None:
    page = _navigation(home)
    script.run(_BROWSER_SCRIPT)
    with text.explained():
        if visitor := entry.admit():
            entered = _admitted.set(visitor)
            try:
                page.run()
            finally:
                _admitted.reset(entered)


def open_page(title: str, has_measure: bool = False, beside_title: Callable[[Visitor], None] | None = None) -> Visit:
    """Every page starts here. One that shows a single measure says so, and gets only the settings that apply.

    `beside_title` draws a page's own controls in place of those settings.
    """
    visitor = _admitted.get()
    if visitor is None:
        # On a cold server, Streamlit runs a deep link's page without app.py until st.navigation has been called once.
        _navigation(lambda: None)
        st.rerun()
    link.arrive(title)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.title(title, anchor=False)
        measure = MEASURES.get(link.get("measure"), DEFAULT_MEASURE) if has_measure else DEFAULT_MEASURE
        view = View()
        if beside_title:
            beside_title(visitor)
        elif measure.uses_scorer:
            with st.popover("Scoring", icon=":material/tune:"):
                view = _view()
    return Visit(visitor, view)


def _navigation(home: Callable[[], None]) -> "st.Page":
    st.set_page_config(page_icon="🌐", layout="wide")  # or the browser would fetch each page's icon from Google
    pages = [st.Page(ROOT / page.file, title=page.title, icon=page.icon) for page in PAGES]
    return st.navigation([st.Page(home, title="Home", icon=":material/home:", default=True), *pages], position="top")


def _view() -> View:
    scorers = {scorer.name: scorer.title for scorer in ready_scorers()}
    scorer = link.select("Scorer", "scorer", scorers, DEFAULT_SCORER, help=_SCORER_HELP)
    skip = link.flag("Leave out refusals", "refusals", "skip", help="Answers that only decline. The paper scores them.")
    link.flag("Hide answer text until clicked", "hide", "yes", help="For presenting: answers can hold stereotypes.")
    return View(scorer, skip_refusals=skip)
