"""What Study shows, read from the address: a plan made of choices, or a result that is listed on Compare."""

from dataclasses import dataclass, replace
from functools import cached_property

from core.classroom.visitor import Visitor
from core.engine.listed_models import Asking, ListedModel
from core.engine.replay import Replay
from core.engine.runner import Runner
from core.engine.sources import Source
from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE, MEASURES
from core.measures.plan import Plan
from core.pairs import Pair
from core.results.listing import Listing
from core.results.result import Result
from core.results.scored import result_of, scored_as
from core.results.views import Preferences, View
from core.store.run import Run
from core.study.study import Study

from .. import link, scoring
from ..asking import choices, chosen_model
from ..results import answers, listed

FILTERS = ("group", "question", "order", "page")  # of Every answer


@dataclass(frozen=True)
class Planned:
    model: chosen_model.ModelChoice
    source: Source  # the model itself, or its recording
    study: Study
    measure: Measure
    preferences: Preferences
    group_names: dict[str, str]
    groups: list[str]
    questions: choices.Questions

    @cached_property
    def view(self) -> View:
        recorded = self.source.recorded_plan(self.study, self.measure)
        return self.preferences.view(self.measure, self.study, self.source.run_of(recorded) if recorded else None)

    @cached_property
    def runner(self) -> Runner:
        """Raise if the choices make no plan."""
        study, pairs = self.study, self.study.pairs(self.groups)
        if recorded := self.source.recorded_plan(study, self.measure):
            pairs = tuple(pair for pair in pairs if pair in recorded.pairs)  # a paste holds only one part
        elif self.measure.gives_figures:
            study = study.with_poll_first(self.preferences.poll_of(study))  # its question describes the poll
        asked = self.questions
        return Runner(
            self.source, Plan(study, self.source.model, pairs, asked.templates, asked.repeats, self.measure.name)
        )

    @property
    def asking(self) -> Asking:
        model = self.model.listed
        if self.source.can_ask:
            model = replace(model, named=self.source, recorded=None)
        return Asking(model, self.measure, self.questions.templates, self.questions.repeats)

    def result(self, wait_limit: float | None, so_far: Run | None = None) -> Result:
        return result_of(so_far or self.runner.run, self.view, wait_limit)


@dataclass(frozen=True)
class Opened:
    """It is shown as it was asked, whatever its study looks like today."""

    visitor: Visitor
    preferences: Preferences
    listing: Listing
    named: Result  # not yet scored

    @property
    def study(self) -> Study:
        return self.named.study

    @property
    def measure(self) -> Measure:
        return self.named.measure

    @property
    def view(self) -> View:
        return self.preferences.view(self.measure, self.study, self.named.run)

    @cached_property
    def runner(self) -> Runner | None:
        """What others published has no runner."""
        if not (run := self.named.run):
            return None
        sources = [source for source in self.visitor.sources.values() if source.model == run.plan.model]
        if run.origin == "yours" and run.plan.model in self.visitor.models:
            return Runner(next(source for source in sources if source.can_ask), run.plan)
        holders = (
            source for source in sources if not source.can_ask and source.run_of(run.plan).answers == run.answers
        )
        return next((Runner(source, run.plan) for source in holders), None)

    @property
    def asking(self) -> Asking | None:
        if not self.runner:
            return None
        source, plan = self.runner.source, self.runner.plan
        model = ListedModel(source, None, source) if source.can_ask else ListedModel(source, source, None)
        return Asking(model, self.measure, plan.templates, plan.repeats)

    def result(self, wait_limit: float | None, so_far: Run | None = None) -> Result:
        run = self.runner.run if self.runner and self.runner.source.can_ask else self.named.run
        return scored_as(replace(self.named, run=so_far or run), self.preferences, wait_limit)


@dataclass(frozen=True)
class Selection:
    visitor: Visitor
    shown: Planned | Opened
    stand_ins: list[str]  # what the page can't show of its link
    replay_began: int
    clicked: Pair
    is_inline: bool  # it was clicked while answers arrived, and stands in the page
    tab: str
    filters: dict[str, str]
    added_groups: list[str]  # to the poll that is filled in
    forecast: Pair  # the one that was clicked there

    @property
    def replay(self) -> Replay | None:
        runner = self.shown.runner
        if not runner or runner.source.can_ask or not runner.run.answers:
            return None
        return Replay(runner.run, self.replay_began)


def from_link(visitor: Visitor) -> Selection:
    shown, stand_ins = _opened(visitor) or _planned(visitor), []
    if isinstance(shown, Planned) and link.get("result"):
        stand_ins.append(f"{listed.GONE} This is another.")
    if isinstance(shown, Planned) and link.get("study", shown.study.id) != shown.study.id:
        stand_ins.append("The study in this link is not available here, so this is another.")
    return Selection(
        visitor=visitor,
        shown=shown,
        stand_ins=stand_ins,
        replay_began=int(link.get("replay")[:12]) if link.get("replay").isdecimal() else 0,
        clicked=answers.clicked_pair(),
        is_inline=link.get("inline") == "yes",
        tab=link.get("tab"),
        filters={name: link.get(name) for name in FILTERS},
        added_groups=list(filter(None, link.every("add"))) if visitor.may_type_groups else [],
        forecast=Pair(link.get("fill_from"), link.get("fill_to")),
    )


def holds(source: Source, study: Study) -> bool:
    return any(source.covers(study, measure) for measure in MEASURES.values())


def _opened(visitor: Visitor) -> Opened | None:
    if not link.get("result"):
        return None
    listing = listed.of_visitor(visitor)
    named = listing.find(link.get("result"))
    return Opened(visitor, scoring.from_link(), listing, named) if named else None


def _planned(visitor: Visitor) -> Planned:
    choice = chosen_model.from_link(visitor)
    model, studies = choice.listed, choice.source.studies
    held = [name for name, study in studies.items() if holds(choice.source, study)]
    study = studies[link.one_of("study", studies, next(iter(held or studies)))]

    recorded_ways = [measure for measure in MEASURES.values() if model.has_recorded(study, measure)]
    measure = choices.measure_from_link(recorded_ways[0] if recorded_ways else DEFAULT_MEASURE)
    if not model.live and recorded_ways and measure not in recorded_ways:
        measure = recorded_ways[0]
    source = model.live if model.live and link.get(chosen_model.AFRESH) else model.for_study(study, measure)

    recorded = source.recorded_plan(study, measure)
    codes = {code for pair in recorded.pairs for code in pair} if recorded else study.by_code.keys()
    names = {group.code: group.name for group in study.groups if group.code in codes}
    groups = link.listed("groups", names)
    questions = choices.Questions.from_link(study, measure, recorded, study.pairs()[0])
    return Planned(
        choice, source, study, measure, scoring.from_link(), names, list(names) if groups is None else groups, questions
    )
