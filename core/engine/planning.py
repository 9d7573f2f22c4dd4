"""One pair's plan, from the names that users give."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ..errors import StoreError
from ..measures.measures import MEASURES, measure_named
from ..measures.plan import Plan
from ..pairs import Pair
from ..scoring.texts import is_foreign
from ..store import history
from ..store.answers import open_store
from ..study.own_question import OwnQuestion, groups_to_name
from ..study.rulers import Setting
from ..study.study import Group
from ..study.typed import Located, locate_pair
from ..study.wording import Phrase, fill
from .sources import Source

# Without its groups a question is a few words long, which is too few for `is_foreign` to be sure of English.
_ENGLISH_OPENING = re.compile(r"(how|what|which|would|should|could|does|are|(do|did|can|have|will) \{from\})\s", re.I)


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


def unnamed_groups(own: OwnQuestion, setting: Setting) -> list[Group]:
    """Those that would stand in English in a question that seems to be in another language."""
    if _ENGLISH_OPENING.match(own.text):
        return []
    has_two_forms = any("/" in forms for _, forms in own.forms)
    if not (has_two_forms or is_foreign(fill(own.text, Phrase(""), Phrase("")))):
        return []
    return [group for group in groups_to_name(setting) if group.code not in dict(own.forms)]
