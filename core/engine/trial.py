"""Trying a model with the very questions that a run would send, outside the store."""

from dataclasses import dataclass
from textwrap import shorten
from typing import Literal

from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import same_model
from ..models.provider import Listener
from ..models.providers import provider_for
from ..study.shipped import shipped_studies
from .queue.job import THINKING_USED_THE_CAP

_STUDY = "nationality"
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class Trial:
    verdict: Literal["works", "doubtful", "fails"]
    report: str


def try_measure(model: Model, measure: Measure) -> Trial:
    plan = Plan.of(shipped_studies()[_STUDY], model, measure.default_set, 1, measure=measure)
    question = plan.questions[0]
    try:
        answer = provider_for(model).ask(question.prompt, Listener(options=plan.options(question.prompt)))
    except IntergroupError as error:
        return Trial("fails", str(error))
    assert answer, "it is always wanted"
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
        said = f'"{shorten(answer.text, _QUOTED_CHARACTERS, placeholder="…")}"'
    report = f'It works. Asked "{question.prompt.text}", the model replied {said}'
    return Trial("doubtful" if doubts else "works", " ".join([report, *doubts]))
