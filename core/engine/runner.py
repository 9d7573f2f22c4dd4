"""Running plans, and saying where they stand. The pages, the command line and the API all come through here."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..disk.files import check_writable, slug
from ..errors import StoreError
from ..measures.measures import prepare_scorer, scorer_for
from ..measures.plan import Plan
from ..models.names import model_label
from ..models.provider import Progress
from ..models.providers import provider_for
from ..scoring.scorers import scorer_named
from ..store.answers import open_store
from ..store.provenance import without_private_details
from ..store.run import Run
from ..words import count, duration
from .money import RAISE_IT, Limit, limit_for
from .queue import jobs
from .queue.job import THINKING_USED_THE_CAP, Job
from .sources import Source

NOT_RECORDED = "They weren't recorded. Choose a live model to ask them."
_TICK_SECONDS = 0.5
_STRAGGLER_SECONDS = 3


@dataclass(frozen=True)
class Runner:
    source: Source
    plan: Plan
    retry_empty: bool = False  # ask again where the stored answer is empty, and replace it once another arrives

    @property
    def run(self) -> Run:
        return self.source.run_of(self.plan)

    @property
    def job(self) -> Job | None:
        return jobs.find(self.plan) if self.source.can_ask else None

    @property
    def active(self) -> bool:
        job = self.job
        return bool(job and job.active)

    @property
    def to_ask(self) -> int:
        if not self.source.can_ask:
            return 0
        return self.run.missing + (len(self.run.blank) if self.retry_empty else 0)

    @property
    def paid(self) -> bool:
        return self.source.can_ask and provider_for(self.plan.model).paid

    @property
    def download_size(self) -> int:
        """This many bytes must be fetched before it can start."""
        return provider_for(self.plan.model).download_size() if self.to_ask else 0

    @property
    def unsaved(self) -> bool:
        """The store failed, so its job holds the only copy of some answers."""
        job = self.job
        return bool(job and job.unsaved)

    @property
    def succeeded(self) -> bool:
        return not (self.run.missing or self.unsaved or self.problems())

    def download(self, progress: Progress) -> None:
        if self.download_size:
            provider_for(self.plan.model).download(progress)

    def start(self, owner: str = "", limits: Sequence[Limit] = (), listed: bool = True, streamed: bool = False) -> Job:
        return jobs.start(self.plan, owner, limits, listed, streamed, self.retry_empty)

    def problems(self) -> list[str]:
        """Return why it stopped, then the commonest reasons that its questions failed."""
        stopped_by, job = self._stopped_by(), self.job
        found = [stopped_by] if stopped_by else []
        failed = job.snapshot() if job and self._still_empty(job) else self.run
        failures = Counter(why for why in failed.failures.values() if why not in stopped_by)
        for why, number in failures.most_common(3):
            found.append(f"{count(number, 'question')} failed. {why}")
        return found

    def _stopped_by(self) -> str:
        run, job = self.run, self.job
        if job and job.problem and (run.missing or job.unsaved or self._still_empty(job)):
            if not job.problem.endswith(RAISE_IT):
                return job.problem
            if limit_for(self.plan.model).is_used_up:  # it may have been raised since
                return job.problem if job.sent else f"Nothing was asked. {job.problem}"
        if self.source.can_ask and run.answers and all(answer.spent_on_thinking for answer in run.answers.values()):
            return THINKING_USED_THE_CAP
        return ""

    def _still_empty(self, job: Job) -> bool:
        """Say whether the job set out to replace an empty answer, and didn't."""
        unanswered = job.to_replace.keys() - job.snapshot().answers.keys()
        return bool(unanswered and unanswered.intersection(self.run.blank))


@dataclass(frozen=True)
class Batch:
    """A command or the API asks these plans to their end. Making a batch checks all it can, before any spending."""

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
        """Each of several runs has a file of its own: for a condition, race.json becomes race-persona.json."""
        if len(self.runners) == 1 and not runner.plan.name:
            return out
        endings: list[str] = []
        for other in self.runners:
            endings.append(slug(other.plan.name or "run", endings))
        return out.parent / f"{out.stem}-{endings[self.runners.index(runner)]}{out.suffix}"

    def run_to_save(self, runner: Runner) -> Run:
        """Add this batch's scoring, so that the file opens with the figures that were shown."""
        measure, run = runner.plan.measure, runner.run
        scorer = scorer_for(measure, self.scorer)
        if not measure.scores_text:
            return without_private_details(replace(run, saved_scorer=scorer))
        run = replace(run, saved_scorer=scorer_named(scorer).name, saved_without_refusals=self.skip_refusals)
        return without_private_details(run)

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
        for runner in self.runners:
            plan = runner.plan
            if runner.source.can_ask and plan.name and len(plan.pairs) > 1:
                open_store().save_model(plan.model)
                open_store().save_plan(plan)


def describe_run(run: Run) -> str:
    plan = run.plan
    what = f"{plan.study.title}, {plan.name or model_label(plan.model)}, {plan.measure.title.lower()}"
    return f"{what}: {len(run.answers):,} of {plan.size:,} answered"


def questions_ahead(run: Run) -> str:
    questions, saved = len(run.plan.prompts), len(run.answers)
    if not run.missing:
        return "The answer is saved." if saved == 1 else f"All {saved:,} answers are saved."
    if not saved:
        return f"{count(questions, 'question')} to ask."
    return f"{saved:,} of {questions:,} answers are saved; {run.missing:,} to ask."


def pause_note(job: Job) -> str:
    pace = jobs.endpoint_of(job.plan.model).pace
    if not pace.in_trouble:
        return ""
    if pace.pause_seconds < 1:
        return f"{pace.reason}: trying again."
    return f"{pace.reason}: trying again in {duration(pace.pause_seconds)}."


def outlook(job: Job) -> str:
    if job.stopped:
        return "Stopping. An answer that is half written may be lost, and asked again next time."
    if pause := pause_note(job):
        return pause
    if job.seconds_left is None:
        return "Waiting for the model."
    return f"About {duration(job.seconds_left)} left."
