"""Reasons not to take a result's figures at face value."""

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
    if len({answer.revision for answer in run.answers.values()} - {""}) > 1:
        found.append("The answers come from more than one version of this model.")
    return found
