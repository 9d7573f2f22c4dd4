"""The page's address, as this session last set it.

Each request brings the browser's copy, which lags behind. A tap or a timed refresh just after a choice would bring
the address from before that choice, and undo it.
"""

from collections import deque
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Address = dict[str, list[str]]

_MOST_IN_FLIGHT = 16


@dataclass
class _Latest:
    page: str
    address: Address
    replaced: deque[Address] = field(default_factory=lambda: deque(maxlen=_MOST_IN_FLIGHT))
    is_drawn: bool = True


def read() -> Address:
    return dict(_latest().address)


def write(address: Address) -> None:
    latest = _latest()
    if address != latest.address:
        latest.replaced.append(latest.address)
        latest.address, latest.is_drawn = address, False
        st.query_params.from_dict(address)


def is_ahead_of_page() -> bool:
    """Whether it has changed since the whole page was drawn. A timed refresh can carry a choice made anywhere."""
    request = get_script_run_ctx()
    return bool(request and request.fragment_ids_this_run) and not _latest().is_drawn


def mark_drawn() -> None:
    _latest().is_drawn = True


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
