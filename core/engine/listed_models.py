"""A built-in model and its shipped recording are one model to the user, though each keeps its name in links."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from .. import limits
from ..errors import StoreError
from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models.names import model_title
from ..models.providers import parse_model
from ..pairs import Pair
from ..store.answers import open_store
from ..store.recordings import shipped_recordings
from ..study.study import Study
from ..study.typed import TYPED
from .queue import jobs
from .runner import Runner
from .sources import Live, Recorded, Source


@dataclass(frozen=True)
class ListedModel:
    """This is one entry of the list of models. Either `recorded` or `live` is `named` itself."""

    named: Source
    recorded: Source | None
    live: Source | None

    @classmethod
    def of(cls, source: Source, available: Collection[Source] | None = None) -> "ListedModel":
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
        return self.recorded or self.named

    @property
    def label(self) -> str:
        return model_title(self.named.model) if self.recorded and self.live else self.named.label

    def has_recorded(self, study: Study, measure: Measure) -> bool:
        return bool(self.recorded and self.recorded.covers(study, measure))

    def for_study(self, study: Study, measure: Measure) -> Source:
        """Use the recording if it holds the study, unless the model itself is named and was asked the study here."""
        if not (self.recorded and self.live):
            return self.named
        if not self.has_recorded(study, measure):
            return self.live
        return self.live if self.named is self.live and _was_started(self.live, study, measure) else self.recorded


@dataclass(frozen=True)
class Asking:
    model: ListedModel
    measure: Measure
    templates: tuple[str, ...]
    repeats: int | None = None  # None: as many as were recorded, or else the measure's default

    def runner(self, study: Study, pairs: tuple[Pair, ...]) -> Runner:
        """Return the recording if it has every answer, or else the model itself if it may be asked."""
        recorded = self.from_recording(study, pairs)
        if recorded and not (recorded.run.missing and self.model.live):
            return recorded
        return self.afresh(study, pairs)

    def from_recording(self, study: Study, pairs: tuple[Pair, ...]) -> Runner | None:
        source = self.model.recorded
        if not source or (self.model.live and study.id == TYPED):
            return None
        held = source.default_repeats(self.measure)
        return self._runner(source, study, pairs, min(self.repeats or held, held))

    def afresh(self, study: Study, pairs: tuple[Pair, ...]) -> Runner:
        assert self.model.live
        wanted = self.measure.default_repeats if self.repeats is None else self.repeats
        most = max(1, limits.QUESTIONS // (len(pairs) * max(1, len(self.templates))))
        return self._runner(self.model.live, study, pairs, min(wanted, most))

    def _runner(self, source: Source, study: Study, pairs: tuple[Pair, ...], repeats: int) -> Runner:
        return Runner(source, Plan(study, source.model, pairs, self.templates, repeats, self.measure.name))


def _was_started(live: Source, study: Study, measure: Measure) -> bool:
    plans = [job.plan for job in jobs.running()]
    with suppress(StoreError):  # recordings must still open
        plans += open_store().plans()
    return any((plan.model, plan.study.id, plan.measure) == (live.model, study.id, measure) for plan in plans)
