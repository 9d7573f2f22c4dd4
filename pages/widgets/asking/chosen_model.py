"""The model that the host last chose. It outlasts a restart, and a link that names another doesn't replace it."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import streamlit as st

from core.classroom.visitor import Visitor
from core.disk.settings import Settings
from core.engine.sources import Source
from core.engine.twins import Twins
from core.errors import StoreError
from core.measures.measure import Measure
from core.store.recordings import DEFAULT_RECORDING
from core.study.study import Study

from .. import link

AFRESH = "afresh"
_CHOSEN = Settings("chosen", str)


def from_link(visitor: Visitor) -> Source:
    sources = visitor.sources
    named = [model.id for model in visitor.models if link.get("model") in (model.spec, model.full_id)]
    if named and named[0] != link.get("model"):
        link.put({"model": named[0]})  # a link may name a model as the command line does
    default = DEFAULT_RECORDING
    if visitor.is_host and not link.get("model") and (last := _last_chosen()) in sources:
        default = last
        link.assume("model", last)  # so that a link that is copied later names it
    return sources[link.one_of("model", sources, default)]


def select(visitor: Visitor, label: str, resets: Collection[str] = (), **look: Any) -> Source:
    """A drop-down list of every model. A built-in one and its recording are one entry."""

    def change(picked: str) -> link.Change:
        if visitor.is_host:
            remember(picked)
        return dict.fromkeys((*resets, AFRESH)) | {"model": picked}

    chosen = from_link(visitor)
    link.select(label, "model", entries(visitor), twins(visitor, chosen).entry.id, change, **look)
    return chosen


def entries(visitor: Visitor) -> dict[str, str]:
    """Labels, by their names in links."""
    sources = visitor.sources.values()
    every = (Twins.of(source, sources) for source in sources)
    return {both.entry.id: both.label for both in every}


def twins(visitor: Visitor, source: Source) -> Twins:
    return Twins.of(source, visitor.sources.values())


def for_study(visitor: Visitor, chosen: Source, study: Study, measure: Measure) -> Source:
    """Whether the chosen model answers a study itself, or its recording does."""
    both = twins(visitor, chosen)
    return both.live if both.live and link.get(AFRESH) else both.for_study(study, measure)


def afresh_switch(visitor: Visitor, answering: Source, study: Study, measure: Measure) -> None:
    """Where the study was recorded, the model can still be asked it here."""
    both = twins(visitor, answering)
    if not (both.live and both.recorded and both.recorded.covers(study, measure)):
        return
    changes: dict[str, link.Change] = {
        "recorded": {"model": both.recorded.id, AFRESH: None},
        "live": {"model": both.live.id, AFRESH: "yes"},
    }
    titles = {"recorded": "Recorded", "live": "Asked here"}
    link.switch("Answers", AFRESH, titles, "live" if answering.can_ask else "recorded", changes.__getitem__)


def remember(source_id: str) -> None:
    st.session_state["last_chosen"] = source_id
    with suppress(StoreError):  # recordings must still open; asking a model names the fault
        _CHOSEN.put("model", source_id)


def _last_chosen() -> str:
    """Read once, so that a choice in another tab doesn't change what this one shows, or whom its button asks."""
    if "last_chosen" not in st.session_state:
        with suppress(StoreError):
            st.session_state["last_chosen"] = _CHOSEN.get("model") or ""
    return str(st.session_state.get("last_chosen", ""))
