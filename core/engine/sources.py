"""A source of answers is a live model or a recording. This finds one, and what it has answered so far."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from ..errors import IntergroupError
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import RECORDED, model_label, model_title
from ..models.providers import parse_model, provider_for
from ..store.answers import AnswerStore, open_store
from ..store.recordings import Recording, find_recording
from ..store.run import Run
from ..study import library
from ..study.study import REPEATS, Study
from . import jobs
from .job import Job

Source = Model | Recording


def open_source(
    spec: str,
    address: str = "",
    system_prompt: str | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> Source:
    if not spec.startswith(f"{RECORDED}:"):
        return parse_model(spec, address, system_prompt, temperature, max_tokens)
    if address or (system_prompt, temperature, max_tokens) != (None, None, None):
        raise IntergroupError(
            "A recording's address and settings can't be changed. Leave them out, or use a live model."
        )
    return find_recording(spec)


def model_of(source: Source) -> Model:
    return source.model if isinstance(source, Recording) else source


def source_label(source: Source) -> str:
    if isinstance(source, Model):
        return f"{model_label(source)} (live)"
    return f"{model_title(source.model) if source.origin == 'recorded' else source.name} ({source.origin})"


def default_repeats(source: Source) -> int:
    return source.repeats if isinstance(source, Recording) else REPEATS


def studies_for(source: Source) -> dict[str, Study]:
    """A recording brings its own studies, as they were when it was made."""
    return library.load().studies | (source.studies if isinstance(source, Recording) else {})


def study_for(source: Source, name: str) -> Study:
    return studies_for(source).get(name) or library.find_study(name)


def current_run(source: Source, plan: Plan) -> Run:
    """What has been answered, without asking anything."""
    if isinstance(source, Recording):
        return source.answering(plan)
    job = jobs.find(plan)
    if job and (job.running or job.unsaved):
        return job.snapshot() if job.plan == plan else job.snapshot().within(plan)
    store = open_store()
    return _stored_run(store, plan, store.state, job)


def saved_runs() -> list[Run]:
    """Every study that was ever started here, each under the wording it had then, with today's polls if they fit."""
    store = open_store()
    return _saved_runs(store, store.state, library.load())


@lru_cache(maxsize=1)
def _saved_runs(store: AnswerStore, state: Hashable, known: library.Library) -> list[Run]:
    plans = (replace(plan, study=known.current(plan.study) or plan.study) for plan in store.plans())
    return [_stored_run(store, plan, state, None) for plan in dict.fromkeys(plans)]


@lru_cache(maxsize=16)
def _stored_run(store: AnswerStore, plan: Plan, _state: Hashable, job: Job | None) -> Run:
    run = Run(plan, store.find(plan.model, plan.prompts), made_with=provider_for(plan.model).describe())
    failures = job.snapshot().failures if job else {}
    return replace(run, failures={prompt: why for prompt, why in failures.items() if prompt not in run.answers})
