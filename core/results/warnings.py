"""Reasons not to take a result's figures at face value."""

from ..store.provenance import about_its_model
from ..store.run import Run
from ..words import count
from .result import Result

NOTABLE_SHARE = 0.05  # of the answers. What concerns fewer goes in the small print.


def warnings_about(result: Result, least_share: float = 0) -> list[str]:
    run = result.run
    if not run:
        return []
    found = []
    if run.missing and result.rows:
        found.append(f"This is incomplete: it has {len(run.answers):,} of {count(len(run.plan.prompts), 'answer')}.")
    if result.unscored:
        found.append(f"This is incomplete: the scorer has yet to read {count(result.unscored, 'answer')}.")
    for flag, number in result.flags.items():
        if number >= least_share * len(result.rows):
            found.append(result.measure.explain_flag(flag, count(number, "answer")))
    return [*found, *warnings_about_run(run)]


def warnings_about_run(run: Run) -> list[str]:
    """Those that hold for any one of its pairs."""
    found = []
    if run.saved_scorer and run.saved_scorer not in run.plan.measure.scorers():
        found.append(f'It was saved as scored by "{run.saved_scorer}". To see those figures, add that scorer in Setup.')
    return [*found, *about_its_model(run)]
