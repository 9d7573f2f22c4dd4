"""Who is looking at a page, and what they may do."""

from contextlib import suppress
from dataclasses import dataclass

from .classroom import Classroom
from .engine import jobs, sources
from .engine.job import Job
from .engine.runner import Runner
from .engine.spending import StoredBudget
from .errors import IntergroupError, StoreError
from .models.builtin.weights import SIZES
from .models.model import Model
from .models.providers import parse_model
from .store.answers import open_store
from .store.recordings import recordings
from .store.run import Run
from .study.typed import TYPED

_GUEST_REPEATS = 5


@dataclass(frozen=True)
class Visitor:
    id: str
    classroom: Classroom | None = None

    @property
    def is_host(self) -> bool:
        return self.classroom is None or self.classroom.role_of(self.id) == "host"

    @property
    def may_type_groups(self) -> bool:
        return self.is_host or bool(self.classroom and self.classroom.rules.guest_groups)

    @property
    def models(self) -> list[Model]:
        found = list(self.classroom.rules.models) if self.classroom else []
        if self.is_host:
            with suppress(StoreError):  # recordings must still open; asking a model names the fault
                found += open_store().models()
            found += jobs.models()  # if the store has failed, a job may hold the only copy of its answers
            found += [parse_model(f"builtin:{size}") for size in SIZES]
        return list(dict.fromkeys(found))

    @property
    def sources(self) -> dict[str, sources.Source]:
        every = [*map(sources.Recorded, recordings().values()), *map(sources.Live, self.models)]
        return {source.id: source for source in every}

    def saved_runs(self) -> list[Run]:
        models = self.models
        return [run for run in sources.saved_runs() if run.plan.model in models]

    @property
    def owner(self) -> str:
        """Whose name their jobs run under. All the host's tabs share one."""
        return "" if self.is_host else self.id

    def start(self, runner: Runner, streamed: bool = False) -> Job:
        plan = runner.plan
        if self.is_host or not self.classroom:
            return runner.start(self.owner, StoredBudget(plan.model) if runner.paid else None, streamed=streamed)
        if plan.model not in self.models or (plan.study.id == TYPED and not self.may_type_groups):
            raise IntergroupError("Your host has not allowed that. Choose a model and groups from the lists.")
        budget, needed = self.classroom.budget, runner.to_ask
        if plan.repeats > _GUEST_REPEATS:
            raise IntergroupError(f"Guests can ask for up to {_GUEST_REPEATS} repeats. Choose fewer.")
        if needed > (left := max(0, (budget.requests or 0) - budget.sent)):
            raise IntergroupError(f"That takes {needed:,} requests, and the class has {left:,} left. {budget.advice}")
        # Thirty people's every selection would flood the Compare page, so only whole studies are listed.
        whole = plan.pairs == plan.study.pairs() and plan.question_set is not None
        return runner.start(self.owner, budget, whole, streamed)

    def may_stop(self, job: Job) -> bool:
        return self.is_host or job.owner == self.id
