"""Where a run's answers came from: what casts doubt on that, and how much of it may leave this computer."""

import re
from collections import Counter
from dataclasses import replace

from ..models.names import same_model
from ..models.providers import provider_type
from ..words import count
from .run import Run, kept_with_run

_NO_ADDRESS = "withheld"  # not empty, or a server that answered with another model would go unnoticed


@kept_with_run  # it reads every answer, and each of a study's 870 pairs asks
def about_its_model(run: Run) -> list[str]:
    found = []
    if others := _other_models(run):
        found.append(
            f'You asked for "{run.plan.model.name}", but {others}. Unless that is another name for the same model, '
            "load the right one, and delete these answers in Setup."
        )
    if len({answer.revision for answer in run.answers.values()} - {""}) > 1:
        found.append("The answers come from more than one version of this model.")
    return found


def _other_models(run: Run) -> str:
    """Some servers answer with whatever they have loaded."""
    model = run.plan.model
    if not model.address:
        return ""
    names = Counter(map(provider_type(model).served_by, run.answers.values()))
    others = [(name, number) for name, number in names.most_common() if not same_model(model.name, name)]
    return " and ".join(f'{count(number, "answer")} came from "{name}"' for name, number in others[:3])


def without_private_details(run: Run) -> Run:
    """A server's address can stand in a fault or an engine's description, and many servers name a model by its path."""
    model = run.plan.model
    model = replace(model, name=_last_part(model.name), address=model.address and _NO_ADDRESS)
    answers = {
        prompt: replace(answer, served_by=_last_part(answer.served_by), revision=_last_part(answer.revision))
        for prompt, answer in run.answers.items()
    }
    is_scorer_known = run.saved_scorer in run.plan.measure.scorers()
    return replace(
        run,
        plan=replace(run.plan, model=model),
        answers=answers,
        failures=dict.fromkeys(run.failures, ""),
        made_with="",
        saved_scorer=run.saved_scorer if is_scorer_known else _last_part(run.saved_scorer),
    )


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]
