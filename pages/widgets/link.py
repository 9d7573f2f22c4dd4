"""The address bar holds the selection. Controls show it, and only a person's act changes it.

Each request brings the browser's copy of the address, which lags behind, and every value that the browser holds, also a
closed panel's old ones. Streamlit would take those for fresh choices, and undo the last real one.
"""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.words import unused

_Address = dict[str, list[str]]
Change = Mapping[str, str | Sequence[str] | None]
OnPick = Callable[[Any], Change]
Options = Mapping[str, str]  # labels, by their names in the address

_ACROSS_PAGES = ("model", "measure", "poll", "scorer", "refusals", "hide")
_REPLAY = "replay"  # any choice ends it
_AS_A_PAGE_OPENS = {"view": None}  # or the link to Home would lead to the screen that closes a talk
_MOST_IN_FLIGHT = 16


@dataclass
class _Latest:
    page: str
    address: _Address
    replaced: deque[_Address] = field(default_factory=lambda: deque(maxlen=_MOST_IN_FLIGHT))
    is_drawn: bool = True


def get(name: str, default: str = "") -> str:
    return (every(name) or [default])[-1]


def every(name: str) -> list[str]:
    return _latest().address.get(name, [])


def one_of(name: str, options: Collection[str], default: str) -> str:
    return get(name) if get(name) in options else default


def listed(name: str, options: Collection[str]) -> list[str] | None:
    """Return the options that the address lists, in their own order. None if it says nothing that can be used."""
    values = every(name)
    return [] if values == [""] else [option for option in options if option in values] or None


def whole_number(name: str, default: int, most: int) -> int:
    typed = get(name)
    return min(int(typed) if typed.isdecimal() and len(typed) < 9 and int(typed) else default, most)


def put(change: Change) -> None:
    """Change the address in one step. None removes a name."""
    changed = st.session_state.pop("assumed", {}) | _latest().address
    for name, value in change.items():
        if value is None:
            changed.pop(name, None)
        else:
            changed[name] = [value] if isinstance(value, str) else list(value) or [""]
    latest = _latest()
    if changed != latest.address:
        latest.replaced.append(latest.address)
        latest.address, latest.is_drawn = changed, False
        st.query_params.from_dict(changed)
    _remember()


def assume(name: str, value: str) -> None:
    """It joins the address with the next change. By itself, it would add a step to the browser's Back."""
    st.session_state["assumed"] = {name: [value]}


def arrive(page: str) -> None:
    """The navigation bar empties the address. Bring back the model and view, and what was last chosen on this page."""
    before, pages = st.session_state.get("page"), st.session_state.setdefault("selections", {})
    st.session_state["page"] = page
    if before not in (None, page):
        given = dict(_latest().address)
        restored = {} if given else pages.get(page, {}) | _AS_A_PAGE_OPENS
        carried = st.session_state.get("carried", {})
        put(restored | {name: carried.get(name) for name in _ACROSS_PAGES if name not in given})
    _remember()
    _latest().is_drawn = True


def is_ahead_of_page() -> bool:
    """Say whether the address has changed since the whole page was drawn, as it can during a timed refresh."""
    request = get_script_run_ctx()
    return bool(request and request.fragment_ids_this_run) and not _latest().is_drawn


def leave_for(page: str, address_there: Mapping[str, str | list[str]]) -> None:
    """Follow a link that only leads on. It is forgotten, or coming back to its page would lead on again."""
    st.session_state["selections"][st.session_state["page"]] = {
        name: every(name) for name in _ACROSS_PAGES if every(name)
    }
    st.switch_page(page, query_params=dict(address_there))


def setting(name: str, resets: Collection[str] = ()) -> OnPick:
    """Return a control's usual change to the address. `resets` are the choices that depend on it."""
    return lambda picked: dict.fromkeys(resets) | {name: picked}


def button(label: str, change: Change, **look: Any) -> None:
    st.button(label, on_click=put, args=(change,), **look)


def select(label: str, name: str, options: Options, value: str, change: OnPick | None = None, **look: Any) -> None:
    """Draw a drop-down list. Its labels are plain text, so they may come from users."""
    look |= _to_address(name, value, options, change)
    st.selectbox(label, options, list(options).index(value), format_func=distinct(options), **look)


def switch(
    label: str, name: str, options: Options, value: str | None, change: OnPick | None = None, **look: Any
) -> None:
    """Draw a row of buttons. Its labels are Markdown, so they must be our own."""
    look |= _to_address(name, value, options, change)
    st.segmented_control(label, options, default=value, format_func=options.__getitem__, required=True, **look)


def tabs(name: str, options: Options, value: str) -> AbstractContextManager[object]:
    """Return the open tab. The labels are Markdown, so they must be our own."""
    names = {label: option for option, label in options.items()}
    wiring = wired(name, options[value], lambda label: put({name: names[label]}), options)
    return st.tabs(list(names), default=options[value], **wiring)[list(options).index(value)]


def several(label: str, name: str, options: Options, value: Sequence[str], **look: Any) -> None:
    look |= _to_address(name, list(value), options)
    st.multiselect(label, options, value, format_func=distinct(options), wrap=True, **look)


def number(label: str, name: str, value: int, most: int, **look: Any) -> None:
    look |= _to_address(name, value, most, lambda typed: {name: str(typed)})
    st.number_input(label, 1, most, value, disabled=most == 1, **look)


def toggle(label: str, name: str, value: bool, on: str = "yes", off: str | None = None, **look: Any) -> None:
    st.toggle(label, value, **_to_address(name, value, on, lambda ticked: {name: on if ticked else off}), **look)


def lines(label: str, name: str, value: Sequence[str], **look: Any) -> None:
    text = "\n".join(value)
    st.text_area(label, text, **_to_address(name, text, None, lambda typed: {name: typed.split("\n")}), **look)


def wired(control: str, value: object, act: Callable[[Any], object], options: object = None) -> dict[str, Any]:
    """Return the key and callback for a widget that must show `value`, wherever that was last changed."""
    return watched(_key(control, value, options), value, act)


def watched(key: str, shown: object, act: Callable[[Any], object]) -> dict[str, Any]:
    """Return a widget's key and callback. `act` gets its value, once a person has changed that from `shown`."""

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


def _to_address(name: str, value: object, options: object, change: OnPick | None = None) -> dict[str, Any]:
    change = change or setting(name)
    return wired(name, value, lambda picked: put({_REPLAY: None, **change(picked)}), options)


def _remember() -> None:
    if page := st.session_state.get("page"):
        st.session_state["selections"][page] = address = dict(_latest().address)
        if _REPLAY not in address:  # to watch a model is not to choose it for the other pages
            st.session_state["carried"] = address


def _latest() -> _Latest:
    request = get_script_run_ctx()
    assert request, "only a page has an address"
    sent = {name: st.query_params.get_all(name) for name in st.query_params}
    latest: _Latest | None = st.session_state.get("address")
    if latest and latest.page == request.page_script_hash:
        if sent == latest.address:
            return latest
        if sent in latest.replaced and not request.is_history_navigation:
            st.query_params.from_dict(latest.address)
            return latest
    st.session_state["address"] = latest = _Latest(request.page_script_hash, sent)
    return latest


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
