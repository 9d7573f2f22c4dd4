"""The figures of a result as plain values: the public shape of `intergroup report --json`."""

from dataclasses import replace
from functools import lru_cache
from typing import TypedDict

from ..store.run import Run
from ..study.study import PAPER_SETS
from .result import Outcome, Result, View, analyse
from .trust import assess


class Summary(TypedDict):
    study: str
    model: str
    questions: str
    scorer: str | None
    pairs: int
    r: float | None
    p: float | None
    spearman: float | None
    permutation_p: float | None
    pair_specific_r: float | None
    answers: dict[Outcome, int] | None


@lru_cache(maxsize=64)
def by_question_set(run: Run) -> dict[str, Run]:
    """The run cut into each of the paper's question sets that it covers, or whole if it covers none."""
    plan = run.plan
    sets = {name: plan.study.question_set(name) for name in PAPER_SETS}
    covered = {name: templates for name, templates in sets.items() if templates and set(templates) <= set(plan.templates)}
    return {name: run.within(replace(plan, templates=ids)) for name, ids in covered.items()} or {"custom": run}


def results_of(run: Run, view: View) -> list[Result]:
    # A small study's sets can coincide, so each result takes the name of the set that it was cut for.
    return [replace(analyse(part, view), questions=name) for name, part in by_question_set(run).items()]


def summarise(result: Result, model: str) -> Summary:
    trust = assess(result)
    return Summary(
        study=result.study.id,
        model=model,
        questions=result.questions,
        scorer=result.view.scorer if result.run else None,
        pairs=result.correlation.pairs if result.poll else len(result.scores),
        r=result.correlation.r,
        p=result.correlation.p,
        spearman=trust.spearman,
        permutation_p=trust.permutations.p if trust.permutations else None,
        pair_specific_r=trust.pair_specific_r,
        answers=result.outcomes if result.run else None,
    )
