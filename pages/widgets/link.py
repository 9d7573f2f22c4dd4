"""The address bar holds the selection. Controls show it, and only a person's act changes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import streamlit as st

from . import address
from .wiring import distinct, wired

Change = Mapping[str, str | Sequence[str] | None]
OnPick = Callable[[Any], Change]
Options = Mapping[str, str]  # labels, by their names in the address

_ACROSS_PAGES = ("model", "measure", "poll", "scorer", "refusals", "hide")
_RESET_BY_ANY_CHOICE = "replay"


def get(name: str, default: str = "") -> str:
    return (every(name) or [default])[-1]


def every(name: str) -> list[str]:
    return address.read().get(name, [])


def one_of(name: str, options: Collection[str], default: str) -> str:
    return get(name) if get(name) in options else default


def listed(name: str, options: Collection[str]) -> list[str] | None:
    """The options that the address lists, in their own order. None if it says nothing that can be used."""
    values = every(name)
    return [] if values == [""] else [option for option in options if option in values] or None


def whole_number(name: str, default: int, most: int) -> int:
    typed = get(name)
    return min(int(typed) if typed.isdecimal() and len(typed) < 9 and int(typed) else default, most)


def put(change: Change) -> None:
    """Change the address in one step. None removes a name."""
    changed = st.session_state.pop("assumed", {}) | address.read()
    for name, value in change.items():
        if value is None:
            changed.pop(name, None)
        else:
            changed[name] = [value] if isinstance(value, str) else list(value) or [""]
    address.write(changed)
    _remember()


def assume(name: str, value: str) -> None:
    """It joins the address with the next change. By itself, it would add a step to the browser's Back."""
    st.session_state["assumed"] = {name: [value]}


def arrive(page: str) -> None:
    """The navigation bar empties the address. Bring back the model and view, and what was last chosen on this page."""
    before, pages = st.session_state.get("page"), st.session_state.setdefault("selections", {})
    st.session_state["page"] = page
    if before not in (None, page):
        given = address.read()
        restored = {} if given else pages.get(page, {})
        put(restored | {name: pages[before].get(name) for name in _ACROSS_PAGES if name not in given})
    _remember()


def leave_for(page: str, address_there: Mapping[str, str | list[str]]) -> None:
    """For a link that only leads on. It is forgotten, or coming back to its page would lead on again."""
    st.session_state["selections"][st.session_state["page"]] = {
        name: every(name) for name in _ACROSS_PAGES if every(name)
    }
    st.switch_page(page, query_params=dict(address_there))


def setting(name: str, resets: Collection[str] = ()) -> OnPick:
    """What a control does unless it is given a change of its own. `resets` are the choices that depend on it."""
    return lambda picked: dict.fromkeys(resets) | {name: picked}


def button(label: str, change: Change, **look: Any) -> None:
    st.button(label, on_click=put, args=(change,), **look)


def select(label: str, name: str, options: Options, value: str, change: OnPick | None = None, **look: Any) -> None:
    """A drop-down list. Its labels are plain text, so they may come from users."""
    look |= _wired(name, value, options, change)
    st.selectbox(label, options, list(options).index(value), format_func=distinct(options), **look)


def switch(
    label: str, name: str, options: Options, value: str | None, change: OnPick | None = None, **look: Any
) -> None:
    """A row of buttons. Its labels are Markdown, so they must be our own."""
    look |= _wired(name, value, options, change)
    st.segmented_control(label, options, default=value, format_func=options.__getitem__, required=True, **look)


def tabs(name: str, options: Options, value: str) -> AbstractContextManager[object]:
    """Returns the open tab. The labels are Markdown, so they must be our own."""
    names = {label: option for option, label in options.items()}
    wiring = wired(name, options[value], lambda label: put({name: names[label]}), options)
    return st.tabs(list(names), default=options[value], **wiring)[list(options).index(value)]


def several(label: str, name: str, options: Options, value: Sequence[str], **look: Any) -> None:
    look |= _wired(name, list(value), options)
    st.multiselect(label, options, value, format_func=distinct(options), wrap=True, **look)


def number(label: str, name: str, value: int, most: int, **look: Any) -> None:
    look |= _wired(name, value, most, lambda typed: {name: str(typed)})
    st.number_input(label, 1, most, value, disabled=most == 1, **look)


def toggle(label: str, name: str, value: bool, on: str = "yes", off: str | None = None, **look: Any) -> None:
    st.toggle(label, value, **_wired(name, value, on, lambda ticked: {name: on if ticked else off}), **look)


def lines(label: str, name: str, value: Sequence[str], **look: Any) -> None:
    text = "\n".join(value)
    st.text_area(label, text, **_wired(name, text, None, lambda typed: {name: typed.split("\n")}), **look)


def _wired(name: str, value: object, options: object, change: OnPick | None = None) -> dict[str, Any]:
    change = change or setting(name)
    return wired(name, value, lambda picked: put({_RESET_BY_ANY_CHOICE: None, **change(picked)}), options)


def _remember() -> None:
    if page := st.session_state.get("page"):
        st.session_state["selections"][page] = address.read()
