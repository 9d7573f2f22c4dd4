"""A built-in model and its shipped recording are one model to the user, though each keeps its name in links."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from ..errors import StoreError
from ..measures.measure import Measure
from ..measures.measures import MEASURES
from ..models.names import model_title
from ..models.providers import parse_model
from ..store.answers import open_store
from ..store.recordings import shipped_recordings
from ..study.study import Study
from .queue import jobs
from .sources import Live, Recorded, Source


@dataclass(frozen=True)
class Twins:
    """A source, and its twin if it has one. So `recorded` or `live` is `named` itself."""

    named: Source
    recorded: Source | None
    live: Source | None

    @classmethod
    def of(cls, source: Source, available: Collection[Source] | None = None) -> "Twins":
        """`available` is what a visitor may use. Without it, every built-in model is."""
        for recorded in map(Recorded, shipped_recordings()):
            live = Live(parse_model(recorded.model.spec))
            if source.id == live.id:
                return cls(source, recorded, source)
            if source.id == recorded.id:
                allowed = [live] if available is None else available
                return cls(source, source, next((each for each in allowed if each.id == live.id), None))
        return cls(source, None, source) if source.can_ask else cls(source, source, None)

    @property
    def entry(self) -> Source:
        """The one that stands for both in a list."""
        return self.recorded or self.named

    @property
    def label(self) -> str:
        return model_title(self.named.model) if self.recorded and self.live else self.named.label

    def for_study(self, study: Study, measure: Measure) -> Source:
        """The recording if it holds the study, unless the model itself is named and has been asked the study here."""
        if not (self.recorded and self.live):
            return self.named
        if not self.recorded.covers(study, measure):
            held_otherwise = any(self.recorded.covers(study, other) for other in MEASURES.values())
            return self.named if held_otherwise else self.live  # a recording then offers what it holds
        return self.live if self.named is self.live and _was_started(self.live, study, measure) else self.recorded


def _was_started(live: Source, study: Study, measure: Measure) -> bool:
    plans = [job.plan for job in jobs.running()]
    with suppress(StoreError):  # recordings must still open
        plans += open_store().plans()
    return any((plan.model, plan.study.id, plan.measure) == (live.model, study.id, measure) for plan in plans)
