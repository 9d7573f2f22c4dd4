"""The address bar holds the selection. Controls show it, and only a person's act changes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from . import address

Change = Mapping[str, str | Sequence[str] | None]
OnPick = Callable[[Any], Change]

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
    changed = address.read()
    for name, value in change.items():
        if value is None:
            changed.pop(name, None)
        else:
            changed[name] = [value] if isinstance(value, str) else list(value) or [""]
    address.write(changed)
    _remember()


def arrive(page: str) -> None:
    """The navigation bar empties the address. Bring back the model and view, and what was last chosen on this page."""
    before, pages = st.session_state.get("page"), st.session_state.setdefault("selections", {})
    st.session_state["page"] = page
    if before not in (None, page):
        given = address.read()
        restored = {} if given else pages.get(page, {})
        put(restored | {name: pages[before].get(name) for name in _ACROSS_PAGES if name not in given})
    _remember()


def select(
    label: str, name: str, options: Mapping[str, str], default: str, resets: Collection[str] = (), **look: Any
) -> str:
    """A drop-down list. Its labels are plain text, so they may come from users."""
    value = one_of(name, options, default)
    dropdown(label, name, options, value, lambda picked: dict.fromkeys(resets) | {name: picked}, **look)
    return value


def switch(label: str, name: str, options: Mapping[str, str], resets: Collection[str] = (), **look: Any) -> str:
    """A row of buttons, the first being the default."""
    value = one_of(name, options, next(iter(options)))
    buttons(label, name, options, value, lambda picked: dict.fromkeys(resets) | {name: picked}, **look)
    return value


def dropdown(label: str, control: str, options: Mapping[str, str], value: str, change: OnPick, **look: Any) -> None:
    """For a choice that changes the address in a way of its own."""
    look |= _wired(control, value, options, change)
    st.selectbox(label, options, list(options).index(value), format_func=distinct(options), **look)


def buttons(label: str, name: str, options: Mapping[str, str], value: str | None, change: OnPick, **look: Any) -> None:
    """Its labels are Markdown, so they must be our own."""
    look |= _wired(name, value, options, change)
    st.segmented_control(label, options, default=value, format_func=options.__getitem__, required=True, **look)


def several(label: str, name: str, options: Mapping[str, str], value: Sequence[str], **look: Any) -> None:
    look |= _wired(name, list(value), options, lambda picked: {name: picked})
    st.multiselect(label, options, value, format_func=distinct(options), wrap=True, **look)


def number(label: str, name: str, default: int, most: int, **look: Any) -> int:
    value = whole_number(name, default, most)
    look |= _wired(name, value, most, lambda typed: {name: str(typed)})
    st.number_input(label, 1, most, value, disabled=most == 1, **look)
    return value


def flag(label: str, name: str, on: str, **look: Any) -> bool:
    toggle(label, name, get(name) == on, on, None, **look)
    return get(name) == on


def toggle(label: str, name: str, value: bool, on: str, off: str | None, **look: Any) -> None:
    st.toggle(label, value, **_wired(name, value, on, lambda ticked: {name: on if ticked else off}), **look)


def lines(label: str, name: str, value: Sequence[str], **look: Any) -> None:
    text = "\n".join(value)
    st.text_area(label, text, **_wired(name, text, None, lambda typed: {name: typed.split("\n")}), **look)


def _wired(control: str, value: object, options: object, change: OnPick) -> dict[str, Any]:
    key = widget_key(control, value, options)
    return {"key": key, "on_change": lambda: put({_RESET_BY_ANY_CHOICE: None, **change(st.session_state[key])})}


def widget_key(control: str, value: object, options: object) -> str:
    """A widget whose value or options changed behind its back is replaced by a new one.

    A closed panel keeps its widgets' old values and sends them with every request, as if they had just been chosen.
    """
    drawn = st.session_state.setdefault("controls", {})
    edition, options_before = drawn.get(control, (0, None))
    shown = st.session_state.get(f"link_{control}_{edition}")
    if options != options_before or _unordered(shown) != _unordered(value):
        edition += 1
    drawn[control] = edition, options
    return f"link_{control}_{edition}"


def _unordered(value: object) -> object:
    return set(value) if isinstance(value, list) else value


def _remember() -> None:
    if page := st.session_state.get("page"):
        st.session_state["selections"][page] = address.read()


def distinct(options: Mapping[str, str]) -> Callable[[str], str]:
    """Streamlit tells options apart by their labels."""
    labels: dict[str, str] = {}
    taken = set()
    for option, label in options.items():
        labels[option] = f"{label} ({len(labels) + 1})" if label in taken else label
        taken.add(label)
    return lambda option: labels.get(option, option)
