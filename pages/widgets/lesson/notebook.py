"""A person's own work: sending it, its receipt, and taking it away.

A browser that reconnects brings new values with no event, and a second tab changes the store unseen. So each receipt
compares the screen with the store, every time that it is drawn.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.classroom.class_results import hand_in
from core.classroom.notebook import MOST_CHARACTERS, PAIRS_TO_GUESS, QUESTIONS
from core.classroom.round import ZERO_TO_100, Figures, Scale
from core.classroom.visitor import Visitor
from core.disk.files import slug
from core.study.study import Study

from .. import downloads, entry, text
from ..link import watched

_ONLY_IN_MEMORY = "The app can't write to its disk just now, so this would be lost if it stopped."


def sliders(name: str, kind: str, labels: Sequence[str], scale: Scale, saved: Figures | None = None) -> Figures:
    """Return what is on the screen. Moving a slider stores nothing."""
    starts, on_screen = saved or (scale.middle,) * len(labels), []
    for number, (label, start) in enumerate(zip(labels, starts, strict=True), 1):
        with st.container(gap="xsmall"):
            st.text(label)  # a label would read the groups' names as Markdown
            look: dict[str, Any] = {"key": f"{name}_{number}", "label_visibility": "collapsed"}
            value = st.slider(f"{kind} {number}", scale.low, scale.high, start, scale.step, "%g", **look)
            on_screen.append(scale.nearest(value))
    # Only a browser that has reconnected comes to a new session with sliders that are already moved.
    st.session_state.setdefault(f"{name}_cut_off", tuple(on_screen) != starts)
    return tuple(on_screen)


def not_sent(visitor: Visitor, name: str, still_saved: str = "") -> None:
    words = ["Not sent yet." if visitor.guest_of else "Not saved yet."]
    if st.session_state.get(f"{name}_cut_off"):
        words.append("The connection dropped, so press the button even if you did before.")
    if still_saved:
        words.append(f"Still saved from before: {still_saved}")
    text.warning(" ".join(words))


def saved_note(visitor: Visitor, words: str) -> None:
    if visitor.unsaved:
        text.warning(_ONLY_IN_MEMORY)
    else:
        text.good_news(words)


def listed(figures: Figures) -> str:
    return ", ".join(f"{figure:g}" for figure in figures)


def guess_form(
    visitor: Visitor,
    name: str,
    labels: Sequence[str],
    scale: Scale,
    read: Callable[[], Figures | None],
    write: Callable[[Figures], None],
) -> Figures:
    """Send stores what is on the screen, and the receipt says what is in the store."""
    on_screen = sliders(name, "Guess", labels, scale, read())
    receipt = st.container()  # above the button, which on a phone is at the foot of the screen
    label = f"{'Send' if visitor.guest_of else 'Save'} my {'guesses' if labels[1:] else 'guess'}"
    is_pressed = st.button(label, f"{name}_send", type="primary", width="stretch")
    with receipt:
        if is_pressed:
            with text.explained():
                write(on_screen)
        entry.mark_work_shown(visitor)
        if (saved := read()) == on_screen:
            st.session_state[f"{name}_cut_off"] = False
            saved_note(visitor, f"Saved: {listed(on_screen)}")
        else:
            not_sent(visitor, name, listed(saved or ()))
    return on_screen


def guesses(visitor: Visitor, study: Study) -> None:
    book = visitor.notebook
    labels = [study.fill("{from} about {to}", pair) for pair in PAIRS_TO_GUESS]

    def write(figures: Figures) -> None:
        book.write_guesses(dict(zip(PAIRS_TO_GUESS, figures, strict=True)))

    guess_form(visitor, "lesson_guess", labels, ZERO_TO_100, lambda: book.notes.all_guesses, write)


def short_answer(visitor: Visitor, name: str) -> None:
    book = visitor.notebook
    line(visitor, QUESTIONS[name], book.notes.answers.get(name, ""), partial(book.write_answer, name), "Your answer")


def line(visitor: Visitor, label: str, saved: str, write: Callable[[str], None], hint: str) -> str:
    """It is sent as it is typed, so that a locked phone loses nothing. A button is there for when that fails."""
    name = f"line_{slug(label)}"
    wiring = watched(name, saved, write)
    typed = st.text_input(label, saved, MOST_CHARACTERS, placeholder=hint, autocomplete="off", live="500ms", **wiring)
    with st.container():  # one line in either usual case, so that no button moves from under a finger
        if typed != saved:
            not_sent(visitor, name, saved and f"“{saved}”")
            verb = "Send" if visitor.guest_of else "Save"
            st.button(verb, f"{name}_send", on_click=lambda: write(st.session_state[name]))
        elif visitor.unsaved:
            text.warning(_ONLY_IN_MEMORY)
        else:
            text.small("Saved." if saved else "What you type here is kept.")
    return typed or ""


def hand_in_button(visitor: Visitor) -> None:
    file_name = f"lesson-{slug(visitor.nickname or 'notes')}.html"
    downloads.button(downloads.File("Download my hand-in", partial(hand_in, visitor), file_name))
    text.small(where_kept(visitor))


def where_kept(visitor: Visitor) -> str:
    if visitor.is_host:
        return "Your guesses and answers are kept on this computer."
    return (
        "Your guesses, your chatbot's numbers and what you write are kept on your host's computer under your "
        "nickname, and your host can read them. Ratings in a class poll are not: only each group's totals are kept."
    )
