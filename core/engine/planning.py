"""Plans from the names that commands and the API are given."""

from collections.abc import Sequence

from ..measures.measures import measure_named
from ..measures.plan import Plan
from ..study.study import Pair
from ..study.typed import locate_pair
from .sources import Source


def plan_study(
    source: Source,
    study_name: str,
    measure_name: str,
    question_set: str,
    repeats: int | None,
    groups: Sequence[str] | None = None,
) -> Plan:
    study, measure = source.study_named(study_name), measure_named(measure_name)
    codes = [study.group_named(name).code for name in groups] if groups else None
    repeats = source.default_repeats(measure) if repeats is None else repeats
    return Plan.of(study, source.model, question_set, repeats, codes, measure)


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
        study, pair = locate_pair(rater, target, source.studies.values())
    repeats = source.default_repeats(measure) if repeats is None else repeats
    return Plan(study, source.model, (pair,), measure.question_set(study, question_set), repeats, measure.name)
