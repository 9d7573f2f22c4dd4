"""One pair's plan, from the names that users give."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import StoreError
from ..measures.measures import MEASURES, measure_named
from ..measures.plan import Plan
from ..pairs import Pair
from ..store import history
from ..store.answers import open_store
from ..store.run import Run
from ..study.comparison_pairs import with_enough_pairs
from ..study.typed import Located, locate_pair
from .sources import Source


def plan_pair(
    source: Source,
    rater: str,
    target: str,
    measure_name: str,
    question_set: str,
    repeats: int | None,
    study_name: str | None = None,
) -> Plan:
    measure = measure_named(measure_name)
    if study_name:
        study = source.study_named(study_name)
        pair = Pair(study.group_named(rater).code, study.group_named(target).code)
    else:
        study, pair = find_pair([source], rater, target)
    repeats = source.default_repeats(measure) if repeats is None else repeats
    return Plan(study, source.model, (pair,), measure.question_set(study, question_set), repeats, measure.name)


def find_pair(sources: Sequence[Source], rater: str, target: str) -> Located:
    """Two names in their study, worded as these sources were asked about them before, if they were."""

    def was_asked(located: Located) -> bool:
        study, pair = located
        for source in (source for source in sources if source.can_ask):
            for measure in MEASURES.values():
                plan = Plan(study, source.model, (pair,), measure.question_set(study, "all"), 1, measure.name)
                with suppress(StoreError):  # asking names the fault
                    if open_store().find(plan.model, plan.prompts):
                        return True
        return False

    return locate_pair(rater, target, sources[0].studies.values(), was_asked, history.typed_names())


def answered_others(source: Source, plan: Plan) -> Run | None:
    """The run of the study's other pairs that this source has already answered in the plan's wording."""
    study = with_enough_pairs(plan.study)
    others = tuple(pair for pair in study.pairs() if pair not in plan.pairs)
    if not others:
        return None
    # The question that is asked last tells cheaply which of a large study's pairs have them all.
    last = source.run_of(replace(plan, study=study, pairs=others, templates=(list(plan.wording)[-1],), repeats=1))
    answered = tuple(question.pair for question in last.plan.questions if question.prompt in last.answers)
    return source.run_of(replace(plan, study=study, pairs=answered)) if answered else None
