"""Parts of a page that refresh while something goes on in the background."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from core import classroom
from core.engine import downloads
from core.models.provider import Provider
from core.words import count, file_size

from . import link, text

Parts = ParamSpec("Parts")

WAIT_LIMIT = 3.0  # seconds that a page waits for scores before it draws what it has
LIVE_WAIT_LIMIT = 0.1  # the same, in a view that is about to refresh anyway


def every(seconds: float | None) -> Callable[[Callable[Parts, None]], Callable[Parts, None]]:
    """Decorate a part of the page that is drawn again by itself."""

    def timed(draw: Callable[Parts, None]) -> Callable[Parts, None]:
        @wraps(draw)
        @text.explained()
        def refresh(*parts: Parts.args, **named: Parts.kwargs) -> None:
            if link.is_ahead_of_page():
                st.rerun()
            draw(*parts, **named)

        return st.fragment(refresh, run_every=seconds)

    return timed


def watch(
    draw: Callable[[], None], going_on: Callable[[], bool], was_going_on: bool = True, seconds: float | None = None
) -> None:
    """Draw once, and again and again for as long as it goes on. Then the whole page is drawn afresh."""
    live = was_going_on or going_on()  # it may have ended since the top of the page was drawn
    seconds = seconds or (2 if classroom.current() else 1)

    @every(seconds if live else None)
    def refresh() -> None:
        if live and not going_on():
            st.rerun()
        draw()

    refresh()


def scoring_progress(unscored: Callable[[], int]) -> None:
    if at_first := unscored():

        def draw() -> None:
            left = unscored()
            st.progress(max(0.0, 1 - left / at_first), f"Scoring: {count(left, 'answer')} to go.")

        watch(draw, lambda: unscored() > 0)


def download_button(provider: Provider, place: str = "") -> None:
    if obstacle := provider.obstacle():
        text.problem(obstacle)
        return
    name = provider.model.spec
    download = downloads.find(name)
    label = f"Download the model ({file_size(provider.download_size())})"
    busy = bool(download and download.running)
    hint = "Once, from Hugging Face."
    if st.button(label, f"download_{place}", hint, type="primary", icon=":material/download:", disabled=busy):
        downloads.start(name, provider.download)
        st.rerun()


def download_progress(name: str, place: str = "") -> bool:
    if not (download := downloads.find(name)):
        return False
    if download.problem:
        text.problem(download.problem)
    if not download.running:
        return False

    def draw() -> None:
        share = min(1.0, download.done / download.total) if download.total else 0.0
        status = "Cancelling" if download.cancelled else download.status
        amount = f": {share:.0%} of {file_size(download.total)}" if download.total else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(share, status + amount)
            st.button("Cancel", key=f"cancel_{name}_{place}", disabled=download.cancelled, on_click=download.cancel)

    watch(draw, lambda: download.running)
    return True
