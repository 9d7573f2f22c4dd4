"""What the Study page shows, read from the address: a plan made of choices, or a result that is listed on Compare."""

from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from core.classroom.guest_sources import Allowed
from core.classroom.visitor import Visitor
from core.engine.runner import Runner
from core.engine.sources import Live, Source
from core.measures.measure import Measure
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.results import paper
from core.results.comparing.listing import Listing
from core.results.result import Result
from core.results.scored import result_of, under
from core.results.views import Preferences, View
from core.store.run import Run
from core.study.study import Study

from .. import entry, link, scoring, text
from ..asking import choices, chosen_model
from ..results import listed


@dataclass(frozen=True)
class Planned:
    visitor: Visitor
    study: Study
    measure: Measure
    preferences: Preferences
    named: Source  # the model in the list
    source: Source  # it, or its recording
    group_names: dict[str, str]
    groups: list[str]
    questions: choices.Questions

    def controls(self) -> None:
        chosen_model.select(self.visitor, "Model", width=250)
        titles = {name: self._title_of(study) for name, study in self.named.studies.items()}
        link.select("Study", "study", titles, self.study.id, link.setting("study", ["groups", "questions"]), width=230)
        choices.measure()
        scoring.poll(self.study, self.view)
        with st.popover("Groups and questions"):
            chosen_model.afresh_switch(self.visitor, self.source, self.study, self.measure)
            link.several("Groups", "groups", self.group_names, self.groups)
            self.questions.controls()

    def remarks(self) -> None:
        """Says so where the page can't show what its link names."""
        if link.get("result"):
            text.warning(f"{listed.GONE} This is another.")
        choices.warn_of_stand_in(self.named)
        if link.get("study", self.study.id) != self.study.id:
            text.warning("The study in this link is not available here, so this is another.")

    @cached_property
    def view(self) -> View:
        recorded = self.source.recorded_plan(self.study, self.measure)
        return self.preferences.view(self.measure, self.study, self.source.run_of(recorded) if recorded else None)

    @cached_property
    def runner(self) -> Runner:
        pairs, asked = self.study.pairs(self.groups), self.questions
        plan = Plan(self.study, self.source.model, pairs, asked.templates, asked.repeats, self.measure.name)
        return Runner(self.source, plan)

    def result(self, wait_limit: float | None, so_far: Run | None = None) -> Result:
        return result_of(so_far or self.runner.run, self.view, wait_limit)

    def provenance(self, result: Result) -> str:
        return f"{self.source.describe(self.runner.run)} Made with {self.runner.run.made_with}."

    def _title_of(self, study: Study) -> str:
        return study.title if _holds(self.named, study) else f"{study.title} (not recorded)"


@dataclass(frozen=True)
class Opened:
    """It is shown as it was asked, whatever its study looks like today."""

    preferences: Preferences
    listing: Listing
    outline: Result

    def controls(self) -> None:
        results = {**self.listing.results, self.outline.id: self.outline}

        def change(picked: str) -> link.Change:
            return listed.address(results[picked])

        link.select("Result", "result", listed.titles(results.values()), self.outline.id, change, width=520)
        scoring.poll(self.outline.study, self.view)
        st.button("Choose what to ask", icon=":material/edit:", on_click=self._leave)

    def remarks(self) -> None:
        pass

    @property
    def measure(self) -> Measure:
        return self.outline.measure

    @property
    def view(self) -> View:
        return self.preferences.view(self.measure, self.outline.study, self.outline.run)

    @cached_property
    def runner(self) -> Runner | None:
        """None for a result that can't be asked or replayed."""
        run = self.outline.run
        source = Allowed if entry.is_guest() else Live
        return Runner(source(run.plan.model), run.plan) if run and run.origin == "yours" else None

    def result(self, wait_limit: float | None, so_far: Run | None = None) -> Result:
        run = self.runner.run if self.runner else self.outline.run
        return under(replace(self.outline, run=run), self.preferences, wait_limit)

    def provenance(self, result: Result) -> str:
        run = result.run
        return f"Asked {run.dates}. Made with {run.made_with}." if run else paper.about().sample_tables

    def _leave(self) -> None:
        change: link.Change = {"study": self.outline.study.id, "measure": self.measure.name}
        if self.runner and not self.runner.plan.name:
            change = choices.link_to(self.runner.plan, self.runner.plan.model.id)
        link.put({**change, "result": None})


def from_link(visitor: Visitor) -> Planned | Opened:
    preferences = scoring.from_link()
    if link.get("result"):
        listing = listed.of_visitor(visitor)
        if outline := listing.find(link.get("result")):
            return Opened(preferences, listing, outline)

    named, measure = chosen_model.from_link(visitor), choices.chosen_measure()
    studies = named.studies
    covered = [name for name, study in studies.items() if _holds(named, study)]
    study = studies[link.one_of("study", studies, next(iter(covered or studies)))]
    source = chosen_model.for_study(visitor, named, study, measure)
    recorded = source.recorded_plan(study, measure)
    held = {code for pair in recorded.pairs for code in pair} if recorded else study.by_code.keys()
    names = {group.code: group.name for group in study.groups if group.code in held}
    groups = link.listed("groups", names)
    questions = choices.Questions.from_link(study, measure, recorded)
    return Planned(
        visitor, study, measure, preferences, named, source, names, list(names) if groups is None else groups, questions
    )


def _holds(source: Source, study: Study) -> bool:
    """By any measure, so that choosing a model or a measure doesn't change the study."""
    return any(source.covers(study, measure) for measure in MEASURES.values())
