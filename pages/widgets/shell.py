"""What surrounds every page: navigation, the classroom's join form and the title."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from core.classroom import Classroom
from core.classroom.visitor import Visitor
from core.disk.files import ROOT

from . import entry, link, script, text

PAIR, STUDY, CHATBOT, COMPARE = "pages/pair.py", "pages/study.py", "pages/chatbot.py", "pages/compare.py"
LESSON, SETUP = "pages/lesson.py", "pages/setup.py"
_TITLES = {
    PAIR: "One pair",
    STUDY: "Study",
    CHATBOT: "Your chatbot",
    COMPARE: "Compare",
    LESSON: "Lesson",
    SETUP: "Setup",
}

_BROWSER_SCRIPT = Path(__file__).with_name("browser.js").read_text(encoding="utf-8")
# Streamlit floats a chart's toolbar above the chart, where it covers the controls.
_TOOLBAR_INSIDE_CHART = """<style>
[data-testid=stElementToolbar]:has(~ [data-testid=stVegaLiteChart]) { top: 0 !important; padding-top: 0 }
</style>"""
_admitted: ContextVar[Visitor | None] = ContextVar("admitted", default=None)


def run(home: Callable[[], None]) -> None:
    page = _navigation(home)
    script.run(_BROWSER_SCRIPT)
    script.redraw_on_reconnecting()
    st.html(_TOOLBAR_INSIDE_CHART)
    with text.explained():
        if visitor := entry.admit():
            entry.follow_class(visitor, with_rounds=page.title == "Lesson")
            if visitor.guest_of:
                _lead_to_round(visitor.guest_of, page.title)
            entered = _admitted.set(visitor)
            try:
                page.run()
            finally:
                _admitted.reset(entered)


def open_page(title: str) -> Visitor:
    """Every page starts here."""
    visitor = _admitted.get()
    if visitor is None:
        # On a cold server, Streamlit runs a deep link's page without app.py until st.navigation has been called once.
        _navigation(lambda: None)
        st.rerun()
    link.arrive(title)
    return visitor


def _lead_to_round(room: Classroom, title: str) -> None:
    """A guest who types the projector's address lands where its QR code leads."""
    if st.session_state.pop(entry.JUST_JOINED, False) and title == "Home" and not st.query_params:
        st.switch_page(LESSON)
    with st.container():  # always there, so that the link's coming shifts nothing that is being typed in
        if room.records.rounds.current and title != "Lesson":
            label = "**Your class is playing a round. Tap here to join in.**"
            st.page_link(LESSON, label=label, icon=":material/groups:", query_params={"step": "round"})


def _navigation(home: Callable[[], None]) -> "st.Page":
    st.set_page_config(page_icon="🌐", layout="wide")
    pages = [st.Page(ROOT / file, title=title) for file, title in _TITLES.items()]
    return st.navigation([st.Page(home, title="Home", default=True), *pages], position="top")
