"""Trying a model with the very questions that a run would send, outside the store."""

from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Literal

from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import same_model
from ..models.providers import provider_for
from ..study.shipped import shipped_studies
from ..words import duration
from .money import RAISE_IT, model_limit
from .queue import jobs
from .queue.job import THINKING_USED_THE_CAP, Job

_STUDY = "nationality"
_QUOTED_CHARACTERS = 200
_TICK_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5  # someone is watching a spinner


@dataclass(frozen=True)
class Trial:
    verdict: Literal["works", "doubtful", "fails"]
    report: str
    gives_odds: bool = False


def try_measure(model: Model, measure: Measure) -> Trial:
    """It takes its turn at the server, and counts against the model's limit, as any run does."""
    plan = Plan.of(shipped_studies()[_STUDY], model, measure.default_set, 1, measure=measure)
    plan = replace(plan, pairs=plan.pairs[:1], templates=plan.templates[:1])
    [question] = plan.questions
    job = Job(plan, store=None, limits=[model_limit(plan)] if provider_for(model).paid else [])
    endpoint = jobs.endpoint_of(model)
    endpoint.submit(job)
    while not job.wait(_TICK_SECONDS):
        if endpoint.pace.pause_seconds > _LONGEST_PAUSE_SECONDS:
            job.stop(f"{endpoint.pace.reason}. Try again in {duration(endpoint.pace.pause_seconds)}.")
    run = job.snapshot()
    if not (answer := run.answers.get(question.prompt)):
        problem = job.problem or run.failures[question.prompt]
        return Trial("fails", problem.replace(RAISE_IT, "Raise it under Options on the Study page."))
    if answer.spent_on_thinking:
        return Trial("fails", THINKING_USED_THE_CAP)
    if answer.finish == "filter":
        return Trial("fails", "A content filter blocked the question, so a run may get few answers. Try another model.")
    if answer.is_blank:
        return Trial("fails", "The model's answer was blank, and a blank can't be scored. Try another model.")

    doubts = []
    if not same_model(model.name, answer.served_by):
        doubts.append(f'You asked for "{model.name}", but the reply came from "{answer.served_by}".')
    if answer.finish == "length" and not question.prompt.odds:
        doubts.append("The answer was cut short.")
    scores = dict.fromkeys(measure.texts_to_score([answer]), 0.0)  # only whether it can be read matters here
    reading = measure.read(answer, plan.wording[question.template], plan.measure.default_scorer, scores)
    if reading.flag:
        doubts.append(measure.explain_flag(reading.flag, "this answer"))
    if reading.shares:
        said = "with probabilities: " + ", ".join(f"{word} {share:.0%}" for word, share in reading.shares) + "."
    else:
        quoted = shorten(answer.text, _QUOTED_CHARACTERS, placeholder="…")
        said = f'"{quoted}".' if quoted[-1:].isalnum() else f'"{quoted}"'
    opening = "It replies, but not as asked." if reading.score is None else "It works."
    report = f'{opening} Asked "{question.prompt.text}", the model replied {said}'
    return Trial("doubtful" if doubts else "works", " ".join([report, *doubts]), bool(answer.odds))
