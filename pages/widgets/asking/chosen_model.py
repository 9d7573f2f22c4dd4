"""The model that the host last chose. It outlasts a restart, and a link that names another doesn't replace it."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.settings import Settings
from core.engine.sources import Source
from core.errors import StoreError
from core.store.recordings import DEFAULT_RECORDING

from .. import link

_CHOSEN = Settings("chosen", str)


def select(visitor: Visitor, label: str, resets: Collection[str] = (), **look: Any) -> Source:
    """A drop-down list of every model and recording."""
    sources = visitor.sources
    default = DEFAULT_RECORDING
    if visitor.is_host:
        _remember_a_pick()
        last = _last_chosen()
        if not link.get("model") and last in sources:
            default = last  # not put in the address, which would add a step to the browser's Back
    labels = {name: source.label for name, source in sources.items()}
    st.session_state["model_shown"] = link.select(label, "model", labels, default, resets, **look)
    return sources[st.session_state["model_shown"]]


def remember(source_id: str) -> None:
    with suppress(StoreError):  # recordings must still open; asking a model names the fault
        _CHOSEN.put("model", source_id)


def _remember_a_pick() -> None:
    picked = st.session_state.get("link_model")
    if picked and picked != st.session_state.get("model_shown"):
        remember(picked)


def _last_chosen() -> str:
    with suppress(StoreError):
        return _CHOSEN.get("model") or ""
    return ""
