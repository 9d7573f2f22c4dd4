"""The model that the host last chose. It outlasts a restart, and a link that names another doesn't replace it."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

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
    if visitor.is_host and not link.get("model") and (last := _last_chosen()) in sources:
        default = last  # not put in the address, which would add a step to the browser's Back

    def change(picked: str) -> link.Change:
        if visitor.is_host:
            remember(picked)
        return dict.fromkeys(resets) | {"model": picked}

    chosen = link.one_of("model", sources, default)
    link.dropdown(label, "model", {name: source.label for name, source in sources.items()}, chosen, change, **look)
    return sources[chosen]


def remember(source_id: str) -> None:
    with suppress(StoreError):  # recordings must still open; asking a model names the fault
        _CHOSEN.put("model", source_id)


def _last_chosen() -> str:
    with suppress(StoreError):
        return _CHOSEN.get("model") or ""
    return ""
