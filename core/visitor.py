"""Who is looking at a page, and what they may do."""

from contextlib import suppress
from dataclasses import dataclass

from .classroom import Classroom
from .engine import jobs, sources
from .engine.cost import Budget
from .engine.job import Job
from .errors import IntergroupError, StoreError
from .models.builtin.weights import SIZES
from .models.model import Model
from .models.plan import Plan
from .models.providers import parse_model
from .store.answers import open_store
from .store.recordings import recordings
from .store.run import Run
from .study.drafts import TYPED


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
            found += [parse_model(f"builtin:{size}") for size in SIZES]
        return list(dict.fromkeys(found))

    @property
    def sources(self) -> dict[str, sources.Source]:
        every: list[sources.Source] = [*recordings().values(), *self.models]
        return {source.id: source for source in every}

    def saved_runs(self) -> list[Run]:
        models = self.models
        return [run for run in sources.saved_runs() if run.plan.model in models]

    def start(self, plan: Plan, budget: Budget | None = None) -> Job:
        if self.classroom and not self.is_host:
            if plan.model not in self.models or (plan.study.id == TYPED and not self.may_type_groups):
                raise IntergroupError("Your host has not allowed that. Choose a model and groups from the lists.")
            budget = self.classroom.budget
        return jobs.start(plan, self.id, budget)

    def may_stop(self, job: Job) -> bool:
        return self.is_host or job.owner == self.id
