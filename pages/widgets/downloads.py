"""Download buttons and the Download menus. A file is made when its button is pressed, from the page as it then is."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.export import downloads
from core.export.downloads import File as File
from core.export.downloads import Menu
from core.results.comparison import Comparison
from core.results.filling import Filling
from core.results.listing import Scoreboard
from core.results.pair.checks import Objection
from core.results.pair.finding import Finding
from core.results.result import Result

from . import script, text

_SHARING = "A run file opens in another Intergroup, under Setup. To share this view, copy the address bar."


def offer_result(result: Result) -> None:
    _menu("download", partial(downloads.of_result, result), _SHARING if result.run else "")


def offer_pair(finding: Finding, earlier: Sequence[Finding] = (), objections: Sequence[Objection] = ()) -> None:
    """`earlier` are the other pairs on its chart, and `objections` what came of "Check this"."""
    _menu("download", partial(downloads.of_pair, finding, earlier, objections))


def offer_scoreboard(board: Scoreboard) -> None:
    _menu("download_scoreboard", partial(downloads.of_scoreboard, board))


def offer_all(boards: Sequence[Scoreboard]) -> None:
    _menu("download_all", partial(downloads.of_all, boards))


def offer_two(comparison: Comparison) -> None:
    _menu("download_two", partial(downloads.of_two, comparison))


def offer_filling(filling: Filling) -> None:
    _menu("download_filling", partial(downloads.of_filling, filling))


def button(file: File, key: str = "", **look: Any) -> None:
    """Streamlit's own button drops a file made on demand as soon as any page refreshes, which gives a 404."""
    if not st.button(file.label, key or f"download_{file.label}", icon=":material/download:", **look):
        return
    with text.explained():
        content, ready = file.make(), f"ready_{secrets.token_hex(4)}"
        script.press_unseen(ready)
        st.download_button("Save", content, file.name, key=ready, on_click="ignore")


def _menu(key: str, contents: Callable[[], Menu], note: str = "") -> None:
    panel = st.popover("Download", icon=":material/download:", key=key, on_change="rerun")
    if not panel.open:
        return
    with panel, text.explained():
        menu = contents()
        if menu.to_copy:
            st.code(menu.to_copy, None, wrap_lines=True)
        if names := list(menu.pictures):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.selectbox("Picture", names, key=f"{key}_picture", width=260) if len(names) > 1 else names[0]
                for file in menu.picture_files(name):
                    button(file, f"{key}_{file.label}")
        with st.container(horizontal=True):
            for file in menu.files:
                button(file, f"{key}_{file.label}")
        text.small(note)
