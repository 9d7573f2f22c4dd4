"""The one place that runs a plan. The pages, the command line and the API only call it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..measures.plan import Plan
from ..models.provider import Progress
from ..models.providers import provider_for
from ..store.answers import open_store
from ..store.run import Run
from ..words import count
from .money.limit import Limit
from .queue import jobs
from .queue.job import THINKING_USED_THE_CAP, Job
from .sources import Source

NOT_RECORDED = "They weren't recorded. Choose a live model to ask them."


@dataclass(frozen=True)
class Runner:
    source: Source
    plan: Plan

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
        return self.run.missing if self.source.can_ask else 0

    @property
    def paid(self) -> bool:
        return self.source.can_ask and provider_for(self.plan.model).paid

    @property
    def download_size(self) -> int:
        """Bytes to fetch before it can start."""
        return provider_for(self.plan.model).download_size() if self.to_ask else 0

    @property
    def unsaved(self) -> bool:
        """The store failed, so its job holds the only copy of some answers."""
        job = self.job
        return bool(job and job.unsaved)

    @property
    def succeeded(self) -> bool:
        return not (self.run.missing or self.unsaved or self._stopped_by())

    def download(self, progress: Progress) -> None:
        if self.download_size:
            provider_for(self.plan.model).download(progress)

    def start(self, owner: str = "", limits: Sequence[Limit] = (), listed: bool = True, streamed: bool = False) -> Job:
        return jobs.start(self.plan, owner, limits, listed, streamed)

    def discard_empty(self) -> None:
        """Let the blank answers be asked again."""
        if self.source.can_ask:
            open_store().discard(self.plan.model, self.run.blank)

    def problems(self) -> list[str]:
        """Why it stopped, then the commonest reasons that its questions failed."""
        stopped_by = self._stopped_by()
        found = [stopped_by] if stopped_by else []
        failures = Counter(why for why in self.run.failures.values() if why not in stopped_by)
        for why, number in failures.most_common(3):
            found.append(f"{count(number, 'question')} failed. {why}")
        return found

    def _stopped_by(self) -> str:
        run, job = self.run, self.job
        if job and job.problem and (run.missing or job.unsaved):
            return job.problem
        if self.source.can_ask and run.answers and all(answer.spent_on_thinking for answer in run.answers.values()):
            return THINKING_USED_THE_CAP
        return ""
