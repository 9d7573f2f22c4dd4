"""What surrounds every page: navigation, the classroom's join form and the title."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.files import ROOT

from . import address, entry, link, script, text


class Page(NamedTuple):
    file: str
    title: str
    icon: str
    purpose: str


class Visit(NamedTuple):
    visitor: Visitor
    title_row: AbstractContextManager[object]  # for what belongs beside the title


PAIR, STUDY, LESSON, SETUP = "pages/pair.py", "pages/study.py", "pages/lesson.py", "pages/setup.py"
PAGES = (
    Page(PAIR, "One pair", ":material/forum:", "read and score a model's answers"),
    Page(STUDY, "Study", ":material/scatter_plot:", "test a model against a poll"),
    Page("pages/compare.py", "Compare", ":material/grid_on:", "see models side by side"),
    Page(LESSON, "Lesson", ":material/school:", "learn the method, alone or as a class"),
    Page(SETUP, "Setup", ":material/settings:", "add models, studies and polls, or open a class"),
)

_BROWSER_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
# Streamlit floats a chart's toolbar above the chart, where it covers the controls.
_TOOLBAR_INSIDE_CHART = """<style>
[data-testid=stElementToolbar]:has(~ [data-testid=stVegaLiteChart]) { top: 0 !important; padding-top: 0 }
</style>"""
_admitted: ContextVar[Visitor | None] = ContextVar("admitted", default=None)


def run(home: Callable[[], None]) -> None:
    page = _navigation(home)
    script.run(_BROWSER_SCRIPT)
    st.html(_TOOLBAR_INSIDE_CHART)
    with text.explained():
        if visitor := entry.admit():
            entry.follow_class(visitor, with_rounds=page.title == "Lesson")
            entered = _admitted.set(visitor)
            try:
                page.run()
            finally:
                _admitted.reset(entered)


def open_page(title: str) -> Visit:
    """Every page starts here."""
    visitor = _admitted.get()
    if visitor is None:
        # On a cold server, Streamlit runs a deep link's page without app.py until st.navigation has been called once.
        _navigation(lambda: None)
        st.rerun()
    link.arrive(title)
    address.mark_drawn()
    title_row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    title_row.title(title, anchor=False)
    return Visit(visitor, title_row)


def _navigation(home: Callable[[], None]) -> "st.Page":
    st.set_page_config(page_icon="🌐", layout="wide")  # or the browser would fetch each page's icon from Google
    pages = [st.Page(ROOT / page.file, title=page.title, icon=page.icon) for page in PAGES]
    return st.navigation([st.Page(home, title="Home", icon=":material/home:", default=True), *pages], position="top")
