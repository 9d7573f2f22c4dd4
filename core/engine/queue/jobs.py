"""Starting jobs and finding them again. Kept at module level, so they outlive pages, sessions and cache clearing."""

import threading
from collections.abc import Hashable, Iterable, Sequence

from ...errors import IntergroupError
from ...measures.plan import Plan
from ...models.model import Model
from ...models.providers import PROVIDERS
from ...store.answers import open_store
from ..money import Limit
from .endpoint import Endpoint
from .job import Job

_ENDED_JOBS_KEPT = 100

_lock = threading.Lock()
_endpoints: dict[str, Endpoint] = {}
_jobs: dict[tuple[Hashable, str], Job] = {}  # by what is asked, and by whom


def start(
    plan: Plan,
    owner: str = "",
    limits: Sequence[Limit] = (),
    listed: bool = True,
    streamed: bool = False,
    retry_empty: bool = False,
) -> Job:
    """Ask whatever the cache lacks, in the background.

    Each owner has a job of their own, so one's Stop leaves another's running. Their requests are shared all the same.
    """
    with _lock:
        job = _jobs.get((_key(plan), owner))
        if job and job.running:
            return job
        store = open_store()
        store.save_model(plan.model)  # also proves that the store can be written, before anything is spent
        if listed and len(plan.pairs) > 1:  # single pairs may be typed by guests, and are never listed
            store.save_plan(plan)
        if job and job.unsaved:
            for prompt, answer in job.snapshot().answers.items():
                save = store.replace if prompt in job.to_replace else store.add
                save(plan.model, prompt, answer)
        job = Job(plan, store, owner, limits, streamed, retry_empty)
        ended = [key for key, old in _jobs.items() if not (old.active or old.unsaved)]
        for key in ended[:-_ENDED_JOBS_KEPT]:
            del _jobs[key]
        _jobs.pop((_key(plan), owner), None)  # so that the newest stands last
        _jobs[_key(plan), owner] = job
        endpoint_of(plan.model).submit(job)
        return job


def join(started: Iterable[Job]) -> None:
    """Make them one run, such as a study's conditions, with any that they already run with."""
    together = list(dict.fromkeys(other for job in started for other in job.together))
    for job in together:
        job.together = together


def stop_with_the_rest(chosen: Iterable[Job]) -> None:
    for job in chosen:
        for other in job.together:
            if other.running:
                other.stop()


def endpoint_of(model: Model) -> Endpoint:
    return _endpoints.setdefault(model.address, Endpoint(PROVIDERS[model.provider].concurrency))


def find(plan: Plan) -> Job | None:
    """Return the plan's oldest active job, or else its latest."""
    found = of_plan(plan)
    return next((job for job in found if job.active), found[-1] if found else None)


def of_plan(plan: Plan) -> list[Job]:
    key = _key(plan)
    return [job for (asked, _), job in list(_jobs.items()) if asked == key]


def running() -> list[Job]:
    return [job for job in list(_jobs.values()) if job.running]


def models() -> list[Model]:
    return [job.plan.model for job in list(_jobs.values())]


def delete_answers(model: Model) -> None:
    """Delete a model's stored answers, and the jobs that still hold copies."""
    with _lock:
        stored_as = model.without_system_prompt
        theirs = {key: job for key, job in _jobs.items() if job.plan.model.without_system_prompt == stored_as}
        if any(job.running for job in theirs.values()):
            raise IntergroupError(f"{model.name} is being asked right now. Stop that run first.")
        open_store().delete_answers(model)
        for key in theirs:
            del _jobs[key]


def delete_model(model: Model) -> None:
    """Take it off the list of models, with any answers."""
    delete_answers(model)
    open_store().delete_model(model)


def _key(plan: Plan) -> Hashable:
    """Adding a poll to a study, or retitling it, must not hide its job."""
    templates = tuple(plan.wording.values())  # a request for a number describes the poll
    return plan.study.asked, plan.model, plan.pairs, templates, plan.repeats, plan.measure_name
