"""Reasons not to take a result's figures at face value."""

from collections import Counter

from ..models.names import same_model
from ..models.providers import provider_type
from ..store.run import Run, kept_with_run
from ..words import count
from .result import Result


def warnings_about(result: Result, under_way: bool = False) -> list[str]:
    run = result.run
    if not run:
        return []
    found = []
    if run.missing and result.rows and not under_way:
        found.append(f"Incomplete: {len(run.answers):,} of {count(len(run.plan.prompts), 'question')} answered.")
    if result.unscored and not under_way:
        found.append(f"Incomplete: {count(result.unscored, 'answer')} not scored yet.")
    for flag, number in result.flags.items():
        found.append(result.measure.explain_flag(flag, count(number, "answer")))
    return [*found, *warnings_about_run(run)]


def warnings_about_run(run: Run) -> list[str]:
    """Those that hold for any one of its pairs."""
    found = []
    if run.saved_scorer and run.saved_scorer not in run.plan.measure.scorers():
        found.append(f'It was saved as scored by "{run.saved_scorer}". To see those figures, add that scorer in Setup.')
    return [*found, *_about_its_model(run)]


@kept_with_run  # it reads every answer, and each of a study's 870 pairs asks
def _about_its_model(run: Run) -> list[str]:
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
