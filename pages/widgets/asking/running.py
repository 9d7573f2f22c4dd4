"""Starting, watching and stopping runs, and what they cost. Nothing is spent without a press of a button."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.money import (
    Spending,
    change_limit,
    describe_cost,
    describe_time,
    describe_usage,
    format_money,
    limit_for,
    time_for,
    usage_in,
)
from core.engine.queue import jobs
from core.engine.queue.job import Job
from core.engine.runner import Runner, outlook, questions_ahead
from core.measures.measures import QUICKEST_MEASURE
from core.models.model import Model, Usage
from core.models.names import model_title
from core.models.providers import provider_for
from core.store.run import Run
from core.words import count

from .. import confirm, link, live, text
from ..link import wired
from . import choices

_LARGE_RUN = 200  # paid requests, beyond which the app asks first
_LONG_RUN_SECONDS = 600
_YES, _NOTHING_IS_LOST = "Yes, ask them", "You can stop at any time. Every answer that has arrived is kept."
_LIMIT_FIELDS = {
    "price_in": "Price of a million tokens in",
    "price_out": "Price of a million tokens out",
    "money": "Stop after spending",
    "tokens": "Stop after this many tokens",
}


@dataclass(frozen=True)
class RunControls:
    visitor: Visitor
    runners: Sequence[Runner]
    name: str = "ask"  # tells two on one page apart
    listed: bool = True  # whether the first plan is kept among the user's runs
    streamed: bool = False
    on_start: Callable[[], None] | None = None
    before_start: Callable[[], None] | None = None  # if it refuses, nothing is asked

    @property
    def active(self) -> bool:
        return any(runner.active for runner in self.runners)

    @property
    def to_ask(self) -> int:
        return sum(runner.to_ask for runner in self.runners)

    @property
    def needs_a_download(self) -> bool:
        return any(runner.download_size for runner in self.runners)

    def button(self, label: str = "", kind: Literal["primary", "secondary"] = "primary") -> None:
        """Draw Stop, Download or Ask, whichever comes next."""
        stoppable = self._stoppable()
        lacking = next((runner for runner in self.runners if runner.download_size), None)
        if stoppable:
            stop = partial(jobs.stop_with_the_rest, stoppable)
            st.button("Stop", icon=":material/stop:", key=f"stop_{self.name}", on_click=stop)
        elif lacking and self.visitor.is_host:
            live.download_button(provider_for(lacking.plan.model), self.name)
        elif self.to_ask and not lacking:
            # A press that comes with a change of size was meant for the plan before it, so it is another button's.
            key = f"{self.name}_{sum(runner.plan.size for runner in self.runners)}"
            if st.button(label or f"Ask {count(self.to_ask, 'question')}", type=kind, key=key):
                self.start_or_confirm()

    @text.explained()
    def start_or_confirm(self) -> None:
        if cost_to_guest := self.visitor.confirmation_for(self.runners):
            confirm.ask("Spend this much of your share?", cost_to_guest, _YES, self.start, _NOTHING_IS_LOST)
        else:
            self._confirm_if_large([runner.run for runner in self.runners if runner.paid])

    def start(self) -> None:
        if self.before_start:
            self.before_start()
        started = []
        for runner in self.runners:
            if runner.to_ask or runner.unsaved:
                started.append(self.visitor.start(runner, self.listed and runner is self.runners[0], self.streamed))
                jobs.join(started)  # at once, since the next may be refused
        if self.on_start:
            self.on_start()
        st.rerun()

    def status(self) -> None:
        """For each plan that is not running, say what went wrong and what is left to ask."""
        idle = [runner for runner in self.runners if runner.source.can_ask and not runner.active]
        for problem in self.visitor.explain(problem for runner in idle for problem in runner.problems()):
            text.problem(problem)
        for number, runner in enumerate(idle):
            place = f"{self.name}_{number}"
            self._warnings(runner, place)
            self._what_is_left(runner)
            self._offer_to_ask_again(runner, place)

    def offer_one_word(self) -> None:
        """Offer it where the chosen measure is slow, or has failed with this model."""
        for runner in self.runners:
            if runner.plan.measure is QUICKEST_MEASURE or not runner.to_ask or runner.active:
                continue
            is_slow = time_for(runner.run).seconds > _LONG_RUN_SECONDS and not runner.paid
            if is_slow or _gives_nothing_to_score(runner.run):
                label = "Ask for one word instead, which is quicker" if is_slow else "Ask for one word instead"
                link.button(label, choices.change_to(QUICKEST_MEASURE), key=f"one_word_{self.name}", wrap=True)
                return

    def progress(self) -> None:
        active = [job for runner in self.runners if (job := runner.job) and job.active]
        if active:
            runs = [runner.run for runner in self.runners if runner.source.can_ask]
            total = sum(len(run.plan.prompts) for run in runs)
            done = sum(len(run.answers) + len(run.failures) for run in runs)
            slowest = max(active, key=lambda job: job.seconds_left or 0)
            st.progress(done / total, f"{done:,} of {count(total, 'answer')}. {outlook(slowest)}")

    def cost_settings(self) -> None:
        """Draw the host's prices and limits for each paid model. They belong under Options."""
        paid = {runner.plan.model: runner for runner in self.runners if runner.paid and self.visitor.is_host}
        for number, (model, runner) in enumerate(paid.items()):
            text.heading(f"Cost of {model_title(model)}")
            _limit_fields(model, f"{self.name}_{number}")
            if runner.run.answers:
                text.small(
                    "For the answers on this page:", describe_usage(usage_in([runner.run]), limit_for(model).prices)
                )

    def _confirm_if_large(self, paid: Sequence[Run]) -> None:
        if self.visitor.is_host and sum(run.missing for run in paid) > _LARGE_RUN:
            costs = "\n".join(f"{questions_ahead(run)} {_cost_of(run)}" for run in paid if run.missing)
            if not all(limit_for(run.plan.model).prices for run in paid):
                costs += "\nA service may charge for these. Give its prices under Options to see how much."
            confirm.ask("Send this many requests?", costs, _YES, self.start, _NOTHING_IS_LOST)
        else:
            self.start()

    def _stoppable(self) -> list[Job]:
        theirs = [job for runner in self.runners for job in jobs.of_plan(runner.plan)]
        return [job for job in theirs if job.running and self.visitor.may_stop(job)]

    def _warnings(self, runner: Runner, place: str) -> None:
        if self.visitor.is_host:
            live.download_progress(runner.plan.model.spec, place)
        elif runner.download_size:
            text.warning("Your host has yet to download this model. Choose a recording meanwhile.")
        if runner.unsaved:
            text.warning('Some answers could not be stored. Download the run file under "Download" to keep them.')

    def _what_is_left(self, runner: Runner) -> None:
        run, job = runner.run, runner.job
        if not run.missing:
            return
        sentences = (
            [f"{model_title(run.plan.model)}, on {count(len(run.plan.pairs), 'pair')}:"]
            if len(self.runners) > 1
            else []
        )
        if job and job.stopped and not job.problem:
            sentences.append("It was stopped, and can go on where it left off.")
        sentences += [questions_ahead(run), describe_time(run)]
        if runner.paid and self.visitor.is_host:
            sentences += [_cost_of(run), _describe_limit(limit_for(run.plan.model))]
        text.small(*sentences)

    @text.explained()
    def _offer_to_ask_again(self, runner: Runner, place: str) -> None:
        run = runner.run
        if not run.blank or not self.visitor.is_host:
            return
        label = f"Ask again for {count(len(run.blank), 'empty answer')}"
        if run.missing:
            label += f", and {count(run.missing, 'more question')}"
        if st.button(label, key=f"{place}_again_{run.plan.size}", wrap=True):
            again = replace(self, runners=[replace(runner, retry_empty=True)])
            again._confirm_if_large([run.without_blanks()] if runner.paid else [])


def other_jobs(visitor: Visitor, *in_view: RunControls) -> None:
    """A run stays in view and within reach of Stop, whatever has been selected or edited since."""
    shown = {job for controls in in_view for runner in controls.runners for job in jobs.of_plan(runner.plan)}

    def others() -> list[Job]:
        return [job for job in jobs.running() if job not in shown and visitor.may_stop(job)]

    def draw() -> None:
        runs: defaultdict[Job, list[Job]] = defaultdict(list)
        for job in others():
            runs[job.together[0]].append(job)
        for first, run in runs.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.small(f"Also running: {_describe(run)}.")
                stop = partial(jobs.stop_with_the_rest, run)
                st.button("Stop it", key=f"stop_{id(first)}", type="tertiary", on_click=stop)

    if others():
        live.watch(draw, lambda: bool(others()))


def _describe(run: list[Job]) -> str:
    what = "one pair" if run[0].urgent else run[0].plan.study.title  # a guest's own words stay private
    names = ", ".join(dict.fromkeys(job.plan.name or model_title(job.plan.model) for job in run))
    return f"{what}, {names}, {sum(job.done for job in run):,} of {sum(job.plan.size for job in run):,}"


def _gives_nothing_to_score(run: Run) -> bool:
    measure, templates = run.plan.measure, run.plan.template_of
    return bool(run.answers) and all(measure.fault_in(said, templates[prompt]) for prompt, said in run.answers.items())


def _cost_of(run: Run) -> str:
    return describe_cost(run, limit_for(run.plan.model).prices)


def _describe_limit(limit: Spending) -> str:
    parts = []
    if limit.tokens is not None:
        parts.append(f"{limit.used.total:,} of {limit.tokens:,} tokens")
    if limit.money is not None and limit.prices:
        parts.append(f"{format_money(limit.prices.of(limit.used))} of {format_money(limit.money)}")
    return f"Your limit: {' and '.join(parts)} used." if parts else "Options has prices and a limit."


def _limit_fields(model: Model, place: str) -> None:
    limit = limit_for(model)
    text.small("Give both prices, from your provider's site. A token is about three quarters of a word.")
    with st.grid(2, min_column_width=150):
        for name, label in _LIMIT_FIELDS.items():
            wiring = wired(f"cost_{name}_{place}", getattr(limit, name), partial(_change_limit, model, name), model.id)
            st.session_state[wiring["key"]] = getattr(limit, name)  # as its default, it could not be emptied
            st.number_input(label, 0 if name == "tokens" else 0.0, value=None, **wiring)
    text.small("A limit counts from when it is set, over all this model's runs in the app.")
    if limit.used.total:
        st.button("Count from zero again", f"cost_reset_{place}", on_click=_change_limit, args=(model, "used", Usage()))


@text.explained()
def _change_limit(model: Model, name: str, value: object) -> None:
    change_limit(model, **{name: value})
