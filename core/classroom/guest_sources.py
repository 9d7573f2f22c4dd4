"""The host's models as guests meet them: with no address, and no fault that would give one away."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ..engine.sources import Live, Source
from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models.names import model_label
from ..store.run import Run
from ..study.study import Study

FAULT_FOR_GUESTS = (
    "The class's model could not answer. Tell your host, who can see why. Questions that failed cost you nothing, "
    "and the recordings still work."
)


def public_label(source: Source) -> str:
    """Also for the projector."""
    return model_label(source.model.without_address) if isinstance(source, Live) else source.label


def without_address(run: Run) -> Run:
    return replace(run, plan=replace(run.plan, model=run.plan.model.without_address))


class Allowed(Live):
    """A model that guests may ask."""

    @property
    def label(self) -> str:
        return f"{public_label(self)} (the class's)"

    def run_of(self, plan: Plan) -> Run:
        run = super().run_of(plan)
        return _in_guests_words(run) if run.failures else run  # a failure is shown, and goes into downloads


@dataclass(frozen=True)
class ShownOnly(Allowed):
    """A model that guests may not ask. Like a recording, it gives its own among these runs, and nothing else."""

    runs: tuple[Run, ...]
    can_ask = False

    def run_of(self, plan: Plan) -> Run:
        shown = self._run(plan.study, plan.measure)
        return _part(shown, plan) if shown else Run(plan, {})

    def covers(self, study: Study, measure: Measure) -> bool:
        return self._run(study, measure) is not None

    def recorded_plan(self, study: Study, measure: Measure) -> Plan | None:
        shown = self._run(study, measure)
        return shown.plan if shown else None

    def _run(self, study: Study, measure: Measure) -> Run | None:
        wanted = (self.model, study.id, measure)
        fitting = [run for run in self.runs if (run.plan.model, run.plan.study.id, run.plan.measure) == wanted]
        return max(fitting, key=lambda run: len(run.answers), default=None)


# A run is known by its identity, so a new copy each time would be analysed each time.
@lru_cache(maxsize=32)
def _in_guests_words(run: Run) -> Run:
    return replace(run, failures=dict.fromkeys(run.failures, FAULT_FOR_GUESTS))


@lru_cache(maxsize=32)
def _part(run: Run, plan: Plan) -> Run:
    return run.within(plan)
