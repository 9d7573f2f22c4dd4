"""Writing in the Lesson's notebook, and taking it away."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.classroom.class_results import hand_in
from core.classroom.notebook import MOST_CHARACTERS, QUESTIONS, Notebook
from core.classroom.visitor import Visitor
from core.disk.files import slug

from .. import downloads, text
from ..wiring import watched


def short_answer(notebook: Notebook, name: str) -> None:
    kept, write = notebook.notes.answers.get(name, ""), partial(notebook.write_answer, name)
    line(QUESTIONS[name], f"answer_{name}", kept, write, "Your answer")


def line(label: str, key: str, kept: str, write: Callable[[str], None], hint: str) -> str:
    """Saved without Enter, so that a locked phone loses nothing."""
    wiring = watched(key, kept, write)
    typed = st.text_input(label, kept, MOST_CHARACTERS, placeholder=hint, autocomplete="off", live="500ms", **wiring)
    return typed or ""


def hand_in_button(visitor: Visitor) -> None:
    file_name = f"lesson-{slug(visitor.nickname or 'notes')}.html"
    downloads.button(downloads.File("Download my hand-in", partial(hand_in, visitor), file_name))
    text.small(where_kept(visitor))


def where_kept(visitor: Visitor) -> str:
    if visitor.is_host:
        return "Your guesses and answers are kept on this computer."
    return (
        "Your guesses and what you write are kept on your host's computer under your nickname, and your host can read "
        "them. Ratings in a class poll are not: only each group's totals are kept."
    )
