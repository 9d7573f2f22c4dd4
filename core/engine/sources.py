"""A source of answers is a live model or a recording. Both have one interface."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models import keys
from ..models.model import Model
from ..models.names import RECORDED, model_label, model_title
from ..models.providers import parse_model, provider_for
from ..store.answers import StoreState, open_store
from ..store.pastes import with_other_parts
from ..store.recordings import Recording, find_recording
from ..store.run import Run
from ..study import library
from ..study.study import Study
from .queue import jobs
from .queue.job import Job


class Source(ABC):
    can_ask: ClassVar[bool]

    @property
    @abstractmethod
    def id(self) -> str:
        """This is its name in links."""

    @property
    @abstractmethod
    def label(self) -> str: ...

    @property
    @abstractmethod
    def model(self) -> Model: ...

    @abstractmethod
    def run_of(self, plan: Plan) -> Run:
        """Return what has been answered so far. It asks nothing."""

    @property
    def studies(self) -> dict[str, Study]:
        return library.load().studies

    def study_named(self, name: str) -> Study:
        return self.studies.get(name) or library.find_study(name)

    def covers(self, study: Study, measure: Measure) -> bool:
        return self.can_ask or self.recorded_plan(study, measure) is not None

    def recorded_plan(self, study: Study, measure: Measure) -> Plan | None:
        """Return all that it can answer of this study, if that is limited."""
        return None

    def default_repeats(self, measure: Measure) -> int:
        return measure.default_repeats


@dataclass(frozen=True)
class Live(Source):
    asked: Model
    can_ask = True

    @property
    def id(self) -> str:
        return self.model.id

    @property
    def label(self) -> str:
        return f"{model_label(self.model)} (yours)"

    @property
    def model(self) -> Model:
        return self.asked

    def run_of(self, plan: Plan) -> Run:
        job = jobs.find(plan)
        if job and (job.active or job.unsaved):
            return job.snapshot() if job.plan == plan else job.snapshot().within(plan)
        return _stored_run(open_store().state, plan, job)


@dataclass(frozen=True)
class Recorded(Source):
    recording: Recording
    can_ask = False

    @property
    def id(self) -> str:
        return self.recording.id

    @property
    def label(self) -> str:
        if self.recording.is_pasted:
            return f"{model_title(self.model)} (pasted {self.recording.runs[0].dates})"
        name = model_title(self.model) if self.recording.origin == "recorded" else self.recording.name
        return f"{name} ({self.recording.origin})"

    @property
    def model(self) -> Model:
        return self.recording.model

    @property
    def studies(self) -> dict[str, Study]:
        return super().studies | self.recording.studies

    def run_of(self, plan: Plan) -> Run:
        return self.recording.answering(plan)

    def covers(self, study: Study, measure: Measure) -> bool:
        return self.recording.holds(study, measure)  # without reading its file

    def recorded_plan(self, study: Study, measure: Measure) -> Plan | None:
        run = self.recording.run_of(study, measure)
        return run.plan if run else None

    def default_repeats(self, measure: Measure) -> int:
        return self.recording.repeats


class WithOtherParts(Recorded):
    """A pasted reply is made up from the same chatbot's replies to the other parts of a long list."""

    def run_of(self, plan: Plan) -> Run:
        return with_other_parts(super().run_of(plan))


def open_source(spec: str, address: str = "", **settings: Any) -> Source:
    """Open the model of a command or an API call. INTERGROUP_API_KEY is for the address that it gives."""
    source = source_named(spec, address, **settings)
    if address:
        keys.use_custom(source.model.address)
    return source


def source_named(spec: str, address: str = "", **settings: Any) -> Source:
    """The settings are those of `parse_model`, where None means the default."""
    settings = {name: value for name, value in settings.items() if value is not None}
    if spec.startswith(f"{RECORDED}:"):
        if address or settings:
            raise IntergroupError(
                "A recording's address and settings can't be changed. Leave them out, or use a model of your own."
            )
        return Recorded(find_recording(spec))
    return Live(parse_model(spec, address, **settings))


def saved_runs() -> list[Run]:
    """Return every study ever started here, under the wording that it had then, with today's polls if they fit."""
    return _saved_runs(open_store().state, library.load())


@lru_cache(maxsize=1)
def _saved_runs(state: StoreState, known: library.Library) -> list[Run]:
    plans = (plan.with_study(known.current(plan.study) or plan.study) for plan in state.store.plans())
    return [_stored_run(state, plan, None) for plan in dict.fromkeys(plans)]


@lru_cache(maxsize=32)
def _stored_run(state: StoreState, plan: Plan, job: Job | None) -> Run:
    answers = state.store.find(plan.model, plan.prompts)
    failures = job.snapshot().failures if job else {}
    still_failed = {prompt: why for prompt, why in failures.items() if prompt not in answers}
    return Run(plan, answers, still_failed, made_with=provider_for(plan.model).describe(answers.values()))
