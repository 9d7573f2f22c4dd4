"""Tying a control to a value that is kept elsewhere, so that only a person's act changes it.

Each request brings every value that the browser holds: also a closed panel's old ones, and those of controls that have
just left the page. Streamlit takes them for fresh choices.
"""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.words import unused


def wired(control: str, value: object, act: Callable[[Any], object], options: object = None) -> dict[str, Any]:
    """For a widget that is to show `value`, wherever that was last changed."""
    return watched(_key(control, value, options), value, act)


def watched(key: str, shown: object, act: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's key and callback. `act` gets its value, once a person has changed that from what was `shown`."""

    def on_change() -> None:
        nonlocal shown
        before, shown = shown, st.session_state[key]
        if not _are_same(before, shown):
            act(shown)

    return {"key": key, "on_change": on_change}


def distinct(options: Mapping[str, str]) -> Callable[[str], str]:
    """Streamlit tells options apart by their labels."""
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for option, label in options.items():
        labels[option] = unused(label, taken)
        taken.add(labels[option])
    return lambda option: labels.get(option, option)


def _key(control: str, value: object, options: object) -> str:
    """A widget whose value or options changed behind its back is replaced by a new one."""
    drawn = st.session_state.setdefault("controls", {})
    edition, options_before = drawn.get(control, (0, None))
    if options != options_before or not _are_same(st.session_state.get(f"wired_{control}_{edition}"), value):
        edition += 1
    drawn[control] = edition, options
    return f"wired_{control}_{edition}"


def _are_same(one: object, other: object) -> bool:
    return set(one) == set(other) if isinstance(one, list) and isinstance(other, list) else one == other
