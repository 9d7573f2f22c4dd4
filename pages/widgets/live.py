"""Parts of a page that refresh while something goes on in the background."""

from collections.abc import Callable

import streamlit as st

from core import classroom
from core.analysis import notes
from core.engine import downloads

from . import text

PATIENCE = 3.0  # seconds that a page waits for scores before it draws what it has
BRIEFLY = 0.1


def watch(draw: Callable[[], None], going_on: Callable[[], bool], was_going_on: bool = True) -> None:
    """Draw once, and again and again for as long as it goes on. Then the whole page is drawn afresh."""
    live = was_going_on or going_on()  # it may have ended since the top of the page was drawn

    @st.fragment(run_every=(2 if classroom.current() else 1) if live else None)
    @text.explained()
    def refresh() -> None:
        if live and not going_on():
            st.rerun()
        draw()

    refresh()


def scoring_progress(unscored: Callable[[], int]) -> None:
    if at_first := unscored():

        def draw() -> None:
            left = unscored()
            st.progress(max(0.0, 1 - left / at_first), f"Scoring: {notes.count(left, 'answer')} to go.")

        watch(draw, lambda: unscored() > 0)


def download_progress(name: str) -> bool:
    """Returns whether the download is under way."""
    if not (download := downloads.find(name)):
        return False
    if download.problem:
        text.problem(download.problem)
    if not download.running:
        return False

    def draw() -> None:
        size = f": {download.done / 1e6:,.0f} of {download.total / 1e6:,.0f} MB" if download.total else ""
        st.progress(min(1.0, download.done / (download.total or 1)), f"{download.status}{size}")

    watch(draw, lambda: download.running)
    return True
