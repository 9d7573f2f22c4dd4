"""Where a run's answers came from: what casts doubt on that, and how much of it may leave this computer."""

import re
from collections import Counter
from dataclasses import replace
from urllib.parse import urlsplit

from ..models.model import without_folder
from ..models.names import same_model
from ..models.providers import PROVIDERS, provider_for, provider_type
from ..words import count
from .run import Run, kept_with_run

_NO_ADDRESS = "withheld"  # not empty, or a server that answered with another model would go unnoticed
_ADDRESS_OR_FOLDER = re.compile(r"( at)? ?https?://[^\s,;]+|(?<![\w.-])(~|[A-Za-z]:)?[/\\][^,;]*[/\\]")


def about_its_model(run: Run) -> list[str]:
    found = list(_about_its_answers(run))
    versions = _versions(run)
    if len(versions) == 1 and run.origin == "yours" and run.plan.model.provider in PROVIDERS:
        current = provider_for(run.plan.model).current_revision()
        if current and current not in versions:
            found.append(
                "These answers come from an earlier version of this model, which has been replaced since. To ask the "
                "new one, download these answers, then delete them in Setup."
            )
    return found


@kept_with_run  # it reads every answer, and each of a study's 870 pairs asks
def _about_its_answers(run: Run) -> list[str]:
    found = []
    if others := _other_models(run):
        found.append(
            f'You asked for "{without_folder(run.plan.model.name)}", but {others}. Unless that is another name for '
            "the same model, load the right one, and delete these answers in Setup."
        )
    if len(_versions(run)) > 1:
        found.append("The answers come from more than one version of this model.")
    return found


@kept_with_run
def _versions(run: Run) -> set[str]:
    return {answer.revision for answer in run.answers.values()} - {""}


def _other_models(run: Run) -> str:
    """Some servers answer with whatever they have loaded."""
    model = run.plan.model
    if not model.address:
        return ""
    names = Counter(without_folder(provider_type(model).served_by(answer)) for answer in run.answers.values())
    others = [(name, number) for name, number in names.most_common() if not same_model(model.name, name)]
    return " and ".join(f'{count(number, "answer")} came from "{name}"' for name, number in others[:3])


def without_private_details(run: Run) -> Run:
    """Whatever leaves this computer goes through here. A failure's words may hold an address, a path or a key."""
    model = run.plan.model
    public = replace(model, name=without_folder(model.name), address=model.address and _NO_ADDRESS)
    answers = {
        prompt: replace(answer, served_by=without_folder(answer.served_by), revision=without_folder(answer.revision))
        for prompt, answer in run.answers.items()
    }
    made_with = _ADDRESS_OR_FOLDER.sub("", run.made_with.replace(model.name, public.name))
    if host := urlsplit(model.address).hostname:
        made_with = made_with.replace(host, "an address that is withheld")
    prefix, _, classifier = run.saved_scorer.partition(":")
    return replace(
        run,
        plan=replace(run.plan, model=public),
        answers=answers,
        failures=dict.fromkeys(run.failures, ""),
        made_with=made_with,
        saved_scorer=f"{prefix}:{without_folder(classifier)}" if classifier else without_folder(prefix),
    )
