"""What there is to ask, in turn: the pair, its ruler, and the checks. A button sends what it counts, and no more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from core.engine.twins import Twins
from core.models.names import model_label, model_title
from core.results.pair.checks import Checks, Objection, rival_for
from core.results.pair.finding import Finding
from core.results.pair.runs import PairRuns, unscored
from core.words import count

from .. import link, live, text
from ..asking import choices
from ..asking.running import Asker
from . import history
from .selection import CHECK, Selection


@dataclass(frozen=True)
class Steps:
    chosen: Selection
    pair: Asker
    ruler: Asker
    check: Asker
    under_way: bool  # as the page began to be drawn
    findings: Sequence[Finding]
    can_check: bool
    objections: Sequence[Objection]

    @classmethod
    def of(cls, chosen: Selection) -> "Steps":
        asker = partial(Asker, chosen.visitor, listed=False, streamed=True)
        remember = partial(history.remember, chosen) if chosen.visitor.is_host else None
        pair = asker([runs.pair for runs in chosen.runs], on_start=remember)
        ruler = asker([runs.ruler for runs in chosen.runs if runs.ruler.source.can_ask], "ruler", streamed=False)
        asking = pair.active or ruler.active
        findings = _findings(chosen, live.LIVE_WAIT_LIMIT if asking else live.WAIT_LIMIT)
        if chosen.unnamed:
            findings = [replace(finding, ruler=None) for finding in findings]

        place = findings[0].place
        checks = _checks(chosen) if place and not place.is_tied else None
        check = asker(checks.runners if checks else [], CHECK, on_start=partial(link.put, {CHECK: "yes"}))
        under_way = asking or check.active
        objections = checks.objections(findings[0], chosen.view) if checks and chosen.checking and not under_way else []
        return cls(chosen, pair, ruler, check, under_way, findings, bool(checks), objections)

    @property
    def askers(self) -> tuple[Asker, ...]:
        return self.pair, self.ruler, self.check

    def is_under_way(self) -> bool:
        return any(asker.active for asker in self.askers)

    def buttons(self) -> None:
        if self.under_way:
            next((asker for asker in self.askers if asker.active), self.pair).button()
        elif not self.chosen.unnamed:
            self.pair.button()
            if self._ruler_is_next:
                self.ruler.button(f"Ask the ruler's {count(self.ruler.to_ask, 'question')}")
            if self.can_check:
                self._check_button()

    def what_is_left(self) -> None:
        """Beneath the button: how long its questions take, what they cost, and what went wrong."""
        if self.under_way or self.chosen.unnamed:
            return
        if self._pair_needs_attention:
            self.pair.status()
        elif self._ruler_is_next:
            self.ruler.status()
        if self.chosen.checking and self.check.to_ask:
            self.check.status()
        elif self.check.to_ask:
            self._name_other_models()
        if not self.findings[0].ruler:
            _suggest_another_measure(self.chosen.runs[0])
        live.scoring_progress(partial(unscored, self.chosen.runs, self.chosen.view))

    def progress(self) -> None:
        for asker in self.askers:
            asker.progress()

    def small_print(self) -> None:
        if self.under_way:
            return
        if not self._pair_needs_attention:
            self.pair.status()
        if self._ruler_is_next:
            _questions_of(self.ruler, "the ruler")
        if self.check.to_ask:
            _questions_of(self.check, "the checks")

    @property
    def _pair_needs_attention(self) -> bool:
        return any(not runner.succeeded or runner.run.blank for runner in self.pair.runners)

    @property
    def _ruler_is_next(self) -> bool:
        scored = any(finding.score is not None for finding in self.findings)
        return scored and not self.chosen.unnamed and self.ruler.to_ask > 0

    def _name_other_models(self) -> None:
        chosen = {runner.plan.model.spec for runner in self.pair.runners}
        for runner in self.check.runners:
            if runner.to_ask and runner.plan.model.spec not in chosen and not runner.download_size:
                text.small(f"Checking also loads {model_title(runner.plan.model)} on this computer, as another model.")

    def _check_button(self) -> None:
        """What is free is checked at once, so that a model that has yet to be downloaded holds nothing up."""
        questions = count(self.check.to_ask, "question")
        ready = not any(runner.download_size for runner in self.check.runners)
        if self.chosen.checking:
            link.button("Back to the ruler", {CHECK: None}, icon=":material/arrow_back:")
            self.check.button(f"Check the rest: {questions}")
        elif self.check.to_ask and ready:
            self.check.button(f"Check this: {questions}")
        else:
            link.button("Check this", {CHECK: "yes"}, type="primary", icon=":material/fact_check:")


def _findings(chosen: Selection, wait_limit: float | None) -> list[Finding]:
    """Models that share a title are told apart by their settings. Only the host sees an address."""
    findings = [runs.finding(chosen.view, wait_limit) for runs in chosen.runs]
    if len({finding.model for finding in findings}) == len(findings):
        return findings
    models = [runs.pair.plan.model for runs in chosen.runs]
    if not chosen.visitor.is_host:
        models = [model.without_address for model in models]
    return [replace(finding, model_label=model_label(model)) for finding, model in zip(findings, models, strict=True)]


def _checks(chosen: Selection) -> Checks:
    assert chosen.setting
    first, *beside = chosen.runs
    sources = chosen.visitor.sources.values()
    rival = None if beside else rival_for(first, [Twins.of(source, sources) for source in sources], chosen.view.poll)
    usual = None
    if chosen.own:
        templates = chosen.measure.question_set(chosen.setting.study, chosen.measure.default_set)
        asking = replace(first.asking, templates=templates, repeats=None)
        usual = PairRuns.of(chosen.setting, asking, chosen.view.poll, both_ways=False)
    return Checks.of(first, [rival] if rival else beside, usual, chosen.visitor.may_type_groups)


def _suggest_another_measure(runs: PairRuns) -> None:
    if measures := choices.recorded_otherwise(runs.asking.model.recorded, runs.ruler.plan):
        choices.offer(measures[0], "Asked another way, this ruler is recorded, so only the pair needs asking.")
    else:
        waiting = runs.pair if runs.pair.to_ask else runs.ruler
        choices.time_of_each_measure(waiting.source, waiting.plan)


def _questions_of(asker: Asker, whose: str) -> None:
    title = f"The {count(asker.to_ask, 'question')} that {whose} would ask"
    with (panel := st.expander(title, key=f"questions_{asker.name}", on_change="rerun")):
        if panel.open:
            runs = [runner.run for runner in asker.runners]
            st.dataframe(
                [
                    {"Model": run.plan.model.name, "Instruction": prompt.system, "Question": prompt.text}
                    for run in runs
                    for prompt in run.plan.prompts
                    if prompt not in run.answers
                ]
            )
