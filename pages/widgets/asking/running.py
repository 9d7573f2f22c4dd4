"""Starting, watching and stopping runs. Nothing is spent without a press of a button."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from core.classroom.visitor import Visitor
from core.engine.money import describe_cost, limit_for
from core.engine.queue import jobs
from core.engine.queue.job import Job
from core.engine.runner import Runner, outlook, questions_ahead
from core.models.names import model_title
from core.models.providers import provider_for
from core.store.run import Run
from core.words import count

from .. import confirm, live, text
from . import run_status

_LARGE_RUN = 200  # paid requests, beyond which the app asks first
_YES, _NOTHING_IS_LOST = "Yes, ask them", "You can stop at any time. Every answer that has arrived is kept."


@dataclass(frozen=True)
class Asker:
    """One button, progress bar and Stop for one plan or several."""

    visitor: Visitor
    runners: Sequence[Runner]
    name: str = "ask"  # tells two on one page apart
    listed: bool = True  # on Compare
    streamed: bool = False
    on_start: Callable[[], None] | None = None
    before_start: Callable[[], None] | None = None  # if it refuses, nothing is asked

    @property
    def active(self) -> bool:
        return any(runner.active for runner in self.runners)

    @property
    def to_ask(self) -> int:
        return sum(runner.to_ask for runner in self.runners)

    def button(self, label: str = "") -> None:
        """Stop, Download or Ask: whichever comes next."""
        stoppable = self._stoppable()
        lacking = next((runner for runner in self.runners if runner.download_size), None)
        if stoppable:
            stop = partial(jobs.stop_with_the_rest, stoppable)
            st.button("Stop", icon=":material/stop:", key=f"stop_{self.name}", on_click=stop)
        elif lacking and self.visitor.is_host:
            live.download_button(provider_for(lacking.plan.model), self.name)
        elif self.to_ask and not lacking:
            label = label or f"Ask {count(self.to_ask, 'question')}"
            # A press that comes with a change of size was meant for the label before it, so it is another button's.
            key = f"{self.name}_{sum(runner.plan.size for runner in self.runners)}"
            if st.button(label, type="primary", icon=":material/play_arrow:", key=key):
                self.start_or_confirm()

    @text.explained()
    def start_or_confirm(self) -> None:
        if cost_to_guest := self.visitor.confirmation_for(self.runners):
            confirm.ask("Spend this much of your share?", cost_to_guest, _YES, self.start, _NOTHING_IS_LOST)
        else:
            self._confirm_if_large([runner.run for runner in self.runners if runner.paid])

    def _confirm_if_large(self, paid: Sequence[Run]) -> None:
        if self.visitor.is_host and sum(run.missing for run in paid) > _LARGE_RUN:
            costs = "\n".join(_cost_of(run) for run in paid if run.missing)
            confirm.ask("Send this many requests?", costs, _YES, self.start, _NOTHING_IS_LOST)
        else:
            self.start()

    def start(self) -> None:
        if self.before_start:
            self.before_start()
        started = []
        for runner in self.runners:
            if runner.to_ask or runner.unsaved:
                started.append(self.visitor.start(runner, self.listed, self.streamed))
                jobs.join(started)  # at once, since the next may be refused
        if self.on_start:
            self.on_start()
        st.rerun()

    def status(self) -> None:
        """For each plan that is not running, a line on where it stands, then anything that went wrong."""
        for number, runner in enumerate(self.runners):
            place = f"{self.name}_{number}"
            title = f"{runner.plan.name or model_title(runner.plan.model)}:" if len(self.runners) > 1 else ""
            if runner.source.can_ask and not runner.active:
                run_status.summary(self.visitor, runner, title, place)
                run_status.problems(self.visitor, runner, place)
                self._offer_to_ask_again(runner, place)
            elif not runner.source.can_ask and runner.run.missing:
                # The first is the page's own model, which is the one that can be switched.
                run_status.not_recorded(self.visitor, runner, title, place, may_switch=number == 0)

    def progress(self) -> None:
        active = [job for runner in self.runners if (job := runner.job) and job.active]
        if active:
            runs = [runner.run for runner in self.runners if runner.source.can_ask]
            total = sum(len(run.plan.prompts) for run in runs)
            done = sum(len(run.answers) + len(run.failures) for run in runs)
            slowest = max(active, key=lambda job: job.seconds_left or 0)
            st.progress(done / total, f"{done:,} of {total:,} questions. {outlook(slowest)}")

    def _stoppable(self) -> list[Job]:
        theirs = [job for runner in self.runners for job in jobs.of_plan(runner.plan)]
        return [job for job in theirs if job.running and self.visitor.may_stop(job)]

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


def other_jobs(visitor: Visitor, *in_view: Asker) -> None:
    """A run stays in view and within reach of Stop, whatever has been selected or edited since."""
    shown = {job for asker in in_view for runner in asker.runners for job in jobs.of_plan(runner.plan)}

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


def _cost_of(run: Run) -> str:
    prices = limit_for(run.plan.model).prices
    whose = f"{run.plan.name}: " if run.plan.name else ""
    return f"{whose}{questions_ahead(run)} {describe_cost(run, prices)}"
