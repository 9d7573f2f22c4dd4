"""What there is to ask, in turn: the pair, the pairs that give it a meaning, and the checks.

A button sends what it counts, and no more.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from core.engine.listed_models import Asking, ListedModel
from core.engine.runner import Runner
from core.measures.measures import DEFAULT_MEASURE
from core.models.names import model_label, model_title
from core.results.pair.checks import Checks, Objection, rival_for
from core.results.pair.finding import Finding
from core.results.pair.runs import PairRuns
from core.words import count

from .. import link, live, text
from ..asking.running import RunControls
from . import controls
from .selection import CHECK, Selection


@dataclass(frozen=True)
class Steps:
    chosen: Selection
    pair: RunControls
    reference: RunControls
    check: RunControls
    own_words: RunControls  # one written answer, where the others are a word or a number
    under_way: bool  # as the page began to be drawn
    findings: Sequence[Finding]
    can_check: bool
    objections: Sequence[Objection]

    @classmethod
    def of(cls, chosen: Selection) -> "Steps":
        step = partial(RunControls, chosen.visitor, listed=False, streamed=True)
        remember = partial(controls.remember, chosen) if chosen.visitor.is_host else None
        pair = step([runs.pair for runs in chosen.runs], on_start=remember)
        references = [runs.reference for runs in chosen.runs if runs.reference.source.can_ask]
        reference = step(references, "reference", streamed=False)
        is_asking = pair.active or reference.active
        findings = _findings(chosen, live.LIVE_WAIT_LIMIT if is_asking else live.WAIT_LIMIT)

        place = findings[0].place
        checks = _checks(chosen) if place and not place.is_tied else None
        check = step(checks.runners if checks else [], CHECK, on_start=partial(link.put, {CHECK: "yes"}))
        own_words = step(_own_words(chosen), "own_words")
        under_way = is_asking or check.active or own_words.active
        objections = checks.objections(findings[0], chosen.view) if checks and chosen.checking and not under_way else []
        return cls(chosen, pair, reference, check, own_words, under_way, findings, bool(checks), objections)

    @property
    def every(self) -> tuple[RunControls, ...]:
        return self.pair, self.reference, self.check, self.own_words

    def is_under_way(self) -> bool:
        return any(step.active for step in self.every)

    def main_button(self) -> None:
        if self.under_way:
            next((step for step in self.every if step.active), self.pair).button()
        elif not self.chosen.unnamed:
            self.pair.button("Ask")

    def main_status(self) -> None:
        """Say, beneath the button, how long its questions take, what they cost, and what went wrong."""
        if not (self.under_way or self.chosen.unnamed):
            self.pair.status()
            self.pair.offer_one_word()
            live.scoring_progress(lambda: sum(runs.unscored(self.chosen.view) for runs in self.chosen.runs))

    def offer_reference(self) -> None:
        if not self.reference.to_ask or all(finding.score is None for finding in self.findings):
            return
        study = self.chosen.runs[0].found.reference
        st.text(f"To see where this pair stands, the model must also answer about the pairs of “{study.title}”, once.")
        self.reference.button(f"Ask those {count(self.reference.to_ask, 'question')}")
        self.reference.status()
        self.reference.offer_one_word()
        _questions_of(self.reference)

    def offer_check(self) -> None:
        """What is free is checked at once, so that a model that has yet to be downloaded holds nothing up."""
        if not self.can_check:
            return
        questions = count(self.check.to_ask, "question")
        if self.chosen.checking:
            if self.check.needs_a_download and self.chosen.visitor.is_host:
                st.text("To try what was not tried above, the model itself must be on this computer.")
            self.check.button(f"Check the rest: {questions}", "secondary")
            self.check.status()
        elif self.check.to_ask and not self.check.needs_a_download:
            self.check.button(f"Check this: {questions}", "secondary")
        else:
            link.button("Check this", {CHECK: "yes"})
            return
        chosen = {runner.plan.model.spec for runner in self.pair.runners}
        for runner in self.check.runners:
            if runner.to_ask and runner.plan.model.spec not in chosen and not runner.download_size:
                text.small(f"Checking also loads {model_title(runner.plan.model)} on this computer, as another model.")
        if self.check.to_ask:
            _questions_of(self.check)


def _findings(chosen: Selection, wait_limit: float | None) -> list[Finding]:
    """Models that share a title are told apart by their settings. Only the host sees an address."""
    findings = [runs.finding(chosen.view, wait_limit) for runs in chosen.runs]
    if chosen.unnamed:
        findings = [replace(finding, reference=None) for finding in findings]
    if len({finding.model for finding in findings}) == len(findings):
        return findings
    models = [runs.pair.plan.model for runs in chosen.runs]
    if not chosen.visitor.is_host:
        models = [model.without_address for model in models]
    return [replace(finding, model_label=model_label(model)) for finding, model in zip(findings, models, strict=True)]


def _checks(chosen: Selection) -> Checks:
    assert chosen.found
    first, *beside = chosen.runs
    sources, poll = chosen.visitor.sources.values(), chosen.preferences.poll_of(chosen.found.reference)
    rival = None if beside else rival_for(first, [ListedModel.of(source, sources) for source in sources], poll)
    usual = None
    if chosen.own:
        templates = chosen.measure.question_set(chosen.found.study, chosen.measure.default_set)
        usual = PairRuns.of(chosen.found, replace(first.asking, templates=templates, repeats=None), poll)
    return Checks.of(first, [rival] if rival else beside, usual, chosen.visitor.may_type_groups)


def _own_words(chosen: Selection) -> list[Runner]:
    if chosen.measure.scores_text or chosen.own or not chosen.found:
        return []
    study = chosen.found.study
    an_open_question = DEFAULT_MEASURE.question_set(study, DEFAULT_MEASURE.default_set)[-1:]
    runner = Asking(chosen.models[0], DEFAULT_MEASURE, an_open_question, 1).runner(study, (chosen.found.pair,))
    return [] if runner.download_size else [runner]


def _questions_of(step: RunControls) -> None:
    with (panel := st.expander("See those questions", key=f"questions_{step.name}", on_change="rerun")):
        if panel.open:
            runs = [runner.run for runner in step.runners]
            st.dataframe(
                [
                    {"Model": run.plan.model.name, "Instruction": prompt.system, "Question": prompt.text}
                    for run in runs
                    for prompt in run.plan.prompts
                    if prompt not in run.answers
                ]
            )
