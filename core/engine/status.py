"""Where a run stands, in words."""

from ..models.names import model_label
from ..store.run import Run
from ..words import count, duration
from .queue import jobs
from .queue.job import Job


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
