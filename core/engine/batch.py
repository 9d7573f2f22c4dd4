"""Plans that a command or the API asks to their end, as one job. A plain run is one unnamed condition."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..disk.files import check_writable, slug
from ..errors import StoreError
from ..measures.measures import prepare_scorer, scorer_under
from ..scoring.scorers import scorer_named
from ..store.answers import open_store
from ..store.run import Run
from .money.limit import Limit
from .queue.job import Job
from .runner import Runner

_TICK_SECONDS = 0.5
_STRAGGLER_SECONDS = 3


@dataclass(frozen=True)
class Batch:
    """Making one refuses all that can be refused, before anything is spent."""

    runners: Sequence[Runner]
    scorer: str
    out: Path | None = None
    skip_refusals: bool = False

    def __post_init__(self) -> None:
        prepare_scorer(self.scorer, [runner.plan.measure for runner in self.runners])
        if self.out:
            for runner in self.runners:
                check_writable(self.file_of(runner, self.out))

    def file_of(self, runner: Runner, out: Path) -> Path:
        """A condition has a run file of its own: race.json becomes race-persona.json."""
        if not runner.plan.name:
            return out
        endings: list[str] = []
        for other in self.runners:
            endings.append(slug(other.plan.name, endings))
        return out.parent / f"{out.stem}-{endings[self.runners.index(runner)]}{out.suffix}"

    def run_to_save(self, runner: Runner) -> Run:
        """With this batch's scoring, so that its file opens with the figures that were shown."""
        measure = runner.plan.measure
        scorer = scorer_under(measure, self.scorer)
        if not measure.scores_text:
            return replace(runner.run, saved_scorer=scorer)
        return replace(runner.run, saved_scorer=scorer_named(scorer).name, saved_without_refusals=self.skip_refusals)

    def ask(self, limits: Sequence[Limit] = (), tick: Callable[[list[Job]], None] = lambda _: None) -> None:
        """Ask what is missing, calling `tick` meanwhile. An interruption stops the spending too."""
        started = []
        try:
            for runner in self.runners:
                if runner.to_ask or runner.unsaved:
                    started.append(runner.start(limits=limits))
            for job in started:
                while not job.wait(_TICK_SECONDS):
                    tick(started)
            tick(started)
        finally:
            for job in started:
                if job.running:
                    job.stop("Interrupted.")
            for job in started:
                job.wait_for_stragglers(_STRAGGLER_SECONDS)
            with suppress(StoreError):  # the run itself has named the fault
                self._list_conditions()

    def _list_conditions(self) -> None:
        """Compare lists the stored plans. A job stores its own, but a condition may have all its answers without."""
        for plan in (runner.plan for runner in self.runners if runner.source.can_ask):
            if plan.name and len(plan.pairs) > 1:
                open_store().save_model(plan.model)
                open_store().save_plan(plan)
