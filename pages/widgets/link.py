"""The address bar holds the selection. Controls read it, checked against their options, and write to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

_ACROSS_PAGES = ("model", "measure", "poll", "scorer", "refusals", "hide")
_RESET_BY_ANY_CHOICE = "replay"


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def put(values: Mapping[str, str | Sequence[str] | None]) -> None:
    """Change the address in one step. None removes a name."""
    address = _address()
    for name, value in values.items():
        if value is None:
            address.pop(name, None)
        else:
            address[name] = [value] if isinstance(value, str) else list(value) or [""]
    if address != _address():
        st.query_params.from_dict(address)
    _remember()


def arrive(page: str) -> None:
    """The navigation bar empties the address. Bring back the model and view, and what was last chosen on this page."""
    before, pages = st.session_state.get("page"), st.session_state.setdefault("selections", {})
    st.session_state["page"] = page
    if before not in (None, page):
        restored = {} if st.query_params else pages.get(page, {})
        put(restored | {name: pages[before].get(name) for name in _ACROSS_PAGES if name not in st.query_params})
    _remember()


def select(
    label: str, name: str, options: Mapping[str, str], default: str, resets: Collection[str] = (), **look: Any
) -> str:
    """A drop-down list. Its labels are plain text, so they may come from users."""
    value = get(name) if get(name) in options else default
    st.selectbox(label, options, format_func=_distinct(options), **bound(name, value, resets), **look)
    return value


def switch(label: str, name: str, options: Mapping[str, str], resets: Collection[str] = (), **look: Any) -> str:
    """A row of buttons, the first being the default. Its labels are Markdown, so they must be our own."""
    value = get(name) if get(name) in options else next(iter(options))
    look |= bound(name, value, resets)
    st.segmented_control(label, options, format_func=options.__getitem__, required=True, **look)
    return value


def several(label: str, name: str, options: Mapping[str, str], value: Sequence[str], **look: Any) -> None:
    st.multiselect(label, options, format_func=_distinct(options), wrap=True, **bound(name, list(value)), **look)


def listed(name: str, options: Collection[str]) -> list[str] | None:
    """The options that the address lists, in their own order. None if it says nothing that can be used."""
    values = st.query_params.get_all(name)
    return [] if values == [""] else [option for option in options if option in values] or None


def number(label: str, name: str, default: int, most: int, **look: Any) -> int:
    typed = get(name)
    value = min(int(typed) if typed.isdecimal() and len(typed) < 9 and int(typed) else default, most)
    st.number_input(label, 1, most, disabled=most == 1, **bound(name, value, write=str), **look)
    return value


def flag(label: str, name: str, on: str, **look: Any) -> bool:
    value = get(name) == on
    st.toggle(label, **bound(name, value, write=lambda ticked: on if ticked else None), **look)
    return value


def bound(
    name: str, value: object, resets: Collection[str] = (), write: Callable[[Any], Any] = lambda v: v, key: str = ""
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and put any change in the address."""
    key = key or f"link_{name}"
    st.session_state[key] = value

    def changed() -> None:
        put(dict.fromkeys((*resets, _RESET_BY_ANY_CHOICE)) | {name: write(st.session_state[key])})

    return {"key": key, "on_change": changed}


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _remember() -> None:
    if page := st.session_state.get("page"):
        st.session_state["selections"][page] = _address()


def _distinct(options: Mapping[str, str]) -> Callable[[str], str]:
    """Streamlit tells options apart by their labels."""
    labels: dict[str, str] = {}
    for option, label in options.items():
        labels[option] = f"{label} ({len(labels) + 1})" if label in labels.values() else label
    return lambda option: labels.get(option, option)
