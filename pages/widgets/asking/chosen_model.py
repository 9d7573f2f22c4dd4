"""The model that a page asks. The host's choice outlasts a restart, and a link to another doesn't replace it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.settings import Settings
from core.engine.listed_models import ListedModel
from core.engine.sources import Source
from core.errors import StoreError
from core.store.answers import open_store
from core.store.recordings import DEFAULT_RECORDING

from .. import link, text

AFRESH = "afresh"  # in the address: ask the model itself, though the study was recorded
CONNECT = "connect"  # in the address: the form for another model is open

_CHOSEN = Settings("chosen", str)
_MOST_NAME_CHARACTERS = 80


@dataclass(frozen=True)
class ModelChoice:
    visitor: Visitor
    source: Source
    gone: str  # the model that the link names, if it can't be had
    is_connecting: bool

    @property
    def listed(self) -> ListedModel:
        return ListedModel.of(self.source, self.visitor.sources.values())

    def select(self, label: str, also: link.Change | None = None, may_connect: bool = True, **look: Any) -> None:
        """Draw a drop-down list of every model. A built-in one and its recording are one entry."""

        def change(picked: str) -> link.Change:
            if picked == CONNECT:
                return {CONNECT: "yes"}
            if self.visitor.is_host:
                remember(picked)
            return {**(also or {}), AFRESH: None, "model": picked}

        options = dict(entries(self.visitor))
        if may_connect and self.visitor.is_host:
            options[CONNECT] = "Connect another model…"
        link.select(label, "model", options, self.listed.entry.id, change, **look)

    def warn_if_gone(self) -> None:
        if self.gone:
            text.warning(f"The model in this link, {self.gone}, is gone or not available here. This is another.")
            with text.explained():
                open_store().models()  # names the cause, if it is the store


def from_link(visitor: Visitor, default: str = DEFAULT_RECORDING) -> ModelChoice:
    sources, wanted = visitor.sources, link.get("model")
    if visitor.is_host and not wanted and (last := _last_chosen()) in sources:
        wanted = last
        link.assume("model", last)  # so that a link that is copied later names it
    # A link may name a model as the command line does.
    wanted = next((model.id for model in visitor.models if wanted in (model.spec, model.full_id)), wanted or default)
    gone = "" if wanted in sources else wanted.partition("~")[0][:_MOST_NAME_CHARACTERS]
    return ModelChoice(visitor, sources[default if gone else wanted], gone, visitor.is_host and bool(link.get(CONNECT)))


def entries(visitor: Visitor) -> Mapping[str, str]:
    """Return each model's label, by its name in links."""
    sources = visitor.sources.values()
    every = (ListedModel.of(source, sources) for source in sources)
    return {model.entry.id: model.label for model in every}


def remember(source_id: str) -> None:
    st.session_state["last_chosen"] = source_id
    with suppress(StoreError):  # recordings must still open; asking a model names the fault
        _CHOSEN.put("model", source_id)


def _last_chosen() -> str:
    """It is read once, so that a choice in another tab doesn't change what this one shows, or whom its button asks."""
    if "last_chosen" not in st.session_state:
        with suppress(StoreError):
            st.session_state["last_chosen"] = _CHOSEN.get("model") or ""
    return str(st.session_state.get("last_chosen", ""))
