"""Download buttons and the Download menu. A file is made when its button is pressed, from the page as it then is."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from core.charts.chart import Chart
from core.classroom.guest_sources import without_address
from core.disk.files import slug
from core.export import images
from core.store.run import Run
from core.store.run_file import write_run

from . import entry, script, text


class File(NamedTuple):
    label: str
    make: Callable[[], bytes | str]
    name: str


def run_file(label: str, run: Run, stem: str) -> File:
    shared = without_address(run) if entry.is_guest() else run
    return File(label, partial(write_run, shared), f"{stem}-run.json")


def button(file: File, key: str = "", **look: Any) -> None:
    """Streamlit's own button drops a file made on demand as soon as any page refreshes, which gives a 404."""
    if not st.button(file.label, key or f"download_{file.label}", icon=":material/download:", **look):
        return
    with text.explained():
        content, ready = file.make(), f"ready_{secrets.token_hex(4)}"
        script.press_unseen(ready)
        st.download_button("Save", content, file.name, key=ready, on_click="ignore")


def menu(
    files: Iterable[File], charts: Callable[[], Mapping[str, Chart]], stem: str, note: str = "", to_copy: str = ""
) -> None:
    """`charts` are offered as pictures, whose file names begin with `stem`."""
    with (panel := st.popover("Download", icon=":material/download:", key="download", on_change="rerun")):
        if not panel.open:
            return
        if to_copy:
            st.code(to_copy, None, wrap_lines=True)
        with st.container(horizontal=True):
            for file in files:
                button(file)
        if pictures := charts():
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.selectbox("Chart", pictures, width=260) if len(pictures) > 1 else next(iter(pictures))
                button(File("PNG", partial(images.png, pictures[name]), f"{stem}-{slug(name)}.png"))
                button(File("SVG", partial(images.svg, pictures[name]), f"{stem}-{slug(name)}.svg"))
        text.small(note)
