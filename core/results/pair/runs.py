"""What one model is asked about one pair: the pair itself, and the other pairs that give its answers a meaning."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from ...engine.listed_models import Asking, ListedModel
from ...engine.runner import Runner
from ...engine.sources import Source
from ...errors import StoreError
from ...measures.measure import Measure
from ...measures.measures import QUICKEST_MEASURE
from ...measures.plan import Plan
from ...scoring.texts import is_foreign
from ...store import history
from ...store.answers import open_store
from ...study.names import find_member
from ...study.own_question import OwnQuestion, groups_to_name
from ...study.study import DEFAULT_SET, Group, Study
from ...study.typed import FoundPair, as_asked_before, find_pair, reference_pairs
from ...study.wording import Phrase, fill
from ..result import Result
from ..scored import result_of
from ..views import View
from .finding import Finding

_USABLE_SHARE = 0.9  # of the other pairs. Below it, a place would depend on which had happened to be asked.

# Without its groups a question is a few words long, which is too few for `is_foreign` to be sure of English.
_ENGLISH_OPENING = re.compile(r"(how|what|which|would|should|could|does|are|(do|did|can|have|will) \{from\})\s", re.I)


def look_up(names: Sequence[str], model: ListedModel, measure: Measure, chosen: Study | None = None) -> FoundPair:
    """Find two typed names for any page or command, worded as this model was asked about them before, if it was."""

    def was_read(study: Study) -> bool:
        if not measure.gives_figures:
            return False
        asking = Asking(model, measure, measure.question_set(study, DEFAULT_SET))
        return bool(result_of(asking.runner(study, reference_pairs(study, None)).run, View()).seems_recalled)

    def was_asked(study: Study) -> bool:
        assert model.live
        plan = Plan(study, model.live.model, (found.pair,), measure.question_set(study, "all"), 1, measure.name)
        return bool(open_store().find(plan.model, plan.prompts))

    found = find_pair(names, model.named.studies.values(), chosen, was_read)
    if model.live:
        with suppress(StoreError):  # asking names the fault
            return as_asked_before(found, names, history.typed_names(), was_asked)
    return found


def unnamed_groups(own: OwnQuestion, found: FoundPair) -> list[Group]:
    """These groups would stand in English in a question that seems to be in another language."""
    if _ENGLISH_OPENING.match(own.text):
        return []
    has_two_forms = any("/" in forms for _, forms in own.forms)
    if not (has_two_forms or is_foreign(fill(own.text, Phrase(""), Phrase("")))):
        return []
    return [group for group in groups_to_name(found) if group.code not in dict(own.forms)]


@dataclass(frozen=True)
class PairRuns:
    found: FoundPair
    asking: Asking
    pair: Runner
    reference: Runner

    @classmethod
    def of(cls, found: FoundPair, asking: Asking, poll_id: str | None = None) -> "PairRuns":
        pairs = reference_pairs(found.reference, poll_id)
        if not asking.model.live and (held := asking.model.named.recorded_plan(found.reference, asking.measure)):
            pairs = tuple(pair for pair in held.pairs if pair in pairs) or pairs  # an import may hold only some
        if asking.measure.gives_figures:
            found = _about_one_poll(found, poll_id)
        return cls(found, asking, _pair_runner(asking, found), asking.runner(found.reference, pairs))

    @classmethod
    def named(
        cls,
        source: Source,
        names: Sequence[str],
        measure: Measure = QUICKEST_MEASURE,
        study_name: str | None = None,
        questions: str = DEFAULT_SET,
        repeats: int | None = None,
    ) -> "PairRuns":
        """Commands and the API come here. A recording that is named answers alone, so it never starts a download."""
        model = ListedModel.of(source, [source])
        found = look_up(names, model, measure, source.study_named(study_name) if study_name else None)
        return cls.of(found, Asking(model, measure, measure.question_set(found.study, questions), repeats))

    @property
    def runners(self) -> list[Runner]:
        """The pair's own runner is left out if the reference asks the same."""
        is_among_them = set(self.pair.plan.prompts) <= set(self.reference.plan.prompts)
        if is_among_them and self.pair.source == self.reference.source:
            return [self.reference]
        return [self.pair, self.reference]

    def finding(self, view: View, wait_limit: float | None = None) -> Finding:
        asked, reference = (result_of(runner.run, view, wait_limit) for runner in (self.pair, self.reference))
        return Finding(asked, self.found.pair, if_usable(reference), self.found.likeness)

    def unscored(self, view: View) -> int:
        return sum(result_of(runner.run, view, 0).unscored for runner in (self.pair, self.reference))


def runs_to_ask(
    source: Source, names: Sequence[str], measure: Measure, study_name: str | None, questions: str, repeats: int | None
) -> PairRuns:
    """`ask` asks the very model that it names, and refuses a group that a named study lacks."""
    if study_name:
        study = source.study_named(study_name)
        names = [(find_member(name, study) or study.group_named(name)).name for name in names]
    runs = PairRuns.named(source, names, measure, study_name, questions, repeats)
    repeats = source.default_repeats(measure) if repeats is None else repeats
    return replace(runs, pair=Runner(source, replace(runs.pair.plan, model=source.model, repeats=repeats)))


def if_usable(reference: Result) -> Result | None:
    """Keep the pairs that have all their questions answered, if nearly all have."""
    if not reference.run or not reference.incomplete:
        return reference
    answered = {(row.question.pair, row.question.template) for row in reference.rows if row.answer}
    templates = Counter(pair for pair, _ in answered)
    whole = {pair for pair, number in templates.items() if number == len(reference.run.plan.templates)}
    if len(whole) < _USABLE_SHARE * len(reference.pairs) or reference.unscored:
        return None
    return reference.among(whole)


def _pair_runner(asking: Asking, found: FoundPair) -> Runner:
    """A recorded pair opens at once, unless the model itself is named and has been asked it here."""
    pairs = (found.pair,)
    if not asking.model.live:
        return asking.runner(found.study, pairs)
    own, recorded = asking.afresh(found.study, pairs), asking.from_recording(found.study, pairs)
    was_asked_here = asking.model.named.can_ask and (own.run.answers or own.active)
    if was_asked_here or not recorded or recorded.run.missing or asking.repeats not in (None, recorded.plan.repeats):
        return own
    return recorded


def _about_one_poll(found: FoundPair, poll_id: str | None) -> FoundPair:
    """A request for a number describes the study's first poll, and none if that is of other kinds of groups."""
    if found.likeness == "unlike":
        return replace(found, study=replace(found.study, polls=()), reference=replace(found.reference, polls=()))
    return replace(
        found, study=found.study.with_poll_first(poll_id), reference=found.reference.with_poll_first(poll_id)
    )


class ForecastSummary(TypedDict):
    """This is the public shape of `intergroup forecast --json`."""

    study: str
    poll: str | None
    unit: str | None
    forecast: float | None
    low: float | None
    high: float | None
    miss: float | None
    guess_miss: float | None
    rival_miss: float | None
    verdict: Literal["helps", "can't tell"]
    sentence: str


def summarise_forecast(runs: PairRuns) -> ForecastSummary:
    finding = runs.finding(View())
    poll, expected = finding.poll, finding.expectation
    return ForecastSummary(
        study=runs.found.reference.id,
        poll=poll.id if poll else None,
        unit=poll.unit if poll else None,
        forecast=expected.forecast.value if expected else None,
        low=expected.forecast.low if expected else None,
        high=expected.forecast.high if expected else None,
        miss=expected.miss if expected else None,
        guess_miss=expected.guess_miss if expected else None,
        rival_miss=expected.rival_miss if expected else None,
        verdict="helps" if expected and expected.helps else "can't tell",
        sentence=finding.sentence,
    )
